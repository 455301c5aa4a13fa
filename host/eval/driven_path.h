// Records the robot's path, and scores the map along it.
#pragma once

#include <optional>
#include <vector>

#include <Eigen/Core>

#include "eval/map_metrics.h"
#include "tussock/map.h"
#include "tussock/map_config.h"

namespace tussock::eval {

class DrivenPath {
 public:
  /// Extends the path in a straight line to `position_m`, discards the parts that have left `map`, and scores `map`.
  /// The pose is in the map frame.
  PathMetrics evaluate_pose(const Map& map, const RobotConfig& robot, const Eigen::Vector2d& position_m,
                            double yaw_rad);

 private:
  struct Segment {
    Eigen::Vector2d center_m;
    double length_m;
  };

  void extend_path(const Map& map, const Eigen::Vector2d& position_m);

  std::optional<Eigen::Vector2d> end_m_;
  std::vector<Segment> segments_;
};

}  // namespace tussock::eval
