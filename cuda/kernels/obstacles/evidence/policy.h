#pragma once

#include "kernels/common/kernel_policy.h"
#include "kernels/obstacles/evidence/stage.h"

namespace tussock {

template <Processor kProcessor>
struct KernelPolicy<EvidenceStage, kProcessor> {
  static constexpr int kVoxelThreadCount = 32;  ///< One warp covers the 27 voxels of a neighbourhood.
};

}  // namespace tussock
