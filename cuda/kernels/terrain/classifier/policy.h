#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/terrain/classifier/stage.h"

namespace tussock {

template <Processor kProcessor>
struct KernelPolicy<TerrainClassifierStage, kProcessor> {
  static constexpr int kTileThreadCount = 256;  ///< Per tile of samples.
};

}  // namespace tussock
