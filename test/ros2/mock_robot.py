"""A mock robot that starts the installed node in a subprocess, publishes its inputs and subscribes to its outputs."""

import array
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from nav_msgs.msg import OccupancyGrid
from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from std_msgs.msg import Header
from synthetic_scans import CAMERA, LIDAR_HEIGHT_M, make_green_image, make_records, make_wall_scan
from tussock_ros.messages import make_cloud_message

INSTALL_DIRECTORY = Path(__file__).parents[2] / "build/ros2/install/tussock_ros"
NODE_COMMAND = [sys.executable, str(INSTALL_DIRECTORY / "lib/tussock_ros/node"), "--ros-args"]
TIMEOUT_S = 30
ROBOT_X_M, ROBOT_Y_M, LIDAR_OFFSET_M = 100.0, 50.0, 1.0

# The robot faces along the world's y. Its lidar is mounted upside down, which mirrors y and z.
UPRIGHT_POINTS = make_wall_scan()[:, ::2]
SCAN = make_records(UPRIGHT_POINTS * [1, -1, -1, 1], [("intensity", "f4"), ("x", "f4"), ("y", "f4"), ("z", "f4")])
POSE = Transform(translation=Vector3(x=ROBOT_X_M, y=ROBOT_Y_M), rotation=Quaternion(z=0.5**0.5, w=0.5**0.5))
MOUNTINGS = {
    "base_link": Transform(translation=Vector3(x=LIDAR_OFFSET_M, z=LIDAR_HEIGHT_M), rotation=Quaternion(x=1.0, w=0.0)),
    "camera": Transform(rotation=Quaternion(x=-0.5, y=-0.5, z=-0.5, w=0.5)),
}


class MockRobot:
    def __init__(self, *parameters):
        arguments = [argument for parameter in parameters for argument in ("-p", parameter)]
        self.process = subprocess.Popen([*NODE_COMMAND, "-r", "points:=/lidar/points", *arguments])
        self.node = rclpy.create_node("robot")
        self.scan_publisher = self.node.create_publisher(PointCloud2, "/lidar/points", qos_profile_sensor_data)
        self.image_publisher = self.node.create_publisher(Image, "/front/image_raw", qos_profile_sensor_data)
        self.info_publisher = self.node.create_publisher(CameraInfo, "/front/camera_info", qos_profile_sensor_data)
        self.tf_publisher = self.node.create_publisher(TransformStamped, "/tf", 100)
        self.received_messages = {}
        for topic in ("/tussock/costmap", "/tussock/moving"):
            self.subscribe(OccupancyGrid, topic, QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL))
        self.subscribe(PointCloud2, "/tussock/labelled", 1)
        self.subscribe(PointCloud2, "/tussock/solid", 1)
        self.subscribe(DiagnosticArray, "/diagnostics", 10)

    def subscribe(self, message_type, topic, qos):
        self.node.create_subscription(
            message_type, topic, lambda message: self.received_messages.update({topic.split("/")[-1]: message}), qos
        )

    def publish_inputs(self, *, scan=SCAN, pose=True, age_s=0.0, truncated_byte_count=0, encoding="rgb8"):
        now = self.node.get_clock().now()
        stamp = (now - Duration(seconds=age_s)).to_msg()
        for frame, mounting in MOUNTINGS.items():
            self.tf_publisher.publish(
                TransformStamped(header=Header(frame_id=frame), child_frame_id="lidar", transform=mounting)
            )
        header, size = Header(stamp=stamp, frame_id="camera"), {"width": CAMERA["width"], "height": CAMERA["height"]}
        self.info_publisher.publish(
            CameraInfo(header=header, k=[100.0, 0.0, 79.5, 0.0, 100.0, 59.5, 0.0, 0.0, 1.0], **size)
        )
        pixels = array.array("B", make_green_image().tobytes())
        self.image_publisher.publish(
            Image(header=header, encoding=encoding, step=3 * CAMERA["width"], data=pixels, **size)
        )
        if scan is not None:
            cloud = make_cloud_message(Header(stamp=stamp, frame_id="lidar"), scan)
            cloud.data = cloud.data[: len(cloud.data) - truncated_byte_count]
            self.scan_publisher.publish(cloud)
        if pose:  # The pose is published after its scan, as on a real robot.
            header = Header(stamp=now.to_msg(), frame_id="odom")
            self.tf_publisher.publish(TransformStamped(header=header, child_frame_id="base_link", transform=POSE))

    def run_until(self, is_done, **input_options):
        """Publishes the inputs at 10 Hz until `is_done()` is true."""
        deadline_s = time.monotonic() + TIMEOUT_S
        while not is_done():
            assert time.monotonic() < deadline_s, f"Timeout; the last diagnostic message was: {self.diagnostic_message}"
            self.publish_inputs(**input_options)
            next_publish_s = time.monotonic() + 0.1
            while (remaining_s := next_publish_s - time.monotonic()) > 0:
                rclpy.spin_once(self.node, timeout_sec=remaining_s)

    def run_until_healthy(self):
        self.received_messages.clear()
        self.run_until(
            lambda: self.diagnostic_message == "ok" and self.free_cell_count and len(self.received_messages) == 5
        )

    @property
    def diagnostic_status(self):
        return self.received_messages["diagnostics"].status[0]

    @property
    def diagnostic_message(self):
        return self.diagnostic_status.message if "diagnostics" in self.received_messages else ""

    @property
    def free_cell_count(self):
        cost = np.asarray(self.received_messages["costmap"].data if "costmap" in self.received_messages else [])
        return np.count_nonzero((cost >= 0) & (cost < 100))

    def get_cost_ahead(self, distance_m):
        grid = self.received_messages["costmap"]
        origin, size_m = grid.info.origin.position, grid.info.resolution
        row = int((ROBOT_Y_M + LIDAR_OFFSET_M + distance_m - origin.y) / size_m)
        return grid.data[row * grid.info.width + int((ROBOT_X_M - origin.x) / size_m)]

    def close(self):
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.wait(TIMEOUT_S)
        finally:
            self.process.kill()
            self.node.destroy_node()
