#include "core/map/world_levelling.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

#include "common/angles.h"
#include "core/map/poses.h"

namespace tussock {
namespace {

using Eigen::Isometry3d;
using Eigen::Vector3d;

constexpr double kMaxRobotTiltDeg = 45;

bool is_tilted(const LidarConfig& lidar) { return lidar.roll_deg != 0 || lidar.pitch_deg != 0; }

double compute_tilt_deg(const Vector3d& up) { return degrees(std::atan2(up.head<2>().norm(), up.z())); }

/// Returns the smallest rotation that takes `up` to z. An inverted frame is first rolled, so that it keeps its x axis.
WorldPose compute_levelling_rotation(const Vector3d& up) {
  const Eigen::Matrix3d roll = Vector3d(1, up.z() < 0 ? -1 : 1, up.z() < 0 ? -1 : 1).asDiagonal();
  const Vector3d rolled = (roll * up).normalized();
  const Eigen::Quaterniond swing = Eigen::Quaterniond(1 + rolled.z(), rolled.y(), -rolled.x(), 0).normalized();
  return Isometry3d(swing * roll);
}

}  // namespace

WorldPose level_world_by_pose(const WorldPose& T_world_robot, std::span<const LidarConfig> lidars,
                              const WorldPose& previous) {
  const Vector3d robot_up = to_isometry(T_world_robot).linear().col(2);
  const double tilt_deg = compute_tilt_deg(robot_up);
  // A reset does not change the world frame, and the robot may now be on a slope.
  const bool has_tilted_lidar = std::ranges::any_of(lidars, is_tilted);
  const Eigen::Matrix3d R_previous = to_isometry(previous).linear();
  if (!R_previous.isIdentity() && compute_tilt_deg(R_previous * robot_up) <
                                      (has_tilted_lidar ? std::min(tilt_deg, kMaxRobotTiltDeg) : kMaxRobotTiltDeg))
    return previous;

  // In the frame of a lidar's first pose, a level robot appears tilted by the inverse of that lidar's mounting.
  constexpr double kMaxRemainingTiltFraction = 0.25;
  for (const LidarConfig& lidar : lidars) {
    const Eigen::Matrix3d R_robot_lidar = compute_mounting_rotation(lidar);
    if (compute_tilt_deg(R_robot_lidar * robot_up) < kMaxRemainingTiltFraction * tilt_deg)
      return compute_levelling_rotation(R_robot_lidar.row(2));
  }
  if (tilt_deg < kMaxRobotTiltDeg) return {};

  // The robot cannot be standing in this frame. Conventions such as north-east-down have gravity along an axis.
  constexpr double kMinAxisCosine = 0.9;
  Eigen::Index axis = 0;
  const bool is_near_axis = robot_up.cwiseAbs().maxCoeff(&axis) > kMinAxisCosine;
  return compute_levelling_rotation(is_near_axis ? Vector3d(Vector3d::Unit(axis) * robot_up[axis]) : robot_up);
}

bool is_world_at_unconfigured_lidar(const WorldPose& T_world_robot, const LidarConfig& lidar) {
  constexpr double kMaxDistanceM = 0.05;
  constexpr double kMaxTiltDeg = 0.5;
  const Isometry3d pose = to_isometry(T_world_robot);
  const Vector3d lidar_position = pose * Eigen::Vector3f(lidar.position_m.data()).cast<double>();
  return !is_tilted(lidar) && lidar_position.norm() < kMaxDistanceM &&
         compute_tilt_deg(pose.linear().col(2)) < kMaxTiltDeg;
}

std::optional<WorldPose> level_world_by_ground(const HeightCorrection& correction) {
  constexpr double kMinTiltDeg = 4;
  const Vector3d up(correction.slope[0], correction.slope[1], 1);
  return compute_tilt_deg(up) > kMinTiltDeg ? std::optional(compute_levelling_rotation(up)) : std::nullopt;
}

}  // namespace tussock
