#pragma once

#include <cstdint>
#include <vector>

namespace tussock {

/// An integer graph network over the cells of a scan. docs/algorithms/obstacles.md defines its layers and their sizes.
struct CellNetwork {
  /// A fully connected layer in fixed point.
  struct Layer {
    std::vector<std::int16_t> weights;  ///< Ordered by output, then input.
    std::vector<std::int32_t> biases;   ///< One per output.
  };

  std::vector<Layer> layers;  ///< From the input to the output.

  /// Returns whether the network has no layers. Such a network is unused.
  bool empty() const { return layers.empty(); }
};

}  // namespace tussock
