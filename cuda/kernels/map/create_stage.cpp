#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "kernels/map/stage.h"
#include "tussock/map.h"
#include "tussock/obstacle_model.h"
#include "tussock/terrain_model.h"

namespace tussock {
namespace {

/// Returns the cost of each terrain id.
std::vector<int> make_terrain_cost_table(const Config& config) {
  static_assert(kMaxTerrainClasses < 1 << kTerrainIdBits);
  std::vector<int> costs(1 << kTerrainIdBits);
  if (!config.terrain.model) return costs;
  const std::vector<std::string>& classes = config.terrain.model->classes;
  for (std::size_t index = 0; index < classes.size(); ++index) {
    const auto entry = config.robot.terrain_costs.find(classes[index]);
    if (entry != config.robot.terrain_costs.end()) costs[index + 1] = entry->second;
  }
  // Unclassified ground may belong to the class with the highest configured cost.
  const int max_cost = std::ranges::max(costs);
  costs[0] = max_cost == kLethalCost ? kUnknownCost : max_cost;
  const auto water = std::ranges::find(classes, "water");
  if (water != classes.end() && !config.robot.terrain_costs.contains("water"))
    costs[water - classes.begin() + 1] = kDefaultWaterCost;
  return costs;
}

/// A network gives hidden objects and the grass around them about twice the score that cell trees do.
ScoreEvidence choose_score_evidence(const ObstacleConfig& obstacles) {
  if (obstacles.method == Method::kLearned && !obstacles.model->network.empty())
    return {.min_certain_score = 0.99F, .weight_per_m = 0.75F, .opacity_per_score = 0.6F};
  return {.min_certain_score = 0.97F, .weight_per_m = 2.5F, .opacity_per_score = 1};
}

}  // namespace

MapStage create_map_stage(const Config& config, const ImageShape& shape, const RollingMap& map,
                          MemoryResource& memory) {
  if (!map.is_enabled) return {};
  const RobotConfig& robot = config.robot;
  const std::vector<int> terrain_costs = make_terrain_cost_table(config);
  const MapParams params{.half_length_m = robot.length_m / 2,
                         .half_width_m = robot.width_m / 2,
                         .height_m = robot.height_m,
                         .clearance_m = robot.clearance_m,
                         .max_slope_deg = robot.max_slope_deg,
                         .max_step_m = robot.max_step_m,
                         .max_gap_m = robot.max_gap_m,
                         .max_foliage_height_m = robot.max_foliage_height_m.value_or(robot.clearance_m),
                         .max_distance_to_ground_m = config.map.max_unseen_m,
                         .free_lasts_s = config.map.free_lasts_s.value_or(std::numeric_limits<float>::max()),
                         .score_evidence = choose_score_evidence(config.obstacles),
                         .terrain_costs = std::ranges::all_of(terrain_costs, [](int cost) { return cost == 0; })
                                              ? nullptr
                                              : memory.allocate_copy(terrain_costs)};
  const bool uses_opacity =
      config.obstacles.method == Method::kLearned && params.max_foliage_height_m > params.clearance_m;
  const MapStageBuffers buffers{
      .pixel_ground_kinds = memory.allocate<std::uint8_t>(shape.channel_size),
      .ground_marks = memory.allocate<int>(map.side * map.side + 4 * kMaxLaneCount) + 2 * kMaxLaneCount,
      .opacity_marks = uses_opacity ? memory.allocate<int>(map.side * map.side) : nullptr};
  return {params, buffers};
}

}  // namespace tussock
