// Local ternary patterns (Tan and Triggs, 2010): the codes of the pixels, and their histograms over the patches.
#if defined(TUSSOCK_TERRAIN_CAMERA_LOCAL_TERNARY_PATTERNS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_LOCAL_TERNARY_PATTERNS_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_LOCAL_TERNARY_PATTERNS_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_LOCAL_TERNARY_PATTERNS_INL_H
#endif

#include <cstddef>
#include <cstdint>

#include "kernels/common/forest-inl.h"
#include "kernels/terrain/camera/features.h"
#include "kernels/terrain/camera/image_tiles-inl.h"
#include "kernels/terrain/camera/patch-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

/// A pixel's two codes have a bit per neighbour, clockwise from the top left. It is set if that neighbour is brighter,
/// or darker, by at least the threshold.
struct ComputeLtpCodesKernel : ImageTileKernelBase {
  static constexpr int kGreyRowCount = kImageTileRowCount + 2;
  static constexpr int kGreyStride = kImageTileColumnCount + 2;
  struct Shared {
    std::uint8_t greys[kGreyRowCount * kGreyStride];
  };

  static TUSSOCK_DEVICE_INLINE void run(const CameraArgs& args, const Block& block, Shared& shared, int tile_index) {
    if (args.buffers.tile_requests[tile_index] == 0) return;
    const ImageTile tile = locate_tile(args.params, tile_index);
    const CameraLayout& layout = args.params.layouts[tile.camera];
    read_tile_greys<1>(args.cameras->images[tile.camera], tile, block, shared.greys);
    block.sync();
    if (block.thread_index() == 0) args.buffers.tile_requests[tile_index] = 0;

    const int tolerance = max(args.params.features.ltp_threshold - 1, 0);
    const int stride = layout.code_stride;
    std::uint8_t* brighter_codes = layout.brighter_codes + tile.top * stride + tile.left;
    std::uint8_t* darker_codes = layout.darker_codes + tile.top * stride + tile.left;
    for (int i = block.thread_index() * kByteLaneCount; i < kImageTileRowCount * kImageTileColumnCount;
         i += block.kThreadCount * kByteLaneCount) {
      const int y = i / kImageTileColumnCount;
      const int x = i % kImageTileColumnCount;
      encode_pixels(shared.greys + (y + 1) * kGreyStride + x + 1, tolerance, brighter_codes + y * stride + x,
                    darker_codes + y * stride + x);
    }
  }

  static TUSSOCK_DEVICE_INLINE void encode_pixels(const std::uint8_t* greys, int tolerance,
                                                  std::uint8_t* brighter_codes, std::uint8_t* darker_codes) {
    const Bytes upper_bound = add_saturated(load_bytes(greys), tolerance);
    const Bytes lower_bound = subtract_saturated(load_bytes(greys), tolerance);
    Bytes brighter{std::uint8_t{0}};
    Bytes darker{std::uint8_t{0}};
    const auto compare_neighbor = [&](int dx, int dy, int bit) {
      const Bytes neighbor = load_bytes(greys + dy * kGreyStride + dx);
      brighter = brighter | bit_if_above(neighbor, upper_bound, bit);
      darker = darker | bit_if_above(lower_bound, neighbor, bit);
    };
    compare_neighbor(-1, -1, 1);
    compare_neighbor(0, -1, 2);
    compare_neighbor(1, -1, 4);
    compare_neighbor(1, 0, 8);
    compare_neighbor(1, 1, 16);
    compare_neighbor(0, 1, 32);
    compare_neighbor(-1, 1, 64);
    compare_neighbor(-1, 0, 128);
    store_bytes(brighter_codes, brighter);
    store_bytes(darker_codes, darker);
  }
};

/// A feature is 255 times the square root of its code's frequency in the patch, which resolves rare codes in a byte.
/// An item is `kSampleCount` samples. Their counts are interleaved as the forest reads them, which avoids a transpose.
struct BuildLtpHistogramsKernel {
  static constexpr int kThreadCount = Policy::kImageThreadCount;
  static constexpr int kSampleCount = kMaxLaneCount;
  struct Shared {
    int counts[kLtpBinCount * kSampleCount];
    float scales[kSampleCount];
  };

  static int get_capacity(const CameraArgs& args) { return args.buffers.samples.capacity / kSampleCount; }
  static TUSSOCK_DEVICE_INLINE int get_count(const CameraArgs& args) {
    return divide_round_up(args.counters->sample_count, kSampleCount);
  }

  static TUSSOCK_DEVICE_INLINE void run(const CameraArgs& args, const Block& block, Shared& shared, int item) {
    for (int i = block.first_lane(); i < kLtpBinCount * kSampleCount; i += block.kLaneStride)
      store(shared.counts + i, Ints(0));
    block.sync();
    const int first_sample = item * kSampleCount;
    const int last_sample = args.counters->sample_count - 1;
    const int threads_per_sample = max(block.kThreadCount / kSampleCount, 1);
    for (int task = block.thread_index(); task < threads_per_sample * kSampleCount; task += block.kThreadCount) {
      const ImagePatch patch = args.buffers.sample_patches[min(first_sample + task % kSampleCount, last_sample)];
      const int pixel_count = count_codes(args.params, patch, block, task / kSampleCount, threads_per_sample,
                                          shared.counts + task % kSampleCount);
      if (task < kSampleCount) shared.scales[task] = 255.0F * 255.0F / to_float(pixel_count);
    }
    block.sync();
    std::uint8_t* features = get_sample_features(args.buffers.samples, first_sample);
    for (int i = block.first_lane(); i < kLtpBinCount * kSampleCount; i += block.kLaneStride) {
      const Floats root = sqrt(to_float(load(shared.counts + i)) * load(shared.scales + i % kSampleCount));
      store(features + i / kSampleCount * kTileSampleCount + i % kSampleCount, to_int(root + 0.5F));
    }
  }

  /// Counts this thread's part of the patch's sampled columns. Returns the number of pixels that all
  /// `thread_count` threads count together.
  static TUSSOCK_DEVICE_INLINE int count_codes(const CameraParams& params, const ImagePatch& patch, const Block& block,
                                               int thread_rank, int thread_count, int* counts) {
    const CameraLayout& layout = params.layouts[patch.camera];
    const int step = compute_sampling_step(patch, params.patches.max_pixels);
    for (int row = 0; row < patch.row_count; row += step) {
      const int start = (patch.top + row) * layout.code_stride + get_row_start(patch, row);
      const std::uint8_t* brighter_codes = layout.brighter_codes + start;
      const std::uint8_t* darker_codes = layout.darker_codes + start;
      for (int column = thread_rank * step; column < patch.column_count; column += thread_count * step) {
        block.atomic_add(counts[std::size_t{brighter_codes[column]} * kSampleCount], 1);
        block.atomic_add(counts[(std::size_t{darker_codes[column]} + kLtpCodeCount) * kSampleCount], 1);
      }
    }
    return ((patch.row_count - 1) / step + 1) * ((patch.column_count - 1) / step + 1);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
