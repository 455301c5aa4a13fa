// The integer arithmetic of `CellNetwork`. It shares no constant with the kernels, because model files depend on them.
#pragma once

#include <Eigen/Core>

#include "tussock/cell_network.h"
#include "tussock/obstacle_samples.h"

namespace tussock::reference {

/// Returns the log odds, with a row per `ObstacleModel::CellOutput` and a column per cell.
Eigen::MatrixXf evaluate_network(const CellNetwork& network, const ObstacleSamples& samples);

}  // namespace tussock::reference
