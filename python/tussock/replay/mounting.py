"""Selects a lidar's mounting from the configuration or the recording."""

from tussock import _native
from tussock.replay.recording import Matrix
from tussock.ros_rig import EulerAngles


def resolve_mounting(lidar: _native.Lidar, T_robot_lidar: Matrix | None) -> Matrix:
    """Applies `T_robot_lidar` to `lidar` unless a mounting is configured. Returns the effective transform."""
    is_configured = any([*lidar.position_m, lidar.roll_deg, lidar.pitch_deg, lidar.yaw_deg])
    if T_robot_lidar is not None and not is_configured:
        lidar.position_m = T_robot_lidar[:3, 3].tolist()
        lidar.roll_deg, lidar.pitch_deg, lidar.yaw_deg = EulerAngles.from_matrix(T_robot_lidar)
    effective_transform = EulerAngles(lidar.roll_deg, lidar.pitch_deg, lidar.yaw_deg).to_matrix()
    effective_transform[:3, 3] = lidar.position_m
    return effective_transform
