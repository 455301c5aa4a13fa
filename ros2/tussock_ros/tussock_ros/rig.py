"""Builds the pipeline's configuration from a file, TF and the CameraInfo messages."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tussock
import yaml
from numpy.typing import NDArray
from rclpy.time import Time
from tf2_ros import Buffer
from tussock.ros_rig import EulerAngles

from tussock_ros.cameras import CameraSubscriber
from tussock_ros.messages import convert_transform


def read_settings(file: str) -> dict[str, Any]:
    """Reads `file` through the library, which validates it and resolves the paths in it."""
    settings: dict[str, Any] = yaml.safe_load(tussock.Pipeline(Path(file).absolute() if file else None).config_yaml)
    if not settings["map"]["enabled"]:
        raise tussock.Error(f"{file}: map.enabled is false, but the node requires the map")
    return settings


def apply_rig(
    settings: dict[str, Any], tf_buffer: Buffer, robot_frame: str, lidar_frame: str, cameras: Sequence[CameraSubscriber]
) -> dict[str, Any]:
    """Returns `settings` with the lidar mounting and the cameras replaced by those from TF and CameraInfo."""

    def lookup_from_lidar(frame: str) -> NDArray[np.float64]:
        return convert_transform(tf_buffer.lookup_transform(frame, lidar_frame, Time()).transform)

    T_robot_lidar = lookup_from_lidar(robot_frame)
    lidar = settings["lidar"] | EulerAngles.from_matrix(T_robot_lidar)._asdict() | {"position_m": T_robot_lidar[:3, 3]}
    calibrations = [camera.make_config(lookup_from_lidar(camera.info.header.frame_id)) for camera in cameras]
    return settings | {"lidar": lidar, "cameras": calibrations}
