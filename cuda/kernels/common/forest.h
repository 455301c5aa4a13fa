// Decision forests and their samples, in the layout that the kernels read.
#pragma once

#include <cstdint>

#include "kernels/common/platform.h"

namespace tussock {

/// Samples are stored in tiles. Within a tile, the values of one feature are adjacent, so a split reads them in one
/// load.
inline constexpr int kTileSampleCount = 64;

TUSSOCK_HOST_DEVICE constexpr int get_tile_count(int sample_count) {
  return divide_round_up(sample_count, kTileSampleCount);
}

/// A `Forest` in a back end's memory.
struct ForestView {
  int depth;
  int output_count;
  int trees_per_output;
  float leaf_step;    ///< The margin that one unit of a leaf adds.
  const float* bias;  ///< Per output.

  // `1 << depth` entries per tree. The root is node 1, and node n has the children 2n and 2n + 1.
  const std::uint16_t* feature_offsets;  ///< The offset of the node's feature within a tile.
  const std::uint8_t* thresholds;
  const std::uint8_t* leaves;
};

struct SampleBuffers {
  int capacity;  ///< A multiple of `kTileSampleCount`.
  int feature_count;
  std::uint8_t* values;  ///< Tile by tile; see `get_sample_features`.
  float* margins;        ///< Output by output, `capacity` each.
};

}  // namespace tussock
