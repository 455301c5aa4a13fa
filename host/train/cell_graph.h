// The cells of one scan as a training example for the network.
#pragma once

#include <cstdint>
#include <vector>

#include "train/training_scan.h"
#include "tussock/obstacle_samples.h"

namespace tussock::train {

/// The numbers of labelled pixels in a cell's voxel.
struct CellTruth {
  float foliage = 0;
  float bulky = 0;     ///< Solid, and none of the following.
  float obscured = 0;  ///< Fences, and simulated rocks: they are often inside vegetation.
  float curved = 0;
  float person = 0;

  float get_total() const { return foliage + bulky + obscured + curved + person; }
};

/// The cells are sorted by azimuth, so a range of them is a sector.
struct CellGraph {
  std::vector<std::uint8_t> features;  ///< `kNetworkInputCount` per cell.
  std::vector<CellTruth> truths;
  /// Group g of cell c has the `neighbors` from `group_offsets[c * NeighborGroup::kCount + g]` to the next offset.
  std::vector<int> group_offsets;
  std::vector<int> neighbors;

  bool foliage_includes_trunks = false;  ///< As in `TrainingScan`.
  double sampling_weight = 1;            ///< Proportional to how often training draws this graph.

  int size() const { return static_cast<int>(truths.size()); }
};

/// `samples` must be those of `scan`, under a model with a network.
CellGraph make_cell_graph(const TrainingScan& scan, const ObstacleSamples& samples);

}  // namespace tussock::train
