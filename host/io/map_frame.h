// Relates the map frame to the world frame; see `Map::T_map_world`.
#pragma once

#include "tussock/map.h"
#include "tussock/transform.h"

namespace tussock::io {

bool is_identity(const WorldPose& pose);

/// Returns the robot's pose in the frame of `map`.
WorldPose to_map_frame(const Map& map, const WorldPose& T_world_robot);

}  // namespace tussock::io
