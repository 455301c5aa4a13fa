#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/obstacles/hough/stage.h"

namespace tussock {

template <Processor kProcessor>
struct KernelPolicy<HoughStage, kProcessor> {
  static constexpr int kCellThreadCount = 32;
  /// The number of voters whose votes are listed before they are cast; a multiple of `kCellThreadCount`.
  static constexpr int kVoterBatchSize = 32;
};

}  // namespace tussock
