#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/ground/stage.h"

namespace tussock {

/// The kernels that grow and smooth the surface take their block sizes from `kGroundSectorCount`.
template <Processor kProcessor>
struct KernelPolicy<GroundStage, kProcessor> {
  static constexpr int kSamplingThreadCount = 256;
  static constexpr int kSamplesPerBlock = 512;
  static constexpr int kLabelingSegmentSize = 256;  ///< Pixels per block, and also its thread count.
  /// Filling gaps reads this many rings before it writes them, so that a GPU waits for memory only once.
  static constexpr int kGapFillBatchSize = 8;
  /// Whether filling gaps branches around observed nodes. Division is slow on a GPU; a CPU would mispredict the branch.
  static constexpr bool kSkipsObservedNodes = kProcessor == Processor::kGpu;
};

}  // namespace tussock
