// The network stage: evaluates `ObstacleModel::network` on the cells. layout.h describes the network.
//
// Two adjacent 16-bit channels share a word, so that one instruction multiplies both.
#pragma once

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/obstacles/cells/view.h"
#include "kernels/obstacles/network/layout.h"
#include "kernels/obstacles/network/view.h"
#include "kernels/obstacles/shape/view.h"

namespace tussock {

struct CellNetwork;

inline constexpr int kChannelWordCount = kChannelCount / 2;

struct LayerView {
  // The even outputs precede the odd ones, which are the upper halves of the same words.
  const int* weights;  ///< Ordered by input word, then output.
  const int* biases;
};

struct NetworkParams {
  LayerView layers[kNetworkLayerCount];
};

struct NetworkBuffers {
  int* channels[2];  ///< `kChannelWordCount` per seed. The graph layers alternate between the two.

  // As in `NetworkView`.
  float* log_odds[kNetworkOutputCount];
  int* solid_votes;
};

struct NetworkStage {
  NetworkParams params;
  NetworkBuffers buffers;
};

struct NetworkArgs {
  CellView cells;
  SampleBuffers cell_samples;  ///< The `CellFeature` values, and the cell forest's outputs.
  ShapeView shape;

  NetworkParams params;
  NetworkBuffers buffers;
};

/// `network` must be valid and have layers.
NetworkStage create_network_stage(const CellNetwork& network, int max_seed_count, MemoryResource& memory);

inline NetworkView make_view(const NetworkStage& stage) {
  return {{stage.buffers.log_odds[0], stage.buffers.log_odds[1]}, stage.buffers.solid_votes};
}

void run_cell_network(CpuExecutor& executor, const NetworkArgs& args);
void run_cell_network(CudaExecutor& executor, const NetworkArgs& args);

}  // namespace tussock
