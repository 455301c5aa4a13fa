#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/obstacles/cells/stage.h"

namespace tussock {

template <Processor kProcessor>
struct KernelPolicy<CellStage, kProcessor> {
  static constexpr int kSegmentColumnCount = 256;  ///< The pixels of a row that one block selects seeds among.
  static constexpr int kSegmentThreadCount = 256;
  /// The pixels on each side that a pixel compares its key with, to avoid atomics. At most `kMaxLaneCount`.
  static constexpr int kCompetitorRadius = 3;
  static constexpr int kTilePointCount = 1024;  ///< The points that one block selects occluded seeds among.
  static constexpr int kTileThreadCount = 256;
  static constexpr int kSeedTileSize = 64;  ///< The seeds that one block writes, with one thread each.
};

}  // namespace tussock
