// Selects the point of each pixel: the nearest, and among equally near ones the first.
//
// An atomic minimum per point would take a CPU longer than the rest of the stage. So there all points are first
// scattered with relaxed stores, and only those that a farther point overwrote then use compare-and-exchange.
#if defined(TUSSOCK_RANGE_IMAGE_SCATTER_POINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_RANGE_IMAGE_SCATTER_POINTS_INL_H
#undef TUSSOCK_RANGE_IMAGE_SCATTER_POINTS_INL_H
#else
#define TUSSOCK_RANGE_IMAGE_SCATTER_POINTS_INL_H
#endif

#include "kernels/range_image/chunks-inl.h"
#include "kernels/range_image/sweep_rows-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::range_image {

/// Redirects no-returns to unused pixels above the image, which avoids a branch. Different chunks use different ones.
TUSSOCK_DEVICE_INLINE Ints redirect_no_returns(Ints pixel, int first_point) {
  constexpr int kUnusedPixelCount = kHaloRowCount * 4 * kHaloColumnCount;  // The narrowest image has this many.
  const int unused_pixel = (first_point >> kChunkBits << 4 | (first_point & 15)) & (kUnusedPixelCount - 1);
  return select(pixel > 0, pixel, Ints(unused_pixel));
}

template <class Ranges, class Indices>
TUSSOCK_DEVICE_INLINE auto has_priority(Ranges range, Indices point, Ranges other_range, Indices other_point) {
  return range < other_range || (range == other_range && point < other_point);
}

/// Stores `point` in `pixel`, unless the pixel's point has priority. `stored` is a guess of the latter.
TUSSOCK_DEVICE_INLINE void claim_pixel(const RangeImageBuffers& buffers, int pixel, int point, int stored) {
  const float* ranges = buffers.point_ranges;
  while (stored == kNoPoint || has_priority(ranges[point], point, ranges[stored], stored)) {
    const int previous = atomic_compare_exchange(buffers.pixel_to_point[pixel], stored, point);
    if (previous == stored) return;
    stored = previous;
  }
}

/// Computes each point's pixel, and stores one of its points in each pixel.
struct ScatterPointsKernel : ChunkKernelBase {
  using Shared = SweepPosition;
  /// Nearer returns never count as unmatched: motion correction moves those from the robot's body far off their beams.
  static constexpr float kMinDistantRangeM = 3.0F;

  static TUSSOCK_DEVICE_INLINE void run(const RangeImageArgs& args, const Block& block, Shared& position, int chunk) {
    if (args.params.row_source == RowSource::kSweepOrder) {
      find_sweep_position(args, block, chunk, position);
      const SweepRows rows(args, chunk, position);
      compute_pixels(args, block, chunk, [&](int offset, Ints /*azimuth_and_row*/) { return rows.get_rows(offset); });
    } else {
      compute_pixels(args, block, chunk,
                     [](int /*offset*/, Ints azimuth_and_row) { return azimuth_and_row & ((1 << kRowBits) - 1); });
    }
    block.sync();
    if constexpr (Policy::kClaimsPixelsAtomically) {
      claim_pixels(args, block, chunk);
    } else {
      scatter_points(args, block, chunk);
    }
  }

