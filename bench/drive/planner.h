// An A* planner for a circular robot that uses only the map's cost and moving-object layers.
#pragma once

#include <vector>

#include "sim/geometry.h"
#include "tussock/map.h"

namespace drive {

using tussock::sim::Vec2;

/// The goal, and the rectangle in the world frame that routes must stay in.
struct PlanningTask {
  Vec2 goal;
  Vec2 min_corner;
  Vec2 max_corner;

  bool contains(Vec2 position) const {
    return position.x > min_corner.x && position.y > min_corner.y && position.x < max_corner.x &&
           position.y < max_corner.y;
  }
};

class Planner {
 public:
  Planner(double radius_m, const PlanningTask& task) : radius_m_(radius_m), task_(task) {}

  /// Returns the next waypoints, which keep the robot on free cells. If there are none, rotate and scan again.
  std::vector<Vec2> plan_next_moves(const tussock::Map& map, Vec2 from);

 private:
  double radius_m_;
  PlanningTask task_;
  std::vector<Vec2> trajectory_;  ///< Visited positions, along which the robot may reverse.
  std::vector<Vec2> route_;       ///< The previous route. Its lower cost prevents oscillation between two routes.
  std::vector<Vec2> dead_ends_;   ///< Positions at which routes were blocked. Later routes are penalised near them.
};

}  // namespace drive
