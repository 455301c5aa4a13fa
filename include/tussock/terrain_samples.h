#pragma once

#include <cstdint>
#include <vector>

namespace tussock {

/// The inputs and outputs of one sensor's forest, for the cells that the sensor observed in a frame.
struct SensorSamples {
  std::vector<int> cells;            ///< Ascending indices into the `TerrainGrid`.
  int features = 0;                  ///< Feature count per cell.
  std::vector<std::uint8_t> values;  ///< Feature values, ordered by cell.
  int outputs = 0;                   ///< Output count per cell.
  /// Log probabilities up to an offset, ordered by cell. With `Smoothing::kMrf`, log likelihoods.
  std::vector<float> margins;
};

/// A frame's terrain features, for training and testing.
struct TerrainSamples {
  SensorSamples lidar;
  SensorSamples image;
  std::vector<int> point_to_cell;         ///< Cell index of each point; -1 outside the grid.
  std::vector<std::uint32_t> colours;     ///< Per cell: 0x01BBGGRR, or 0 if no camera observed it.
  std::vector<float> ground_z_m;          ///< At each cell's centre, in the level frame. Empty without a scan.
  std::vector<std::uint8_t> is_eligible;  ///< Per cell: 1 if it is eligible for classification. Empty without a scan.
};

}  // namespace tussock
