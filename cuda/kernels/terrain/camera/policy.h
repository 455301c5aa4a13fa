#pragma once

#include "kernels/common/forest.h"
#include "kernels/common/kernel_policy.h"
#include "kernels/terrain/camera/features.h"
#include "kernels/terrain/camera/stage.h"

namespace tussock {

/// The values that both kinds of processor share.
struct CameraPolicyBase {
  static constexpr int kImageThreadCount = 256;     ///< Per image, per tile of pixels, and per group of patches.
  static constexpr int kOccluderSegmentSize = 256;  ///< Pixels of the range image that one block rasterizes.
  static constexpr int kClearedBinCount = 4096;     ///< Depth bins that one block clears.
  static constexpr int kProjectedCellCount = 128;   ///< Cells that one block projects; a multiple of `kQuadCellCount`.
  static constexpr int kProjectionThreadCount = 128;
  static constexpr int kSampleTileThreadCount = 256;  ///< Per tile of samples.
};

template <>
struct KernelPolicy<CameraStage, Processor::kCpu> : CameraPolicyBase {
  /// A task pools all channels of a sample, so that it looks up the sample's neighbours only once.
  static constexpr int kChannelsPerPoolingTask = kTextureChannelCount;
};

template <>
struct KernelPolicy<CameraStage, Processor::kGpu> : CameraPolicyBase {
  /// The channels of a tile of samples are divided into one task per thread.
  static constexpr int kChannelsPerPoolingTask = kTileSampleCount * kTextureChannelCount / kSampleTileThreadCount;
};

}  // namespace tussock
