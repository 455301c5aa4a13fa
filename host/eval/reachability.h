// Finds the cells that a rectangular robot can reach.
#pragma once

#include <vector>

#include <Eigen/Core>

#include "tussock/map.h"
#include "tussock/map_config.h"

namespace tussock::eval {

/// Returns for each cell whether the footprint of `robot` can cover it. The robot starts at `position_m` and `yaw_rad`
/// in the map frame, may translate in any direction and rotate, and may overlap only free cells. No cell is reachable
/// if the footprint does not fit at the start.
std::vector<bool> find_reachable_cells(const Map& map, const RobotConfig& robot, const Eigen::Vector2d& position_m,
                                       double yaw_rad);

}  // namespace tussock::eval
