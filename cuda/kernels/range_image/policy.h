#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/range_image/stage.h"

namespace tussock {

template <Processor kProcessor>
struct KernelPolicy<RangeImageStage, kProcessor> {
  static constexpr int kChunkThreadCount = 256;  ///< Per chunk of points.
  static constexpr int kRowThreadCount = 256;    ///< Per row of the image.
  /// Whether every point claims its pixel by compare-and-exchange, so that no collision is left to resolve.
  static constexpr bool kClaimsPixelsAtomically = kProcessor == Processor::kGpu;
};

}  // namespace tussock
