#include "planner.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <span>
#include <utility>
#include <vector>

namespace drive {
namespace {

using tussock::Map;

constexpr std::size_t kMaxMovesPerScan = 2;
constexpr double kMarginM = 0.12;             // A free cell may contain the edge of a ditch or of a rock.
constexpr double kPreferredClearanceM = 0.4;  // Routes are penalised within this additional distance of lethal cells.
constexpr double kDeadEndRadiusM = 0.5;

// Travel costs per metre, relative to open ground. All are finite, so that without a free route the robot still
// approaches the obstruction and observes it from nearby.

constexpr double kPreviousRouteWeight = 0.3;
constexpr double kRevisitCost = 1;
constexpr double kLowClearanceCost = 5;
constexpr double kDeadEndCost = 30;
constexpr double kCollisionCost = 50;

/// Converts a map cost to a travel cost per square metre under the robot. The fifth power makes a detour through
/// ordinary grass cheaper than crossing one high-cost cell.
double to_travel_cost(int map_cost) {
  constexpr int kUnknownCellCost = 45;
  const double scaled = (map_cost == tussock::kUnknownCost ? kUnknownCellCost : map_cost) / 40.0;
  return scaled * scaled * scaled * scaled * scaled;
}

/// The rows of a map's cost layer that can affect a route. Cell indices start at the first of these rows.
struct CostGrid {
  CostGrid(const Map& source, const PlanningTask& task, double margin_m)
      : map(source),
        first_row(std::max(get_map_row(task.min_corner.y - margin_m), 0)),
        row_count(std::min(get_map_row(task.max_corner.y + margin_m) + 1, map.rows) - first_row),
        cost(std::span(map.cost.data(), map.cost.size())
                 .subspan(1UZ * first_row * map.columns, 1UZ * row_count * map.columns)) {}

  int get_map_row(double y_m) const { return static_cast<int>((y_m - map.origin_y_m) / map.cell_size_m); }

  const Map& map;
  int first_row;
  int row_count;
  std::span<const std::int8_t> cost;
};

Vec2 get_cell_center(const CostGrid& grid, int cell) {
  const Map& map = grid.map;
  const int row = grid.first_row + cell / map.columns;
  const int column = cell % map.columns;
  return {map.origin_x_m + (column + 0.5) * map.cell_size_m, map.origin_y_m + (row + 0.5) * map.cell_size_m};
}

int get_cell_index(const CostGrid& grid, Vec2 position) {
  return static_cast<int>(grid.map.index_at(position.x, position.y).value()) - grid.first_row * grid.map.columns;
}

/// Calls `visit(neighbor, distance_m)` for each cell whose center is within `radius_m` of the center of `cell`.
template <class Visit>
void for_each_cell_in_radius(const CostGrid& grid, int cell, double radius_m, Visit visit) {
  const int radius_cells = static_cast<int>(radius_m / grid.map.cell_size_m);
  const int row = cell / grid.map.columns;
  const int column = cell % grid.map.columns;
  for (int i = std::max(-radius_cells, -row); i <= std::min(radius_cells, grid.row_count - 1 - row); ++i) {
    for (int j = std::max(-radius_cells, -column); j <= std::min(radius_cells, grid.map.columns - 1 - column); ++j) {
      const double distance_m = grid.map.cell_size_m * std::sqrt(i * i + j * j);
      if (distance_m <= radius_m) visit(cell + i * grid.map.columns + j, distance_m);
    }
  }
}

/// The feasibility and travel cost of each map cell as the position of the robot's center.
class ConfigurationSpace {
 public:
  ConfigurationSpace(const CostGrid& grid, double radius_m)
      : grid_(grid),
        radius_m_(radius_m),
        inflated_radius_m_(radius_m + grid.map.cell_size_m / std::sqrt(2) + kMarginM),
        obstacle_distances_m_(grid.cost.size(), inflated_radius_m_ + kPreferredClearanceM),
        dead_end_counts_(grid.cost.size()),
        visit_counts_(grid.cost.size()),
        is_on_previous_route_(grid.cost.size()),
        is_near_moving_object_(grid.cost.size()) {
    for (int cell = 0; cell < grid.row_count * grid.map.columns; ++cell) {
      if (grid.cost[cell] <= tussock::kHighestFreeCost) continue;
      // A person who stops is no longer marked as moving, but is still a solid outside foliage.
      const int map_cell = cell + grid.first_row * grid.map.columns;
      const bool is_bare_solid =
          grid.map.solid[map_cell] >= tussock::kLethalSolid && grid.map.foliage_height_cm[map_cell] == 0;
      const bool may_move = is_bare_solid || grid.map.moving[map_cell] != tussock::kNoMovingObject;
      for_each_cell_in_radius(grid, cell, inflated_radius_m_ + kPreferredClearanceM,
                              [&](int neighbor, double distance_m) {
                                obstacle_distances_m_[neighbor] = std::min(obstacle_distances_m_[neighbor], distance_m);
                                if (may_move && distance_m < inflated_radius_m_)
                                  is_near_moving_object_[neighbor] = true;
                              });
    }
  }

