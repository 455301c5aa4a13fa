#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/terrain/crf/stage.h"

namespace tussock {

template <Processor kProcessor>
struct KernelPolicy<CrfStage, kProcessor> {
  static constexpr int kWindowThreadCount = 512;  ///< More would leave each thread too few registers.
};

}  // namespace tussock
