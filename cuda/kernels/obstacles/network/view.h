// The output of the network stage, as the learned classifier reads it.
#pragma once

namespace tussock {

/// The sum of the outputs of the cell forest and the network. It is zeroed if the model has no network.
struct NetworkView {
  const float* log_odds[2];  ///< Per `ObstacleModel::CellOutput`, per seed.
  const int* solid_votes;    ///< Indexed by lattice entry. Element 0 stays zero.
};

}  // namespace tussock
