// Interprets the cells of `ObstacleSamples` under the default `CellConfig`.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "reference/cells.h"
#include "sim/scan.h"
#include "tussock/obstacle_samples.h"

namespace tussock::test {

/// The variance that the shape stage adds along each axis: an eighth of the square of its step, which is 1/128 m.
inline constexpr double kMinVarianceM2 = 0.125 / (128 * 128);

/// Converts a length among the `CovarianceFeature` values, which is rounded down, to a standard deviation.
inline double decode_deviation_m(std::uint8_t feature) {
  return std::sqrt(kMinVarianceM2 * std::exp2((feature + 0.5) / 16));
}

/// Returns the voxel of each cell of `samples`. `scan` must be that of a level lidar.
inline std::vector<reference::Voxel> compute_cell_voxels(const sim::Scan& scan, const ObstacleSamples& samples) {
  std::vector<int> cell_to_point = samples.occluded_points;
  for (const ObstacleSamples::Pixel& pixel : samples.pixels) cell_to_point[pixel.cell] = pixel.point;
  std::vector<reference::Voxel> voxels;
  voxels.reserve(cell_to_point.size());
  for (const int index : cell_to_point) {
    const sim::Point& point = scan.points.at(index);
    voxels.push_back(reference::compute_voxel({point.x, point.y, point.z}, CellConfig{}));
  }
  return voxels;
}

}  // namespace tussock::test
