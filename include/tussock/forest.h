#pragma once

#include <cstdint>
#include <vector>

namespace tussock {

/// An ensemble of complete binary trees over byte features. Each output is `bias + leaf_step * (sum of its leaves)`.
struct Forest {
  static constexpr int kMinDepth = 4;
  static constexpr int kMaxDepth = 6;
  static constexpr int kMaxFeatureCount = 1024;
  static constexpr int kMaxTreesPerOutput = 4096;

  /// A sample goes to the right child if its feature exceeds the threshold. A threshold of 255 pads a shallower tree.
  struct Split {
    std::uint16_t feature = 0;
    std::uint8_t threshold = 255;
  };

  int features = 0;  ///< Feature count of a sample.
  int depth = kMinDepth;
  int trees_per_output = 0;
  float leaf_step = 0;
  std::vector<float> bias;           ///< One per output. A forest without outputs is unused.
  std::vector<Split> splits;         ///< Ordered by output, then tree, then level, then left to right.
  std::vector<std::uint8_t> leaves;  ///< Ordered by output, then tree, then left to right.

  int outputs() const { return static_cast<int>(bias.size()); }
  int leaves_per_tree() const { return 1 << depth; }
};

}  // namespace tussock
