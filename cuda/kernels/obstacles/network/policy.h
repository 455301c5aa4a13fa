#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/obstacles/network/stage.h"

namespace tussock {

template <Processor kProcessor>
struct KernelPolicy<NetworkStage, kProcessor> {
  static constexpr int kThreadCount = 256;  ///< Per tile of cells.
  /// The cells that a thread multiplies with each weight that it loads. Each takes two accumulators.
  static constexpr int kCellsPerThread = 4;
};

}  // namespace tussock
