#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/obstacles/shape/stage.h"

namespace tussock {

template <Processor kProcessor>
struct KernelPolicy<ShapeStage, kProcessor> {
  static constexpr int kTilePointCount = 1024;  ///< The points whose moments one block accumulates.
  static constexpr int kTileThreadCount = 256;
  static constexpr int kFeatureThreadCount = kTileSampleCount;  ///< Per tile of cells.
};

}  // namespace tussock
