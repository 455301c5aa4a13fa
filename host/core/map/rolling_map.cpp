#include "core/map/rolling_map.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "tussock/error.h"
#include "tussock/limits.h"
#include "tussock/map.h"
#include "tussock/terrain_model.h"

namespace tussock {
namespace {

/// Allocates consecutive layers, with the padding that `MapBuffer` specifies.
template <class T>
T* allocate_layers(int layer_count, int side, MemoryResource& memory) {
  const int padding = side + kMaxLaneCount;
  return memory.allocate<T>(layer_count * side * side + 2 * padding) + padding;
}

void check_terrain_cost(const std::string& class_name, int cost, const Config& config) {
  const std::string key = "robot.terrain_costs." + class_name;
  if (cost < 0 || (cost > kHighestFreeCost && cost != kLethalCost)) {
    throw Error(key + " is " + std::to_string(cost) + ", but must be from 0 to 98, or 100 for lethal");
  }
  if (!config.map.enabled) return;
  if (!config.terrain.enabled) throw Error(key + " needs terrain.enabled");
  if (!config.terrain.model) return;  // The pipeline validates again after it has resolved the model.
  const std::vector<std::string>& classes = config.terrain.model->classes;
  if (std::ranges::find(classes, class_name) != classes.end()) return;
  std::string message = key + " names no class of the terrain model, which has: ";
  for (const std::string& name : classes) message += name + (&name == &classes.back() ? "" : ", ");
  throw Error(message);
}

}  // namespace

int compute_map_side(const MapConfig& config) {
  constexpr float kRoundingTolerance = 1e-3F;
  return round_up_to_vector_size(static_cast<int>(std::ceil(config.size_m / config.cell_size_m - kRoundingTolerance)));
}

RollingMap allocate_map(const MapConfig& config, MemoryResource& memory) {
  if (!config.enabled) return {};
  RollingMap map{
      .is_enabled = true, .side = compute_map_side(config), .cell_size_m = config.cell_size_m, .buffers = {}};
  for (MapBuffer& buffer : map.buffers) {
    buffer.ground = allocate_layers<int>(1, map.side, memory);
    buffer.edges = allocate_layers<int>(1, map.side, memory);
    buffer.solid = allocate_layers<int>(2, map.side, memory);
    buffer.foliage = buffer.solid + map.side * map.side;
    buffer.votes = allocate_layers<int>(1, map.side, memory);
    buffer.history = allocate_layers<int>(1, map.side, memory);
    buffer.age_s = allocate_layers<float>(1, map.side, memory);
  }
  return map;
}

void check_map(const Config& config) {
  if (const int side = compute_map_side(config.map); side > kMaxMapSide) {
    throw Error("the map would be " + std::to_string(side) + " cells wide, but the limit is " +
                std::to_string(kMaxMapSide) + "; lower map.size_m or raise map.cell_size_m");
  }
  for (const auto& [class_name, cost] : config.robot.terrain_costs) check_terrain_cost(class_name, cost, config);
}

}  // namespace tussock
