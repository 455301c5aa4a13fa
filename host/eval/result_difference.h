// Bitwise comparison of pipeline results in host memory, to check that back ends and thread counts agree.
// Each function describes the first difference, and returns an empty string if there is none.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "tussock/result.h"

namespace tussock::eval {

/// Unlike `operator==`, this treats a NaN as equal to itself.
template <class T>
bool are_bitwise_equal(Span<T> a, Span<T> b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

/// `T` must have no padding.
template <class T>
bool are_bitwise_equal(const T& a, const T& b) {
  return are_bitwise_equal(Span<T>(&a, 1), Span<T>(&b, 1));
}

template <class T>
bool are_bitwise_equal(const std::optional<T>& a, const std::optional<T>& b) {
  return a && b ? are_bitwise_equal(*a, *b) : a.has_value() == b.has_value();
}

inline std::string describe_map_difference(const Map& a, const Map& b) {
  const auto get_extent = [](const Map& map) {
    return std::tie(map.rows, map.columns, map.cell_size_m, map.origin_x_m, map.origin_y_m);
  };
  const std::pair<const char*, bool> comparisons[] = {
      {"extent", get_extent(a) == get_extent(b)},
      {"T_map_world", are_bitwise_equal(a.T_map_world, b.T_map_world)},
      {"ground_z_m", are_bitwise_equal(a.ground_z_m, b.ground_z_m)},
      {"slope_deg", are_bitwise_equal(a.slope_deg, b.slope_deg)},
      {"step_cm", are_bitwise_equal(a.step_cm, b.step_cm)},
      {"solid", are_bitwise_equal(a.solid, b.solid)},
      {"foliage_height_cm", are_bitwise_equal(a.foliage_height_cm, b.foliage_height_cm)},
      {"terrain", are_bitwise_equal(a.terrain, b.terrain)},
      {"confidence", are_bitwise_equal(a.confidence, b.confidence)},
      {"age_s", are_bitwise_equal(a.age_s, b.age_s)},
      {"moving", are_bitwise_equal(a.moving, b.moving)},
      {"cost", are_bitwise_equal(a.cost, b.cost)}};
  for (const auto& [name, is_equal] : comparisons) {
    if (!is_equal) return std::string("the maps differ in ") + name;
  }
  return "";
}

inline std::string describe_terrain_difference(const Result& a, const Result& b) {
  if (a.cameras != b.cameras) return "the camera statuses differ";
  if (!are_bitwise_equal(a.terrain_grid.obstacle, b.terrain_grid.obstacle)) return "terrain_grid.obstacle differs";
  if (!are_bitwise_equal(a.terrain_grid.terrain, b.terrain_grid.terrain)) return "terrain_grid.terrain differs";
  if (!are_bitwise_equal(a.terrain_grid.confidence, b.terrain_grid.confidence)) {
    return "terrain_grid.confidence differs";
  }
  return are_bitwise_equal(a.terrain, b.terrain) ? "" : "the terrain ids of the points differ";
}

inline std::string describe_result_difference(const Result& a, const Result& b) {
  if (a.status != b.status) {
    return std::string("the statuses differ: ") + name_of(a.status) + " and " + name_of(b.status);
  }
  if (a.label.size() != b.label.size()) return "the point counts differ";

  std::size_t label_mismatch_count = 0;
  std::size_t score_mismatch_count = 0;
  for (std::size_t i = 0; i < a.label.size(); ++i) {
    if (a.label[i] != b.label[i]) ++label_mismatch_count;
    if (std::bit_cast<std::uint32_t>(a.score[i]) != std::bit_cast<std::uint32_t>(b.score[i])) ++score_mismatch_count;
  }
  if (label_mismatch_count + score_mismatch_count > 0) {
    return "of " + std::to_string(a.label.size()) + " points, " + std::to_string(label_mismatch_count) +
           " differ in label and " + std::to_string(score_mismatch_count) + " in score";
  }
  if (a.label_counts != b.label_counts) return "label_counts differs";
  if (a.lidar_height_m != b.lidar_height_m) return "lidar_height_m differs";
  if (std::string difference = describe_terrain_difference(a, b); !difference.empty()) return difference;
  if (!are_bitwise_equal(a.pose_correction, b.pose_correction)) return "pose_correction differs";
  return a.map_status == b.map_status ? describe_map_difference(a.map, b.map) : "map_status differs";
}

}  // namespace tussock::eval
