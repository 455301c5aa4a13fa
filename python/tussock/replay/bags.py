"""Reads a ROS recording as scans: each cloud with the images and the pose at its timestamp."""

from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tussock import _native
from tussock._extras import describe_error
from tussock.replay.bag_files import Bag, Message
from tussock.replay.messages import decode_rgb, get_stamp_ns
from tussock.replay.options import Options
from tussock.replay.recording import CorruptScan, Matrix, Pixels, Recording, Scan, print_warning
from tussock.replay.rig import Rig, detect_rig
from tussock.ros_messages import make_point_array

_MAX_RECEIVE_DELAY_NS = 5 * 10**8  # Between the receive time of a cloud and that of its pose or images.
_MAX_QUEUE_LENGTH = 64  # For the clouds and for each camera. It bounds memory if the receive time is constant.
_MAX_IMAGE_OFFSET_NS = 10**8


def open_bag(path: Path, options: Options, settings: _native.Settings, stack: ExitStack) -> Recording:
    bag = Bag(path, stack)
    rig = detect_rig(bag, options, settings)
    summary_lines = [("Lidar", f"{topic}, in {frame}") for topic, frame in rig.lidar_frames.items()]
    summary_lines += [("Camera", f"{topic}, {camera.width} x {camera.height}") for topic, camera in rig.cameras.items()]
    poses = f"{rig.robot_frame} in {rig.world_frame}" if rig.world_frame else "none, so each scan is mapped separately"
    return Recording(
        files=bag.files,
        mountings=[rig.tree.lookup_transform(rig.robot_frame, frame) for frame in rig.lidar_frames.values()],
        scans=_ScanSynchronizer(bag, rig, options.receive_time).read_scans(),
        summary_lines=[*summary_lines, ("Poses", poses)],
        scan_count=sum(bag.topics[topic].message_count for topic in rig.lidar_frames),
        cameras=list(rig.cameras.values()),
        has_poses=rig.world_frame is not None,
    )


class _ScanSynchronizer:
    """Reads the bag in one pass, and buffers each cloud until its images and pose can have been received."""

    def __init__(self, bag: Bag, rig: Rig, use_receive_time: bool) -> None:
        self._bag = bag
        self._rig = rig
        self._use_receive_time = use_receive_time
        self._images: dict[str, deque[tuple[int, Any]]] = {
            topic: deque(maxlen=_MAX_QUEUE_LENGTH) for topic in rig.cameras
        }
        self._missing_pose_count = 0
        self._corrupt_topics: set[str] = set()

    def read_scans(self) -> Iterator[Scan | CorruptScan]:
        rig = self._rig
        rig.tree.clear_history()
        topics = [*rig.lidar_frames, *rig.cameras, *(rig.dynamic_tf_topics if rig.world_frame else [])]
        clouds: deque[Message] = deque()
        read_error = None
        try:
            for message in self._bag.read_messages(topics):
                while clouds and (
                    message.received_ns > clouds[0].received_ns + _MAX_RECEIVE_DELAY_NS
                    or len(clouds) > _MAX_QUEUE_LENGTH
                ):
                    yield self._assemble_scan(clouds.popleft())
                if message.topic in rig.lidar_frames:
                    clouds.append(message)
                else:
                    self._store_message(message)
        except Exception as error:  # The clouds before the read error are still valid.
            read_error = error
        yield from map(self._assemble_scan, clouds)
        if self._missing_pose_count > 1:
            print_warning(f"{self._missing_pose_count} scans had no pose")
        if read_error:
            raise read_error

    def _get_time_ns(self, stamped: Any, message: Message) -> int:
        return message.received_ns if self._use_receive_time else get_stamp_ns(stamped)

    def _store_message(self, message: Message) -> None:
        try:
            content = self._bag.decode_message(message)
        except Exception as error:
            self._report_corrupt_message(message.topic, error)
            return
        if message.topic not in self._images:
            for stamped in content.transforms:
                self._rig.tree.add_transform(stamped, self._get_time_ns(stamped, message), is_static=False)
            return
        images = self._images[message.topic]
        images.append((self._get_time_ns(content, message), content))
        while abs(images[-1][0] - images[0][0]) > 2 * _MAX_RECEIVE_DELAY_NS:
            images.popleft()

    def _report_corrupt_message(self, topic: str, error: Exception) -> None:
        if topic not in self._corrupt_topics:
            self._corrupt_topics.add(topic)
            print_warning(f"{topic}: corrupt messages are skipped; the first error is: {describe_error(error)}")

    def _assemble_scan(self, message: Message) -> Scan | CorruptScan:
        lidar_index = list(self._rig.lidar_frames).index(message.topic)
        try:
            cloud = self._bag.decode_message(message)
            points = make_point_array(cloud).ravel()
        except Exception as error:
            return CorruptScan(lidar_index, f"the cloud is corrupt: {describe_error(error)}")
        time_ns = self._get_time_ns(cloud, message)
        cameras = self._rig.cameras.items()
        images = [
            self._find_image(topic, time_ns) if camera.lidar == lidar_index else None for topic, camera in cameras
        ]
        return Scan(lidar_index, time_ns / 10**9, points, images, self._lookup_pose(message.topic, time_ns))

    def _find_image(self, topic: str, time_ns: int) -> Pixels | None:
        nearest = min(self._images[topic], key=lambda entry: abs(entry[0] - time_ns), default=None)
        if nearest is None or abs(nearest[0] - time_ns) > _MAX_IMAGE_OFFSET_NS:
            return None
        try:
            return decode_rgb(nearest[1])
        except ValueError as error:
            self._report_corrupt_message(topic, error)
            return None

    def _lookup_pose(self, topic: str, time_ns: int) -> Matrix | None:
        rig = self._rig
        if rig.world_frame is None:
            return None
        T_world_lidar = rig.tree.lookup_transform(rig.world_frame, rig.lidar_frames[topic], time_ns)
        if T_world_lidar is None:
            self._missing_pose_count += 1
            if self._missing_pose_count == 1:
                print_warning(
                    f"{topic}: TF has no pose at {time_ns / 10**9:.3f} s, so that scan is mapped separately. "
                    "If the lidar uses a different clock, pass --receive-time"
                )
        return T_world_lidar
