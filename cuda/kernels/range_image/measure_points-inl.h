// The range, azimuth and row of each point.
#if defined(TUSSOCK_RANGE_IMAGE_MEASURE_POINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_RANGE_IMAGE_MEASURE_POINTS_INL_H
#undef TUSSOCK_RANGE_IMAGE_MEASURE_POINTS_INL_H
#else
#define TUSSOCK_RANGE_IMAGE_MEASURE_POINTS_INL_H
#endif

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/range_image/body-inl.h"
#include "kernels/range_image/chunks-inl.h"
#include "kernels/range_image/sweep_rows-inl.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::range_image {

TUSSOCK_DEVICE_INLINE Ints find_row_by_ring(const RangeImageParams& params, Ints ring, Floats sine) {
  const Ints row = gather(params.ring_to_row, max(ring, Ints(0)));
  const Mask is_known = ring >= 0 && row >= 0;
  return all(is_known)
             ? row
             : select(is_known, row, find_row_by_elevation(params.elevation_table, sine) | int{kUnmatchedRowFlag});
}

/// Computes each point's range and azimuth, and its row if the point itself determines it. Also clears the image.
struct MeasurePointsKernel : ChunkKernelBase {
  using Shared = CompactedReturns;

  /// An empty cloud still needs one block to clear the image.
  static TUSSOCK_DEVICE_INLINE int get_count(const RangeImageArgs& args) { return max(get_chunk_count(args), 1); }

  static TUSSOCK_DEVICE_INLINE void run(const RangeImageArgs& args, const Block& block, Shared& compacted, int chunk) {
    const RangeImageParams& params = args.params;
    clear_image_slice(args, block, chunk);

    const CloudReader cloud(*args.scan);
    const int start = chunk * kChunkPointCount;
    const int size = get_padded_chunk_size(args, chunk);
    const RowSource source = params.row_source;
    float* ranges = args.buffers.point_ranges + start;
    int* azimuths_and_rows = args.buffers.point_to_pixel + start;
    Ints return_counts = 0;
    Ints body_counts = 0;
    Ints unobstructed_counts = 0;
    for (int offset = block.first_lane(); offset < size; offset += block.kLaneStride) {
      const Points points = cloud.load_points(start + offset);
      const Floats range = compute_range(points);
      const Mask has_return = is_return(range);
      // Ranges in millimetres count too, so that such a scan fits the layout badly instead of appearing empty.
      return_counts = return_counts + select(is_measurement(range), Ints(1), Ints(0));
      Floats stored_range = select(has_return, range, Floats(0.0F));
      Mask is_unobstructed = is_measurement(range) && range > float{kWindowRangeM};
      if (params.body.box_count > 0) {
        // A negative range wins its pixel, and later stages skip it.
        const Mask is_body = has_return && is_on_body(params.body, points);
        stored_range = select(is_body, -range, stored_range);
        is_unobstructed = is_unobstructed && !is_body;
        body_counts = body_counts + bit_if(is_body, 1);
      }
      unobstructed_counts = unobstructed_counts + bit_if(is_unobstructed, 1);
      Ints row = 0;
      if (source == RowSource::kElevation || source == RowSource::kGrid)
        row = find_row_by_elevation(params.elevation_table, points.z / range);
      if (source == RowSource::kRingField)
        row = find_row_by_ring(params, cloud.load_rings(start + offset), points.z / range);
      store(ranges + offset, stored_range);
      store(azimuths_and_rows + offset, compute_azimuth(points, has_return) << kRowBits | row);
    }
    if (source == RowSource::kSweepOrder) {
      list_wraps(block, compacted, compact_returns(args, block, compacted, chunk), args.buffers.chunk_wraps[chunk]);
    }

    const auto add_to_counter = [&](int& counter, Ints counts) {
      const int total = block.reduce_sum(counts);
      if (block.thread_index() == 0) atomic_add(counter, total);
    };
    add_to_counter(args.counters->return_count, return_counts);
    add_to_counter(args.counters->unobstructed_count, unobstructed_counts);
    if (params.body.box_count > 0) add_to_counter(args.counters->body_count, body_counts);
  }

  /// Collective: returns the number of returns in `chunk`. Each thread reads only what it has written itself.
  static TUSSOCK_DEVICE_INLINE int compact_returns(const RangeImageArgs& args, const Block& block, Shared& compacted,
                                                   int chunk) {
    const SweepOrder order = args.params.sweep_order;
    const int start = chunk * kChunkPointCount;
    const float* ranges = args.buffers.point_ranges + start;
    const int* azimuths_and_rows = args.buffers.point_to_pixel + start;
    const int size = get_padded_chunk_size(args, chunk);
    int return_count = 0;
    for (int first = 0; first < size; first += block.kLaneStride) {
      const int offset = first + block.first_lane();
      const Floats range = offset < size ? load(ranges + offset) : Floats(0.0F);
      const Ints azimuth = offset < size ? load(azimuths_and_rows + offset) >> kRowBits : Ints(0);
      const Ints entry = pack_return(compute_sweep_progress(order, azimuth), iota(offset));
      return_count = block.append(compacted.returns, return_count, abs(range) > 0.0F, entry);
    }
    return return_count;
  }

  /// The blocks clear equal slices of `pixel_to_point`.
  static TUSSOCK_DEVICE_INLINE void clear_image_slice(const RangeImageArgs& args, const Block& block, int chunk) {
    const int size = args.params.shape.channel_size;
    const int slice_size = divide_round_up(size / kMaxLaneCount, get_count(args)) * kMaxLaneCount;
    const int end = min((chunk + 1) * slice_size, size);
    int* channel = args.buffers.pixel_to_point;
    for (int i = chunk * slice_size + block.first_lane(); i < end; i += block.kLaneStride)
      store(channel + i, Ints(int{kNoPoint}));
  }
};

}  // namespace tussock::TUSSOCK_TARGET::range_image
TUSSOCK_END_TARGET

#endif
