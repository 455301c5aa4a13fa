#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/obstacles/learned/stage.h"

namespace tussock {

template <Processor kProcessor>
struct KernelPolicy<LearnedStage, kProcessor> {
  static constexpr int kSummaryThreadCount = 32;                  ///< Per cell.
  static constexpr int kForestThreadCount = 256;                  ///< Per tile of samples.
  static constexpr int kSmoothingThreadCount = kTileSampleCount;  ///< Per tile of cells.
  static constexpr int kSegmentColumnCount = 512;                 ///< The pixels of a row that one block labels.
  static constexpr int kSegmentThreadCount = 256;
};

}  // namespace tussock
