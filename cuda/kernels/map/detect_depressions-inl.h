// Finds the ground pixels that may lie in a ditch, with a `ColumnProfile` for each column.
#if defined(TUSSOCK_MAP_DETECT_DEPRESSIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_DETECT_DEPRESSIONS_INL_H
#undef TUSSOCK_MAP_DETECT_DEPRESSIONS_INL_H
#else
#define TUSSOCK_MAP_DETECT_DEPRESSIONS_INL_H
#endif

#include <cstdint>

#include "kernels/map/column_profile-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// Writes `pixel_ground_kinds`. An item is a range of image columns.
struct DetectDepressionsKernel {
  static constexpr int kThreadCount = Policy::kThreadCount;
  static constexpr int kColumnCount = Policy::kDepressionColumnCount;
  static constexpr int kRowBatchSize = Policy::kDepressionRowBatchSize;

  struct Shared {
    ColumnProfile profiles[kColumnCount / kLaneCount];
  };

  static TUSSOCK_HOST_DEVICE int get_capacity(const MapArgs& args) {
    return divide_round_up(args.image.shape.column_count, kColumnCount);
  }

  static TUSSOCK_DEVICE_INLINE void run(const MapArgs& args, const Block& block, Shared& shared, int item) {
    const ImageShape& shape = args.image.shape;
    const int column_count = min(kColumnCount, shape.column_count - item * kColumnCount);
    const int outward_stride = get_upward_stride(args.image);
    const int innermost_pixel =
        get_pixel(shape, outward_stride < 0 ? shape.row_count - 1 : 0, item * kColumnCount).index;
    for (int column = block.first_lane(); column < column_count; column += block.kLaneStride)
      shared.profiles[column / kLaneCount].reset(args);
    for (int row = 0; row < shape.row_count; row += kRowBatchSize) {
      ColumnProfile* profile = shared.profiles + block.thread_index();
      for (int column = block.first_lane(); column < column_count;
           column += block.kLaneStride, profile += block.kThreadCount) {
        classify_row_batch(args, *profile, innermost_pixel + row * outward_stride + column, outward_stride,
                           shape.row_count - row);
      }
    }
  }

  static TUSSOCK_DEVICE_INLINE void classify_row_batch(const MapArgs& args, ColumnProfile& profile, int first_pixel,
                                                       int outward_stride, int remaining_row_count) {
    ProfilePixel batch[kRowBatchSize];
    TUSSOCK_UNROLL
    for (int i = 0; i < kRowBatchSize; ++i) {
      const int pixel = first_pixel + i * outward_stride;
      batch[i] = {load(args.ground.is_ground + pixel), load_points(args.image, pixel),
                  load(args.ground.height + pixel)};
    }
    prefetch(args.ground.is_ground + first_pixel + outward_stride);
    prefetch_points(args, first_pixel + outward_stride);
    TUSSOCK_UNROLL
    for (int i = 0; i < kRowBatchSize; ++i) {
      if (i >= remaining_row_count) break;
      const int pixel = first_pixel + i * outward_stride;
      const ProfileClass result = profile.add_pixel(args, batch[i]);
      store(args.buffers.pixel_ground_kinds + pixel, result.kind);
      if (any(result.follows_edge)) {
        std::uint8_t* kinds = args.buffers.pixel_ground_kinds + pixel - outward_stride;
        store(kinds, select(result.follows_edge, Ints(int{kDepression}), load(kinds)));
      }
      accept_previous_rows(args, pixel, outward_stride, result.accepted_row_count);
    }
  }

  /// A column may also run along a ditch, so these pixels get a kind that does not replace an earlier observation.
  static TUSSOCK_DEVICE_INLINE void accept_previous_rows(const MapArgs& args, int pixel, int outward_stride,
                                                         Ints row_count) {
    for (int row = 1; any(row_count >= row); ++row) {
      const int previous = pixel - row * outward_stride;
      std::uint8_t* kinds = args.buffers.pixel_ground_kinds + previous;
      const Mask is_accepted = row_count >= row && load(args.ground.is_ground + previous) > 0;
      store(kinds, select(is_accepted, Ints(int{kInterpolated}), load(kinds)));
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
