"""Converts TF transforms and CameraInfo messages to the mounting and camera settings of a configuration."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tussock._native import Error


class EulerAngles(NamedTuple):
    """`R_robot_lidar = Rz(yaw_deg) Ry(pitch_deg) Rx(roll_deg)`."""

    roll_deg: float
    pitch_deg: float
    yaw_deg: float

    @classmethod
    def from_matrix(cls, T_robot_lidar: NDArray[np.float64]) -> "EulerAngles":
        # Removing the yaw first keeps the decomposition exact at gimbal lock, when the lidar points straight down.
        yaw_deg = math.degrees(math.atan2(T_robot_lidar[1, 0], T_robot_lidar[0, 0]))
        without_yaw = _make_axis_rotation(2, -yaw_deg) @ T_robot_lidar
        roll, pitch = (
            math.atan2(-without_yaw[1, 2], without_yaw[1, 1]),
            math.atan2(-without_yaw[2, 0], abs(without_yaw[0, 0])),
        )
        return cls(math.degrees(roll), math.degrees(pitch), yaw_deg)

    def to_matrix(self) -> NDArray[np.float64]:
        """Returns the rotation as a 4 x 4 transform with zero translation."""
        return (
            _make_axis_rotation(2, self.yaw_deg)
            @ _make_axis_rotation(1, self.pitch_deg)
            @ _make_axis_rotation(0, self.roll_deg)
        )


def is_rectified(topic: str) -> bool:
    """Returns True for names such as image_rect_color and rectified_image, but not for image_unrectified."""
    return re.search(r"(?<![a-z])rect[^/]*$", topic.removesuffix("/compressed")) is not None


def compute_image_size(info: Any) -> tuple[int, int]:
    """Returns the width and height after the region of interest and the binning of a CameraInfo are applied."""
    width, height = info.roi.width or info.width, info.roi.height or info.height
    return width // max(info.binning_x, 1), height // max(info.binning_y, 1)


def make_camera_config(info: Any, T_camera_lidar: NDArray[np.float64], *, rectified: bool) -> dict[str, Any]:
    """Returns the camera settings for images with the region of interest and the binning of a CameraInfo."""
    k, p, d = (info.K, info.P, info.D) if hasattr(info, "K") else (info.k, info.p, info.d)
    projection = np.reshape(p, (3, 4)) if rectified else np.c_[np.reshape(k, (3, 3)), np.zeros(3)]
    (fx, _, cx, tx), (_, fy, cy, ty), (*_, tz) = projection
    if not (fx > 0 and fy > 0):
        raise Error(f"the camera is not calibrated: the focal lengths in its CameraInfo are fx = {fx}, fy = {fy}")
    T_camera_lidar = T_camera_lidar.copy()
    T_camera_lidar[:3, 3] += (tx - cx * tz) / fx, (ty - cy * tz) / fy, tz  # A stereo pair's baseline.
    width, height = compute_image_size(info)
    bin_x, bin_y = max(info.binning_x, 1), max(info.binning_y, 1)
    return {
        "width": width,
        "height": height,
        "fx": fx / bin_x,
        "fy": fy / bin_y,
        "cx": (cx - info.roi.x_offset + 0.5) / bin_x - 0.5,
        "cy": (cy - info.roi.y_offset + 0.5) / bin_y - 0.5,
        "lens": "plumb_bob" if rectified else info.distortion_model or "plumb_bob",
        "distortion": [] if rectified else list(d),
        "T_camera_lidar": T_camera_lidar.tolist(),
    }


def _make_axis_rotation(axis: int, angle_deg: float) -> NDArray[np.float64]:
    cosine, sine = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    rotated_axes = [(axis + 1) % 3, (axis + 2) % 3]
    matrix = np.eye(4)
    matrix[np.ix_(rotated_axes, rotated_axes)] = [[cosine, -sine], [sine, cosine]]
    return matrix
