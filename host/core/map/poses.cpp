#include "core/map/poses.h"

#include <Eigen/Geometry>
#include <array>
#include <cmath>

#include "common/angles.h"

namespace tussock {
namespace {

using Eigen::AngleAxisd;
using Eigen::Quaterniond;
using Eigen::Vector3d;

Vector3d get_position(const WorldPose& pose) { return {pose.rows[0][3], pose.rows[1][3], pose.rows[2][3]}; }

/// The result is normalized, since a pose may have been rounded to a few digits.
Quaterniond get_rotation(const WorldPose& pose) { return Quaterniond(to_isometry(pose).linear()).normalized(); }

Vector3d to_vector3d(const std::array<float, 3>& values) { return {values[0], values[1], values[2]}; }

void store_floats(const Vector3d& vector, float* destination) {
  for (int i = 0; i < 3; ++i) destination[i] = static_cast<float>(vector[i]);
}

/// Returns Ry(pitch) Rx(roll).
Eigen::Matrix3d compute_roll_pitch_rotation(const LidarConfig& lidar) {
  const double sin_roll = std::sin(radians(lidar.roll_deg));
  const double cos_roll = std::cos(radians(lidar.roll_deg));
  const double sin_pitch = std::sin(radians(lidar.pitch_deg));
  const double cos_pitch = std::cos(radians(lidar.pitch_deg));
  return Eigen::Matrix3d{{cos_pitch, sin_pitch * sin_roll, sin_pitch * cos_roll},
                         {0, cos_roll, -sin_roll},
                         {-sin_pitch, cos_pitch * sin_roll, cos_pitch * cos_roll}};
}

/// The swing-twist decomposition of a rotation: a tilt about a horizontal axis, followed by a rotation about z. Unlike
/// Euler angles, both are continuous at any pitch.
struct Attitude {
  Quaterniond yaw;
  Quaterniond tilt;
};

/// Returns the attitude of the robot's frame after it is rotated by the lidar's yaw.
Attitude compute_attitude(const LidarConfig& lidar, const WorldPose& T_world_robot) {
  constexpr double kMinTwistNorm = 1e-9;  // Below this, the robot is upside down and any yaw is valid.
  const Quaterniond rotation = get_rotation(T_world_robot) * AngleAxisd(radians(lidar.yaw_deg), Vector3d::UnitZ());
  const Quaterniond twist(rotation.w(), 0, 0, rotation.z());
  const Quaterniond yaw = twist.norm() > kMinTwistNorm ? twist.normalized() : Quaterniond::Identity();
  return {yaw, yaw.conjugate() * rotation};
}

void store_heading(const Quaterniond& rotation, float& cosine, float& sine) {
  const Vector3d forward = rotation * Vector3d::UnitX();
  const double length = std::hypot(forward.x(), forward.y());
  cosine = length > 0 ? static_cast<float>(forward.x() / length) : 1;
  sine = length > 0 ? static_cast<float>(forward.y() / length) : 0;
}

}  // namespace

Eigen::Isometry3d to_isometry(const WorldPose& pose) {
  Eigen::Isometry3d isometry = Eigen::Isometry3d::Identity();
  for (int i = 0; i < 3; ++i) isometry.matrix().row(i) = Eigen::RowVector4d(pose.rows[i]);
  return isometry;
}

Eigen::Matrix3d compute_mounting_rotation(const LidarConfig& lidar) {
  return AngleAxisd(radians(lidar.yaw_deg), Vector3d::UnitZ()) * compute_roll_pitch_rotation(lidar);
}

Levelling compute_levelling(const LidarConfig& lidar, const std::optional<WorldPose>& T_world_robot) {
  Levelling levelling;
  levelling.is_tilted = lidar.roll_deg != 0 || lidar.pitch_deg != 0;
  Eigen::Matrix3d R_level_lidar = compute_roll_pitch_rotation(lidar);
  const Quaterniond tilt = compute_attitude(lidar, T_world_robot.value_or(WorldPose{})).tilt;
  if (tilt.x() != 0 || tilt.y() != 0) {
    levelling.is_tilted = true;
    R_level_lidar = tilt * R_level_lidar;
    constexpr double kMinTiltCosine = 0.5;  // A robot that is tilted further does not stand on the ground.
    if (const Vector3d up = tilt * Vector3d::UnitZ(); up.z() > kMinTiltCosine) {
      for (int i = 0; i < 2; ++i) levelling.support_plane_slope[i] = static_cast<float>(-up[i] / up.z());
    }
  }
  for (int i = 0; i < 3; ++i) store_floats(R_level_lidar.row(i), levelling.R_level_lidar[i]);
  return levelling;
}

CloudFrame make_cloud_frame(const LidarConfig& lidar) {
  CloudFrame frame;
  if (!lidar.points_in_robot_frame) return frame;
  frame.is_transformed = true;
  const Eigen::Matrix3d R_robot_lidar = compute_mounting_rotation(lidar);
  for (int i = 0; i < 3; ++i) store_floats(R_robot_lidar.col(i), frame.R_lidar_cloud[i]);
  store_floats(to_vector3d(lidar.position_m), frame.lidar_position_m);
  return frame;
}

RobotBody create_robot_body(const std::vector<BodyBox>& boxes, const LidarConfig& lidar, MemoryResource& memory) {
  if (boxes.empty()) return {};
  std::vector<BodyPart> parts(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    store_floats(to_vector3d(boxes[i].min_m) - to_vector3d(lidar.position_m), parts[i].min_m);
    store_floats(to_vector3d(boxes[i].max_m) - to_vector3d(lidar.position_m), parts[i].max_m);
  }
  RobotBody body{static_cast<int>(parts.size()), memory.allocate_copy(parts), {}};
  const Eigen::Matrix3d R_robot_lidar = compute_mounting_rotation(lidar);
  for (int i = 0; i < 3; ++i) store_floats(R_robot_lidar.row(i), body.R_robot_lidar[i]);
  return body;
}

void set_placement_pose(const LidarConfig& lidar, const WorldPose& T_world_robot, const Twist& velocity,
                        double origin_x_m, double origin_y_m, MapPlacement& placement) {
  const Quaterniond R_world_robot = get_rotation(T_world_robot);
  const Vector3d robot_position = get_position(T_world_robot) - Vector3d(origin_x_m, origin_y_m, 0);
  placement.robot_x_m = static_cast<float>(robot_position.x());
  placement.robot_y_m = static_cast<float>(robot_position.y());
  store_heading(R_world_robot, placement.heading_cos, placement.heading_sin);

  const Quaterniond R_world_level = compute_attitude(lidar, T_world_robot).yaw;
  const Vector3d lever_arm = to_vector3d(lidar.position_m);
  const Vector3d lidar_position = robot_position + R_world_robot * lever_arm;
  placement.lidar_x_m = static_cast<float>(lidar_position.x());
  placement.lidar_y_m = static_cast<float>(lidar_position.y());
  placement.lidar_z_m = static_cast<float>(lidar_position.z() + placement.prior.height_offset_m);
  store_heading(R_world_level, placement.level_cos, placement.level_sin);

  const Quaterniond R_level_robot = R_world_level.conjugate() * R_world_robot;
  const Vector3d angular_velocity = to_vector3d(velocity.angular_rad_per_s);
  store_floats(R_level_robot * (to_vector3d(velocity.linear_m_per_s) + angular_velocity.cross(lever_arm)),
               placement.linear_velocity_m_per_s);
  store_floats(R_level_robot * angular_velocity, placement.angular_velocity_rad_per_s);
}

Eigen::Isometry3d compute_level_frame_pose(const LidarConfig& lidar, const WorldPose& T_world_robot) {
  const Vector3d position = get_position(T_world_robot) + get_rotation(T_world_robot) * to_vector3d(lidar.position_m);
  return Eigen::Translation3d(position) * compute_attitude(lidar, T_world_robot).yaw;
}

double compute_distance_m(const WorldPose& from, const WorldPose& to) {
  return (get_position(to) - get_position(from)).norm();
}

double compute_rotation_angle_deg(const WorldPose& from, const WorldPose& to) {
  return degrees(get_rotation(from).angularDistance(get_rotation(to)));
}

Twist compute_velocity(const WorldPose& from, const WorldPose& to, double interval_s) {
  const AngleAxisd rotation(get_rotation(from).conjugate() * get_rotation(to));
  // The chord of an arc is parallel to the robot's heading at the arc's midpoint.
  const Quaterniond R_world_midpoint = get_rotation(from) * AngleAxisd(rotation.angle() / 2, rotation.axis());
  Twist velocity;
  store_floats(R_world_midpoint.conjugate() * (get_position(to) - get_position(from)) / interval_s,
               velocity.linear_m_per_s.data());
  store_floats(rotation.axis() * (rotation.angle() / interval_s), velocity.angular_rad_per_s.data());
  return velocity;
}

}  // namespace tussock
