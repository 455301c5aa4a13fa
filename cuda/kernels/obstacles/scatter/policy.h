#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/obstacles/scatter/stage.h"

namespace tussock {

template <Processor kProcessor>
struct KernelPolicy<ScatterStage, kProcessor> {
  static constexpr int kCellThreadCount = 32;
};

}  // namespace tussock
