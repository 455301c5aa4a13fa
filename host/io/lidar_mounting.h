// The mounting of a `LidarConfig` as double-precision transforms.
#pragma once

#include <Eigen/Geometry>

#include "common/angles.h"
#include "tussock/config.h"

namespace tussock::io {

/// Returns the rotation about `axis`, which is 0 for x, 1 for y and 2 for z.
inline Eigen::Isometry3d make_axis_rotation(int axis, float angle_deg) {
  return Eigen::Isometry3d(Eigen::Quaterniond(Eigen::AngleAxisd(radians(angle_deg), Eigen::Vector3d::Unit(axis))));
}

/// Returns `T_level_lidar` for a level robot.
inline Eigen::Isometry3d compute_lidar_tilt(const LidarConfig& lidar) {
  return make_axis_rotation(1, lidar.pitch_deg) * make_axis_rotation(0, lidar.roll_deg);
}

/// Returns `T_robot_lidar`.
inline Eigen::Isometry3d compute_lidar_mounting(const LidarConfig& lidar) {
  const auto [x_m, y_m, z_m] = lidar.position_m;
  return Eigen::Translation3d(x_m, y_m, z_m) * make_axis_rotation(2, lidar.yaw_deg) * compute_lidar_tilt(lidar);
}

}  // namespace tussock::io