  template <class GetFlaggedRow>
  static TUSSOCK_DEVICE_INLINE void compute_pixels(const RangeImageArgs& args, const Block& block, int chunk,
                                                   const GetFlaggedRow& get_flagged_row) {
    const ImageShape shape = args.params.shape;
    const float* shifts = args.params.column_shifts;
    const float columns_per_step = to_float(shape.column_count) / kAzimuthStepCount;
    const int start = chunk * kChunkPointCount;
    const float* ranges = args.buffers.point_ranges + start;
    int* pixels = args.buffers.point_to_pixel + start;
    const int size = get_padded_chunk_size(args, chunk);
    Ints distant_counts = 0;
    Ints unmatched_counts = 0;
    for (int offset = block.first_lane(); offset < size; offset += block.kLaneStride) {
      const Floats range = load(ranges + offset);
      const Ints azimuth_and_row = load(pixels + offset);
      const Ints flagged_row = get_flagged_row(offset, azimuth_and_row);
      const Ints row = flagged_row & (kUnmatchedRowFlag - 1);
      const Ints is_distant = select(range > float{kMinDistantRangeM}, Ints(1), Ints(0));
      distant_counts = distant_counts + is_distant;
      unmatched_counts = unmatched_counts + select(flagged_row > row, is_distant, Ints(0));

      const Floats exact_column = to_float(azimuth_and_row >> kRowBits) * columns_per_step;
      const Ints unwrapped_column = to_int(shifts == nullptr ? exact_column : exact_column + gather(shifts, row));
      const Ints column = select(unwrapped_column < shape.column_count, unwrapped_column, Ints(0));
      store(pixels + offset, select(abs(range) > 0.0F, shape.origin + row * shape.stride + column, Ints(0)));
    }
    const int unmatched_count = block.reduce_sum(unmatched_counts);
    if (block.thread_index() == 0 && unmatched_count > 0) atomic_add(args.counters->unmatched_count, unmatched_count);
    const int distant_count = block.reduce_sum(distant_counts);
    if (block.thread_index() == 0) atomic_add(args.counters->distant_count, distant_count);
  }

  static TUSSOCK_DEVICE_INLINE void claim_pixels(const RangeImageArgs& args, const Block& block, int chunk) {
    const int start = chunk * kChunkPointCount;
    const int end = start + get_padded_chunk_size(args, chunk);
    for (int point = start + block.thread_index(); point < end; point += block.kThreadCount) {
      if (const int pixel = args.buffers.point_to_pixel[point]; pixel > 0)
        claim_pixel(args.buffers, pixel, point, kNoPoint);
    }
  }

  /// Colliding points are usually consecutive, so a point stores the index of its predecessor if that one is nearer.
  static TUSSOCK_DEVICE_INLINE void scatter_points(const RangeImageArgs& args, const Block& block, int chunk) {
    const int* pixels = args.buffers.point_to_pixel;
    const float* ranges = args.buffers.point_ranges;
    int* pixel_to_point = args.buffers.pixel_to_point;
    const int start = chunk * kChunkPointCount;
    const int end = start + get_padded_chunk_size(args, chunk);
    for (int first = start + block.first_lane(); first < end; first += block.kLaneStride) {
      const int previous = max(first - 1, start);
      const Ints pixel = load(pixels + first);
      const Mask is_previous_nearer =
          load(pixels + previous) == pixel && load(ranges + previous) <= load(ranges + first);
      atomic_scatter(pixel_to_point, redirect_no_returns(pixel, first),
                     select(is_previous_nearer, iota(previous), iota(first)));
    }
  }
};

/// Replaces the point of each pixel by the nearest of its points.
struct ResolvePixelCollisionsKernel : ChunkKernelBase {
  struct Shared {};

  static TUSSOCK_DEVICE_INLINE void run(const RangeImageArgs& args, const Block& block, Shared& /*shared*/, int chunk) {
    const int* pixels = args.buffers.point_to_pixel;
    const float* ranges = args.buffers.point_ranges;
    int* pixel_to_point = args.buffers.pixel_to_point;
    const auto replace_point = [&](int pixel, int point, int stored) {
      claim_pixel(args.buffers, pixel, point, stored);
    };
    const int start = chunk * kChunkPointCount;
    const int end = start + get_padded_chunk_size(args, chunk);
    for (int first = start + block.first_lane(); first < end; first += block.kLaneStride) {
      const Ints pixel = load(pixels + first);
      const Ints point = iota(first);
      const Ints stored = atomic_gather(pixel_to_point, redirect_no_returns(pixel, first));
      const Floats range = load(ranges + first);
      const auto is_occluded_by = [&](int other) {
        return stored == iota(other) && !has_priority(range, point, load(ranges + other), stored);
      };
      // Testing the two adjacent points first avoids nearly all gathers.
      const Mask is_resolved = pixel == 0 || stored == point || is_occluded_by(max(first - 1, start)) ||
                               is_occluded_by(min(first + 1, end - kLaneCount));
      if (all(is_resolved)) continue;
      for_each_lane(!is_resolved && has_priority(range, point, gather(ranges, stored), stored), replace_point, pixel,
                    point, stored);
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::range_image
TUSSOCK_END_TARGET

#endif
