#include "eval/map_truth.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "eval/map_cells.h"
#include "eval/trail_length.h"
#include "eval/truth_class.h"

namespace tussock::eval {
namespace {

enum CellFlag : std::uint8_t {
  kHasRoad = 1,
  kHasGround = 2,
  kHadMovingObject = 4,
  kNearNonGround = 8,
  kNearStaticObstacle = 16,
  kNearMovingObject = 32,  ///< In the current scan. The other flags persist.
};

void add_cost(std::int8_t cost, CostFractions& fractions) {
  fractions.lethal.add_sample(cost == kLethalCost);
  fractions.free.add_sample(is_free(cost));
}

}  // namespace

MapTruthOptions make_map_truth_options(const RobotConfig& robot) {
  MapTruthOptions options;
  options.max_obstacle_height_m = std::min<double>(options.max_obstacle_height_m, robot.height_m);
  options.min_obstacle_height_m = std::min(options.min_obstacle_height_m, options.max_obstacle_height_m / 2);
  options.max_non_ground_height_m = robot.height_m + options.margin_m;
  options.max_passable_foliage_m = robot.max_foliage_height_m.value_or(robot.clearance_m);
  return options;
}

LabelMetrics MapTruth::evaluate_scan(const Map& map, std::span<const LabelledPoint> points,
                                     const Eigen::Vector2d& robot_position_m) {
  shift_window(map);
  std::set<std::size_t> obstacle_cells;
  std::map<std::size_t, std::map<int, int>> terrain_votes;
  for (const LabelledPoint& point : points) {
    const auto cell = map.index_at(point.position_m.x(), point.position_m.y());
    if (!cell) continue;
    mark_point(map, point, *cell);
    if (point.range_m > options_.max_range_m) continue;
    if (is_solid(get_truth_class(point.id)) && point.height_m > options_.min_obstacle_height_m &&
        point.height_m < options_.max_obstacle_height_m) {
      obstacle_cells.insert(*cell);
    }
    const int true_class = options_.terrain_classes.point_id_to_class[point.file_id.value_or(point.id)];
    if (true_class != 0 && map.terrain[*cell] != 0) ++terrain_votes[*cell][true_class];
  }

  LabelMetrics metrics;
  for (const std::size_t cell : obstacle_cells) add_cost(map.cost[cell], metrics.obstacles);
  for (const auto& [cell, votes] : terrain_votes) {
    const int true_class = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
    metrics.wrong_terrain.add_sample(map.terrain[cell] != true_class);
  }
  score_accumulated_cells(map, robot_position_m, metrics);
  return metrics;
}

void MapTruth::shift_window(const Map& map) {
  const Eigen::Vector2d origin_m(map.origin_x_m, map.origin_y_m);
  const Eigen::Array2d shift = ((origin_m - origin_m_) / map.cell_size_m).array().round();
  std::vector<std::uint8_t> flags(get_cell_count(map));
  if (!flags_.empty() && std::abs(shift.x()) < map.columns && std::abs(shift.y()) < map.rows) {
    for (int cell = 0; cell < std::ssize(flags); ++cell) {
      const int column = cell % map.columns + static_cast<int>(shift.x());
      const int row = cell / map.columns + static_cast<int>(shift.y());
      if (contains_cell(map, column, row)) flags[cell] = flags_[row * map.columns + column] & ~kNearMovingObject;
    }
  }
  flags_ = std::move(flags);
  origin_m_ = origin_m;
}

void MapTruth::mark_point(const Map& map, const LabelledPoint& point, std::size_t cell) {
  const TruthClass truth = get_truth_class(point.id);
  if (truth == TruthClass::kGround) {
    flags_[cell] |= point.id == kRoadId ? kHasGround | kHasRoad : kHasGround;
    return;
  }
  // A point whose height is NaN is neither overhead nor passable.
  if (point.height_m > options_.max_non_ground_height_m) return;
  if (truth == TruthClass::kUnlabelled && point.range_m < options_.min_unlabelled_range_m) return;
  const bool is_passable = truth == TruthClass::kFoliage && point.height_m <= options_.max_passable_foliage_m;
  std::uint8_t neighbor_flags = kNearNonGround;
  if (is_moving_or_person(point.id)) {
    flags_[cell] |= kHadMovingObject;
    neighbor_flags |= kNearMovingObject;
  } else if (is_foliage_or_solid(truth) && !is_passable) {
    neighbor_flags |= kNearStaticObstacle;
  }
  flags_[cell] |= neighbor_flags;  // The center of a large cell can be beyond the margin.
  for_each_cell_in_radius(map, point.position_m, options_.margin_m,
                          [&](int neighbor) { flags_[neighbor] |= neighbor_flags; });
}

void MapTruth::score_accumulated_cells(const Map& map, const Eigen::Vector2d& robot_position_m,
                                       LabelMetrics& metrics) const {
  std::set<int> trail_cells;
  for (int cell = 0; cell < std::ssize(flags_); ++cell) {
    const auto has_any_flag = [&](int mask) { return (flags_[cell] & mask) != 0; };
    const std::int8_t cost = map.cost[cell];
    const bool is_vacated = has_any_flag(kHadMovingObject) && !has_any_flag(kNearMovingObject | kNearStaticObstacle);
    if (is_vacated && cost == kLethalCost) trail_cells.insert(cell);

    if (!has_any_flag(kHasGround) || has_any_flag(kNearNonGround)) continue;
    const double range_m = (get_cell_center(map, cell % map.columns, cell / map.columns) - robot_position_m).norm();
    if (range_m < options_.min_road_range_m || range_m > options_.max_road_range_m) continue;
    add_cost(cost, metrics.open_ground);
    if (has_any_flag(kHasRoad)) add_cost(cost, metrics.open_road);
  }
  metrics.trail_m.add_sample(measure_trail_length_m(map, std::move(trail_cells)));
}

}  // namespace tussock::eval
