// Transforms between the frames of the world, the robot and a lidar, and that lidar's level frame.
//
// T_robot_lidar = translate(position_m) Rz(yaw) Ry(pitch) Rx(roll). On a level robot, the level frame is the lidar's
// frame without that roll and pitch. On a tilted robot, the smallest further rotation makes its z axis vertical.
#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <vector>

#include "kernels/common/memory_resource.h"
#include "kernels/common/scan_input.h"
#include "kernels/map/placement.h"
#include "kernels/range_image/view.h"
#include "tussock/config.h"
#include "tussock/frame.h"

namespace tussock {

Eigen::Isometry3d to_isometry(const WorldPose& pose);

/// Returns R_robot_lidar.
Eigen::Matrix3d compute_mounting_rotation(const LidarConfig& lidar);

/// Without a pose, the robot is assumed to be level.
Levelling compute_levelling(const LidarConfig& lidar, const std::optional<WorldPose>& T_world_robot = {});

/// Returns the transform from the robot's frame to the lidar's if `lidar.points_in_robot_frame`, else the identity.
CloudFrame make_cloud_frame(const LidarConfig& lidar);

/// Uploads `boxes`, with their corners measured from the lidar.
RobotBody create_robot_body(const std::vector<BodyBox>& boxes, const LidarConfig& lidar, MemoryResource& memory);

/// Sets the poses of the robot and the level frame in a map with the given origin, and the lidar's velocity.
/// `placement.prior` must be set.
void set_placement_pose(const LidarConfig& lidar, const WorldPose& T_world_robot, const Twist& velocity,
                        double origin_x_m, double origin_y_m, MapPlacement& placement);

/// Returns the pose of the lidar's level frame.
Eigen::Isometry3d compute_level_frame_pose(const LidarConfig& lidar, const WorldPose& T_world_robot);

double compute_distance_m(const WorldPose& from, const WorldPose& to);
double compute_rotation_angle_deg(const WorldPose& from, const WorldPose& to);
/// Returns the constant velocity, in the robot's frame, that leads from one pose to the other in `interval_s`.
Twist compute_velocity(const WorldPose& from, const WorldPose& to, double interval_s);

}  // namespace tussock
