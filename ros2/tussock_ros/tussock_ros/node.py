"""The ROS 2 node. Its callbacks only store messages, and a worker thread labels the scans."""

import signal
import sys
import threading
from typing import TYPE_CHECKING, Any

import numpy as np
import rclpy
import tussock
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from sensor_msgs.msg import PointCloud2
from std_srvs.srv import Trigger
from tf2_ros import Buffer, TransformException, TransformListener
from tussock.ros_messages import make_point_array

from tussock_ros.cameras import CameraSubscriber
from tussock_ros.messages import convert_transform, get_stamp_s, make_cloud_message, make_labelled_points
from tussock_ros.rig import apply_rig, read_settings
from tussock_ros.scan_queue import ScanQueue
from tussock_ros.watchdog import Watchdog

if TYPE_CHECKING:
    from tussock.vision import TerrainNetwork

_POSE_POLL_PERIOD_S = 0.01
_STOP_POLL_PERIOD_S = 0.1


class TussockNode(Node):
    def __init__(self) -> None:
        super().__init__("tussock")
        self._settings = read_settings(self._declare_read_only("config", "", "Path of a Tussock configuration file"))
        self._world_frame = self._declare_read_only("world_frame", "odom", "TF frame of the map; it must be continuous")
        self._robot_frame = self._declare_read_only(
            "robot_frame", "base_link", "TF frame at the centre of the footprint"
        )
        max_age_s = self._declare_duration("max_age_s", "Maximum age of a scan, in seconds. Older scans are dropped")
        watchdog_s = self._declare_duration(
            "watchdog_s", "Time without a usable scan after which free cells become unknown, in seconds"
        )
        camera_topics = (
            self._declare_read_only("cameras", "", "Image topics, separated by commas").replace(",", " ").split()
        )
        self._network = self._load_network(has_cameras=bool(camera_topics))

        self._pipeline: tussock.Pipeline | None = None
        self._lidar_frame = ""
        self._labelled_scan_count = 0
        self._tf_buffer = Buffer()
        self._tf_listener = TransformListener(self._tf_buffer, self)
        self._cameras = [CameraSubscriber(self, topic) for topic in camera_topics]
        self._watchdog = Watchdog(self, watchdog_s, self._world_frame)
        self._scan_queue = ScanQueue(
            max_age_s, lambda: 1e-9 * self.get_clock().now().nanoseconds, self._watchdog.report_error
        )

        latest_only_qos = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
        self._labelled_publisher = self.create_publisher(PointCloud2, "~/labelled", 1)
        self._solid_publisher = self.create_publisher(PointCloud2, "~/solid", 1)
        self.create_subscription(PointCloud2, "points", self._scan_queue.put_scan, latest_only_qos)
        self.create_service(Trigger, "~/reset_map", self._reset_map)

    def label_scans(self, stop_event: threading.Event) -> None:
        """Labels scans until `stop_event` is set. The free cells expire on exit, also after an exception."""
        try:
            while not stop_event.is_set():
                if scan := self._scan_queue.take_scan(self._has_pose, _POSE_POLL_PERIOD_S):
                    try:
                        self._label_scan(scan)
                    except (tussock.Error, TransformException) as error:
                        self._watchdog.report_error(str(error))
        finally:
            self._watchdog.close()

    def _load_network(self, has_cameras: bool) -> "TerrainNetwork | None":
        is_enabled = self._declare_read_only("terrain_network", False, "Classify images with tussock[vision]")
        model = self._declare_read_only("network_model", "", "Its copy of facebook/dinov2-small. By default, the hub's")
        if not is_enabled and not model:
            return None
        if not has_cameras:
            raise tussock.Error("terrain_network needs an image topic in the parameter cameras")
        from tussock.vision import TerrainNetwork

        return TerrainNetwork(model)

    def _has_pose(self, scan: PointCloud2) -> bool:
        time = Time.from_msg(scan.header.stamp)
        if self._tf_buffer.can_transform(self._world_frame, self._robot_frame, time):
            return True
        if self._scan_queue.is_overdue(scan):
            self._watchdog.report_error(
                f"no TF from {self._world_frame} to {self._robot_frame} at the time of the scans"
            )
        return False

    def _label_scan(self, scan: PointCloud2) -> None:
        pipeline = self._get_or_create_pipeline(scan.header.frame_id)
        stamped = self._tf_buffer.lookup_transform(
            self._world_frame, self._robot_frame, Time.from_msg(scan.header.stamp)
        )
        points, pose, time_s = make_point_array(scan), convert_transform(stamped.transform), get_stamp_s(scan.header)
        images = [self._find_image(camera, time_s) for camera in self._cameras]
        probabilities = self._network.segment_images(images, pipeline.terrain_classes) if self._network else ()
        result = pipeline.process(points, images=images, class_probabilities=probabilities, pose=pose, time=time_s)
        self._labelled_scan_count += 1

        self._report_statuses(result)
        self._watchdog.publish_map(result, scan.header, pose[:3, 3], self._collect_metrics(pipeline, result))
        # An unusable scan has no solid points, and an empty cloud would imply that there are no obstacles.
        if result.status in ("ok", "no_ground"):
            solid = make_labelled_points(points, result, tussock.is_obstacle(result.label).nonzero()[0])
            self._solid_publisher.publish(make_cloud_message(scan.header, solid))
        if self._labelled_publisher.get_subscription_count() > 0:
            labelled = make_labelled_points(points, result, slice(None)).reshape(points.shape)
            self._labelled_publisher.publish(make_cloud_message(scan.header, labelled))

    def _get_or_create_pipeline(self, lidar_frame: str) -> tussock.Pipeline:
        if self._pipeline is None:
            config = apply_rig(self._settings, self._tf_buffer, self._robot_frame, lidar_frame, self._cameras)
            self._pipeline, self._lidar_frame = tussock.Pipeline(config), lidar_frame
            self.get_logger().info(f"Labelling {lidar_frame} on {self._pipeline.backend_description}")
        if lidar_frame != self._lidar_frame:
            raise tussock.Error(
                f"the scan's frame is {lidar_frame}, but the node was initialized for {self._lidar_frame}"
            )
        return self._pipeline

    def _find_image(self, camera: CameraSubscriber, time_s: float) -> tussock.Image | None:
        """Returns None after a camera error, so that the scan is still labelled."""
        try:
            return camera.find_image(time_s)
        except tussock.Error as error:
            self._watchdog.report_error(f"{camera.topic}: {error}")
            return None

    def _report_statuses(self, result: tussock.Result) -> None:
        for camera, status in zip(self._cameras, result.camera_statuses, strict=False):
            if status not in ("ok", "missing"):
                self._watchdog.report_error(f"{camera.topic}: {status}")
        if result.map_status in ("pose_jumped", "pose_mismatch", "time_ran_back"):
            self._watchdog.report_error(f"{result.map_status}: {result.map_status_text}")
        if result.map is not None and not np.array_equal(result.map.T_map_world, np.eye(4)):
            self.get_logger().warning(
                f"The z axis of {self._world_frame} does not point up, so the grids' origin is rotated. "
                "Nav2 ignores that rotation; for Nav2, set world_frame to a level frame",
                once=True,
            )
        if result.status != "ok":
            self._watchdog.report_error(result.status_text)

    def _collect_metrics(self, pipeline: tussock.Pipeline, result: tussock.Result) -> dict[str, object]:
        return {
            "backend": pipeline.backend_description,
            "status": result.status,
            "map_status": result.map_status,
            "pose_residual_m": f"{result.pose_correction.residual_m:.3f}" if result.pose_correction else "",
            "range_noise_m": "" if result.range_noise_m is None else f"{result.range_noise_m:.3f}",
            "cameras": " ".join(result.camera_statuses[: len(self._cameras)]),
            "terrain_classes": " ".join(pipeline.terrain_classes),
            "frame_ms": f"{result.library_ms:.1f}",
            "scans_received": self._scan_queue.received_count,
            "scans_labelled": self._labelled_scan_count,
        }

    def _reset_map(self, _request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        if self._pipeline:
            self._pipeline.reset_map()
        response.success = True
        return response

    def _declare_read_only(self, name: str, default: object, description: str) -> Any:
        return self.declare_parameter(name, default, ParameterDescriptor(description=description, read_only=True)).value

    def _declare_duration(self, name: str, description: str) -> float:
        seconds: float = self._declare_read_only(name, 0.5, description)
        if not 0.01 <= seconds <= 60:
            raise tussock.Error(f"{name} must be from 0.01 to 60, not {seconds}")
        return seconds


def main() -> None:
    # rclpy's default signal handlers would destroy the publishers before the final map is published.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    stop_event = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: stop_event.set())
    try:
        node = TussockNode()
    except tussock.Error as error:
        sys.exit(f"tussock: {error}")

    executor = SingleThreadedExecutor()
    executor.add_node(node)
    worker = threading.Thread(target=node.label_scans, args=(stop_event,))
    worker.start()
    try:
        while worker.is_alive():
            executor.spin_once(_STOP_POLL_PERIOD_S)
        is_stop_requested = stop_event.is_set()
    finally:
        stop_event.set()
        worker.join()
        node.destroy_node()
        rclpy.shutdown()
    sys.exit(0 if is_stop_requested else 1)
