// Finds the rotation T_map_world that makes the z axis point up. Lidar odometry takes the lidar's first pose as its
// world frame, so that frame is as tilted as the lidar.
#pragma once

#include <optional>
#include <span>

#include "kernels/map/placement.h"
#include "tussock/config.h"
#include "tussock/transform.h"

namespace tussock {

/// Returns T_map_world for a map that starts at `T_world_robot`. `previous` is the rotation of the map before a reset.
WorldPose level_world_by_pose(const WorldPose& T_world_robot, std::span<const LidarConfig> lidars,
                              const WorldPose& previous);

/// Whether the world frame is the lidar's own frame at this pose, and the configuration states no tilt for that lidar.
/// Only the ground can then show the direction of gravity.
bool is_world_at_unconfigured_lidar(const WorldPose& T_world_robot, const LidarConfig& lidar);

/// Returns the rotation that `correction` stands for, or nothing if it is within the ordinary unevenness of ground.
std::optional<WorldPose> level_world_by_ground(const HeightCorrection& correction);

}  // namespace tussock
