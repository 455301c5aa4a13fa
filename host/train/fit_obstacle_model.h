#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "train/cell_graph.h"
#include "train/obstacle_options.h"
#include "train/train_network.h"
#include "tussock/config.h"
#include "tussock/obstacle_model.h"

namespace tussock::train {

inline constexpr int kObstacleFitStepCount = kNetworkProgressStepCount + 2;

/// Runs the pipeline on `scan`, with the features of `feature_set`.
CellGraph extract_cell_graph(const TrainingScan& scan, const Config& config, ObstacleFeatureSet feature_set);

/// Generates a scan on demand, so that only one is in memory at a time.
using ScanGenerator = std::function<TrainingScan()>;

/// Trains the network on `graphs`, and then the pixel forest on `fresh_scans`. Those must not
/// be the scans of `graphs`, since they need the errors that the network makes on new input.
///
/// Calls `report_step` `kObstacleFitStepCount` times. The result is a deterministic function of the arguments.
/// Throws `Error` unless the scans contain both foliage and solid objects.
ObstacleModel fit_obstacle_model(std::span<const CellGraph* const> graphs, std::span<const ScanGenerator> fresh_scans,
                                 const Config& config, const ObstacleOptions& options,
                                 const std::function<void()>& report_step);

}  // namespace tussock::train
