"""Buffers a camera's calibration and recent images."""

import collections
import posixpath
from typing import Any

import numpy as np
import tussock
from numpy.typing import NDArray
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image
from tussock.ros_rig import compute_image_size, is_rectified, make_camera_config

from tussock_ros.messages import convert_image, get_stamp_s

_IMAGE_BUFFER_LENGTH = 16
_MAX_IMAGE_OFFSET_S = 0.1


class CameraSubscriber:
    """Subscribes to an image topic and to the `camera_info` topic in the same namespace."""

    def __init__(self, node: Node, topic: str) -> None:
        self.topic = topic
        self._info_topic = posixpath.join(posixpath.dirname(topic), "camera_info")
        self._info: CameraInfo | None = None
        self._images: collections.deque[Image] = collections.deque(maxlen=_IMAGE_BUFFER_LENGTH)
        node.create_subscription(Image, topic, self._store_image, qos_profile_sensor_data)
        node.create_subscription(CameraInfo, self._info_topic, self._store_info, qos_profile_sensor_data)

    @property
    def info(self) -> CameraInfo:
        if self._info is None:
            raise tussock.Error(f"waiting for {self._info_topic}")
        return self._info

    def make_config(self, T_optical_lidar: NDArray[np.float64]) -> dict[str, Any]:
        """Returns the calibration as an entry of the configuration's `cameras`."""
        rectified, T_camera_optical = is_rectified(self.topic), np.eye(4)
        if rectified and any(self.info.r):
            T_camera_optical[:3, :3] = np.reshape(self.info.r, (3, 3))
        try:
            return make_camera_config(self.info, T_camera_optical @ T_optical_lidar, rectified=rectified)
        except tussock.Error as error:
            raise tussock.Error(f"{self.topic}: {error}") from error

    def find_image(self, time_s: float) -> tussock.Image:
        """Returns the image nearest to `time_s`. Raises `tussock.Error` if it is missing or has the wrong size."""
        image = min(
            self._images.copy(), key=lambda candidate: abs(get_stamp_s(candidate.header) - time_s), default=None
        )
        if image is None or abs(get_stamp_s(image.header) - time_s) > _MAX_IMAGE_OFFSET_S:
            raise tussock.Error(f"no image within {_MAX_IMAGE_OFFSET_S} s of the scan")
        width, height = compute_image_size(self.info)
        if (image.width, image.height) != (width, height):
            raise tussock.Error(
                f"image size {image.width} x {image.height} differs from the calibrated size, {width} x {height}"
            )
        return convert_image(image)

    def _store_image(self, image: Image) -> None:
        self._images.append(image)

    def _store_info(self, info: CameraInfo) -> None:
        self._info = self._info or info
