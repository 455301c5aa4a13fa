// Copies of a scan as a filter, a fault or a lidar's dual-return mode produces them.
#pragma once

#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "sim/random.h"
#include "sim/scan.h"

namespace tussock::test {

/// Replaces the points of each voxel by their centroid, which has the class of the first.
inline sim::Scan filter_by_voxels(const sim::Scan& scan, float voxel_size_m) {
  std::map<std::array<float, 3>, std::pair<sim::Point, float>> centroids;
  for (const sim::Point& point : scan.points) {
    const std::array voxel{std::floor(point.z / voxel_size_m), std::floor(point.y / voxel_size_m),
                           std::floor(point.x / voxel_size_m)};
    auto& [centroid, count] = centroids.try_emplace(voxel, point, 0.0F).first->second;
    ++count;
    for (const auto axis : {&sim::Point::x, &sim::Point::y, &sim::Point::z})
      centroid.*axis += (point.*axis - centroid.*axis) / count;
  }
  sim::Scan filtered;
  for (const auto& [voxel, centroid] : centroids) filtered.points.push_back(centroid.first);
  return filtered;
}

/// Appends an unlabelled first return 0.5 to 1.5 m before each point that satisfies `is_selected`, as dust causes.
template <class PointPredicate>
sim::Scan add_dust_returns(const sim::Scan& scan, const PointPredicate& is_selected) {
  sim::RandomGenerator rng(1);
  sim::Scan dual_returns = scan;
  for (sim::Point point : scan.points) {
    if (!is_selected(point)) continue;
    const auto scale = static_cast<float>(1 - rng.uniform(0.5, 1.5) / std::hypot(point.x, point.y, point.z));
    for (const auto axis : {&sim::Point::x, &sim::Point::y, &sim::Point::z}) point.*axis *= scale;
    point.class_id = sim::ClassId::kNoReturn;
    point.object_id = 0;
    dual_returns.points.push_back(point);
  }
  return dual_returns;
}

/// Moves each point along its beam to a random range from 5 to 28 m, so that most points occupy a voxel of their own.
inline sim::Scan randomize_ranges(sim::Scan scan) {
  sim::RandomGenerator rng(1);
  for (sim::Point& point : scan.points) {
    const auto scale = static_cast<float>(rng.uniform(5, 28) / std::hypot(point.x, point.y, point.z));
    for (const auto axis : {&sim::Point::x, &sim::Point::y, &sim::Point::z}) point.*axis *= scale;
  }
  return scan;
}

}  // namespace tussock::test