  void mark_visited(Vec2 position) { ++visit_counts_[get_cell_index(grid_, position)]; }
  void mark_previous_route(Vec2 position) { is_on_previous_route_[get_cell_index(grid_, position)] = true; }
  void mark_dead_end(Vec2 position) {
    for_each_cell_in_radius(grid_, get_cell_index(grid_, position), kDeadEndRadiusM,
                            [&](int neighbor, double) { ++dead_end_counts_[neighbor]; });
  }

  /// A robot that is already too close to a lethal cell may still move away from it. Its own track is safe, unless
  /// something has moved there since.
  bool is_move_allowed(int from, int to) const {
    if (visit_counts_[to] > 0 && !is_near_moving_object_[to]) return tussock::is_free(grid_.cost[to]);
    return (obstacle_distances_m_[to] >= inflated_radius_m_ ||
            obstacle_distances_m_[to] > std::max(obstacle_distances_m_[from], radius_m_)) &&
           !covers_unknown(to);
  }

  double compute_cost(int cell) const {
    const double weight = is_on_previous_route_[cell] ? kPreviousRouteWeight : 1;
    if (visit_counts_[cell] > 0 && is_move_allowed(cell, cell)) return 1 + weight * kRevisitCost * visit_counts_[cell];
    return 1 + weight * compute_unvisited_cost(cell) + kDeadEndCost * dead_end_counts_[cell];
  }

 private:
  double compute_unvisited_cost(int cell) const {
    const double proximity = 1 - (obstacle_distances_m_[cell] - inflated_radius_m_) / kPreferredClearanceM;
    double footprint_cost = 0;
    for_each_cell_in_radius(grid_, cell, inflated_radius_m_,
                            [&](int neighbor, double) { footprint_cost += to_travel_cost(grid_.cost[neighbor]); });
    return footprint_cost * grid_.map.cell_size_m * grid_.map.cell_size_m +
           (obstacle_distances_m_[cell] < inflated_radius_m_ ? kCollisionCost : 0) +
           kLowClearanceCost * proximity * proximity;
  }

  bool covers_unknown(int cell) const {
    bool found = false;
    for_each_cell_in_radius(grid_, cell, inflated_radius_m_,
                            [&](int neighbor, double) { found |= grid_.cost[neighbor] == tussock::kUnknownCost; });
    return found;
  }

  const CostGrid& grid_;
  double radius_m_;
  double inflated_radius_m_;                  ///< A cell with a nearer center may overlap the robot.
  std::vector<double> obstacle_distances_m_;  ///< Distance to the nearest lethal cell, saturated where it has no cost.
  std::vector<int> dead_end_counts_;
  std::vector<int> visit_counts_;
  std::vector<bool> is_on_previous_route_;
  std::vector<bool> is_near_moving_object_;
};

/// Runs A* and returns the cells of the minimum-cost route, excluding `start`.
std::vector<int> find_min_cost_route(const CostGrid& grid, const ConfigurationSpace& space, int start,
                                     const PlanningTask& task) {
  const int goal = get_cell_index(grid, task.goal);
  std::vector<double> path_costs(grid.cost.size(), std::numeric_limits<double>::infinity());
  std::vector<int> predecessors(grid.cost.size());
  std::vector<bool> is_closed(grid.cost.size());
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_set;
  path_costs[start] = 0;
  open_set.emplace(0, start);
  while (!is_closed[goal]) {
    const int cell = open_set.top().second;
    open_set.pop();
    if (is_closed[cell]) continue;
    is_closed[cell] = true;
    const double cost_per_m = space.compute_cost(cell);
    for_each_cell_in_radius(grid, cell, 1.5 * grid.map.cell_size_m, [&](int next, double distance_m) {
      if (path_costs[cell] + cost_per_m * distance_m >= path_costs[next] || !task.contains(get_cell_center(grid, next)))
        return;
      path_costs[next] = path_costs[cell] + cost_per_m * distance_m;
      predecessors[next] = cell;
      open_set.emplace(path_costs[next] + length(task.goal - get_cell_center(grid, next)), next);
    });
  }
  std::vector<int> route;
  for (int cell = goal; cell != start; cell = predecessors[cell]) route.push_back(cell);
  std::ranges::reverse(route);
  return route;
}

}  // namespace

std::vector<Vec2> Planner::plan_next_moves(const Map& map, Vec2 from) {
  // The margin exceeds the distance at which a cell affects the cost of another.
  const CostGrid grid(map, task_, radius_m_ + kMarginM + kPreferredClearanceM + 2 * map.cell_size_m);
  ConfigurationSpace space(grid, radius_m_);
  for (const Vec2 position : dead_ends_) space.mark_dead_end(position);
  for (const Vec2 position : trajectory_) space.mark_visited(position);
  for (const Vec2 position : route_) space.mark_previous_route(position);

  std::vector<Vec2> moves;
  int current_cell = get_cell_index(grid, from);
  const std::vector<int> route = find_min_cost_route(grid, space, current_cell, task_);
  route_.clear();
  for (const int cell : route) route_.push_back(get_cell_center(grid, cell));
  for (const int next : route) {
    if (moves.size() == kMaxMovesPerScan) break;
    if (!space.is_move_allowed(current_cell, next)) {
      if (moves.empty()) dead_ends_.push_back(get_cell_center(grid, next));
      break;
    }
    moves.push_back(get_cell_center(grid, next));
    current_cell = next;
  }
  trajectory_.append_range(moves);
  return moves;
}

}  // namespace drive
