// Trains the cell network by stochastic gradient descent.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "train/cell_graph.h"
#include "train/float_network.h"

namespace tussock::train {

struct TrainedNetwork {
  FloatNetwork network;
  FeatureScaling scaling;
};

inline constexpr int kCellsPerStep = 2560;
inline constexpr int kNetworkProgressStepCount = 20;

/// A feature that is constant gets zero weights. Calls `report_step` `kNetworkProgressStepCount` times.
/// The result is a deterministic function of the arguments. Throws `Error` unless `graphs` have foliage and solid
/// cells.
TrainedNetwork train_network(std::span<const CellGraph* const> graphs, int step_count, std::uint32_t seed,
                             const std::function<void()>& report_step);

}  // namespace tussock::train
