#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/map/stage.h"

namespace tussock {

/// A GPU needs many small tiles, with about one element per thread.
template <>
struct KernelPolicy<MapStage, Processor::kGpu> {
  static constexpr int kThreadCount = 256;
  static constexpr int kClearTileSize = 1024;         ///< In cells.
  static constexpr int kDepressionColumnCount = 256;  ///< Image columns per block.
  /// A thread loads this many rows before it processes them, so that it waits for memory once. The last batch may
  /// extend into the halo.
  static constexpr int kDepressionRowBatchSize = kHaloRowCount;
  static constexpr int kGroundSegmentSize = 256;     ///< In pixels.
  static constexpr int kNonGroundSegmentSize = 256;  ///< In pixels.
  static constexpr int kOccludedTileSize = 256;      ///< In points.
  static constexpr int kUpdateTileRowBits = 3;       ///< log2 of a tile's height in cells.
  static constexpr int kUpdateTileColumnBits = 5;    ///< log2 of a tile's width in cells.
};

/// A CPU streams through a few long tiles. The members are those of the GPU's policy.
template <>
struct KernelPolicy<MapStage, Processor::kCpu> {
  static constexpr int kThreadCount = 256;  ///< Unused: one thread runs a block.
  static constexpr int kClearTileSize = 8192;
  static constexpr int kDepressionColumnCount = 256;
  static constexpr int kDepressionRowBatchSize = 1;
  /// Not a power of two, since the kernel's arrays would then compete for the same cache sets.
  static constexpr int kGroundSegmentSize = 1000;
  static constexpr int kNonGroundSegmentSize = 1024;
  static constexpr int kOccludedTileSize = 2048;
  static constexpr int kUpdateTileRowBits = 3;
  static constexpr int kUpdateTileColumnBits = 9;
};

}  // namespace tussock
