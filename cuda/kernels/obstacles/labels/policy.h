#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/obstacles/labels/stage.h"

namespace tussock {

/// The stage has no state, so its arguments identify it.
template <Processor kProcessor>
struct KernelPolicy<LabelArgs, kProcessor> {
  static constexpr int kTilePointCount = 1024;
  static constexpr int kTileThreadCount = 256;
};

}  // namespace tussock
