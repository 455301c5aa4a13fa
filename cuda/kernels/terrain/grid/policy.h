#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/terrain/grid/stage.h"

namespace tussock {

template <Processor kProcessor>
struct KernelPolicy<TerrainGridStage, kProcessor> {
  static constexpr int kPointTileSize = 512;  ///< Points that one block sorts into cells.
  static constexpr int kPointTileThreadCount = 256;
  static constexpr int kBandThreadCount = 512;        ///< Per band of cells.
  static constexpr int kFrameThreadCount = 256;       ///< Of the kernels that run in a single block.
  static constexpr int kStripThreadCount = 256;       ///< Per band or group of strips, in the context features.
  static constexpr int kSampleTileThreadCount = 256;  ///< Per tile of samples.
};

}  // namespace tussock
