#include "eval/driven_path.h"

#include <algorithm>
#include <cmath>

#include "eval/map_cells.h"
#include "eval/reachability.h"

namespace tussock::eval {

PathMetrics DrivenPath::evaluate_pose(const Map& map, const RobotConfig& robot, const Eigen::Vector2d& position_m,
                                      double yaw_rad) {
  const auto find_cell = [&](const Segment& segment) {
    return map.index_at(segment.center_m.x(), segment.center_m.y());
  };
  extend_path(map, position_m);
  std::erase_if(segments_, [&](const Segment& segment) { return !find_cell(segment); });

  const std::vector<bool> is_reachable = find_reachable_cells(map, robot, position_m, yaw_rad);
  PathMetrics metrics;
  double lethal_length_m = 0;
  for (const Segment& segment : segments_) {
    const std::size_t cell = *find_cell(segment);
    if (map.cost[cell] == kLethalCost) lethal_length_m += segment.length_m;
    metrics.path_reachable.add_sample(is_reachable[cell], segment.length_m);
  }
  metrics.path_m.add_sample(metrics.path_reachable.weight);
  metrics.path_lethal_m.add_sample(lethal_length_m);
  metrics.reachable_m2.add_sample(static_cast<double>(std::ranges::count(is_reachable, true)) * get_cell_area_m2(map));
  return metrics;
}

void DrivenPath::extend_path(const Map& map, const Eigen::Vector2d& position_m) {
  constexpr int kSegmentsPerCell = 4;
  const Eigen::Vector2d step_m = position_m - end_m_.value_or(position_m);
  const double length_m = step_m.norm();
  // Without a minimum step, the pose noise of a stationary robot would add length.
  if (end_m_ && length_m < map.cell_size_m / 2) return;
  const double length_in_map_m = std::min<double>(length_m, (map.rows + map.columns) * map.cell_size_m);
  const int segment_count = static_cast<int>(std::ceil(kSegmentsPerCell * length_in_map_m / map.cell_size_m));
  for (int i = 0; i < segment_count; ++i) {
    const double segment_length_m = length_in_map_m / segment_count;
    segments_.push_back({position_m - step_m * ((i + 0.5) * segment_length_m / length_m), segment_length_m});
  }
  end_m_ = position_m;
}

}  // namespace tussock::eval
