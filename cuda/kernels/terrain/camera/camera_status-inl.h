// Determines the `CameraStatus` of each camera.
#if defined(TUSSOCK_TERRAIN_CAMERA_CAMERA_STATUS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_CAMERA_STATUS_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_CAMERA_STATUS_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_CAMERA_STATUS_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/terrain/camera/common-inl.h"
#include "kernels/terrain/camera/pixel_reader-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

/// An item is a camera. One without an image keeps the zero status. One that is not blind has the status
/// `kNoGroundInView` until `FinalizeCamerasKernel` runs.
struct CheckImagesKernel {
  static constexpr int kThreadCount = Policy::kImageThreadCount;
  static constexpr int kProbeCount = 1024;
  struct Shared {
    int greys[kProbeCount];
  };

  static TUSSOCK_HOST_DEVICE int get_capacity(const CameraArgs& args) { return args.params.camera_count; }

  static TUSSOCK_DEVICE_INLINE void run(const CameraArgs& args, const Block& block, Shared& shared, int camera) {
    const ImageView& image = args.cameras->images[camera];
    if (image.data == nullptr) return;
    const bool is_blind = measure_contrast(image, block, shared) < args.params.patches.blind_below_contrast;
    if (block.thread_index() == 0)
      args.counters->statuses[camera] = is_blind ? CameraStatus::kBlind : CameraStatus::kNoGroundInView;
  }

  /// Collective: returns the range of grey levels from the 2nd to the 98th percentile, so that hot pixels or a time
  /// stamp do not count as contrast.
  static TUSSOCK_DEVICE_INLINE int measure_contrast(const ImageView& image, const Block& block, Shared& shared) {
    constexpr int kGoldenRatio = 40503;  // Its fraction, in 65536ths. Unlike a lattice, it aliases with no pattern.
    constexpr int kOutlierCount = kProbeCount / 50;
    const PixelReader reader(image);
    for (int i = block.thread_index(); i < kProbeCount; i += block.kThreadCount) {
      const int x = (i * kGoldenRatio & 0xFFFF) * image.width >> 16;
      shared.greys[i] = to_grey(reader.read_color(x, i * image.height / kProbeCount));
    }
    block.sync();
    const int darkest = find_grey_at_rank(block, shared, kOutlierCount);
    return find_grey_at_rank(block, shared, kProbeCount - 1 - kOutlierCount) - darkest;
  }

  /// Collective.
  static TUSSOCK_DEVICE_INLINE int find_grey_at_rank(const Block& block, const Shared& shared, int rank) {
    int grey = 0;
    for (int bit = 128; bit > 0; bit /= 2) {
      Ints darker_counts = 0;
      for (int i = block.first_lane(); i < kProbeCount; i += block.kLaneStride) {
        darker_counts = darker_counts + bit_if(load(shared.greys + i) < grey + bit, 1);
      }
      if (block.reduce_sum(darker_counts) <= rank) grey += bit;
    }
    return grey;
  }
};

/// Writes the final statuses, and clears the depth buffers for the next frame. An item is a range of depth bins.
struct FinalizeCamerasKernel {
  static constexpr int kThreadCount = Policy::kImageThreadCount;
  static constexpr int kBinCount = Policy::kClearedBinCount;
  struct Shared {};

  static TUSSOCK_HOST_DEVICE int get_capacity(const CameraArgs& args) { return args.params.bin_count / kBinCount + 1; }

  static TUSSOCK_DEVICE_INLINE void run(const CameraArgs& args, const Block& block, Shared& /*shared*/, int item) {
    const CameraBuffers& buffers = args.buffers;
    const int end = min((item + 1) * kBinCount, args.params.bin_count);
    for (int bin = item * kBinCount + block.first_lane(); bin < end; bin += block.kLaneStride)
      store(buffers.depth_keys + bin, Ints(0));
    if (item != 0) return;
    for (int camera = block.thread_index(); camera < args.params.camera_count; camera += block.kThreadCount) {
      if (buffers.ground_in_view[camera] != 0) args.counters->statuses[camera] = CameraStatus::kOk;
      buffers.ground_in_view[camera] = 0;
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
