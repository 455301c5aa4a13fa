// Rows from the order of the points. A scan that is stored ring after ring is a spiral, so a point's ring is the number
// of azimuth wraps before it. Wraps are rare: each chunk lists its own, and sums those of the other chunks.
#if defined(TUSSOCK_RANGE_IMAGE_SWEEP_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_RANGE_IMAGE_SWEEP_ROWS_INL_H
#undef TUSSOCK_RANGE_IMAGE_SWEEP_ROWS_INL_H
#else
#define TUSSOCK_RANGE_IMAGE_SWEEP_ROWS_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/range_image/chunks-inl.h"
#include "kernels/range_image/sweep_order-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::range_image {

/// The returns of a chunk in their original order, without the no-returns.
struct CompactedReturns {
  int returns[kChunkPointCount + 2 * kMaxLaneCount];  ///< As `pack_return` gives them.
  int wraps[kChunkPointCount + kMaxLaneCount];
};

TUSSOCK_DEVICE_INLINE Ints pack_return(Ints progress, Ints index_in_chunk) {
  return progress << kChunkBits | index_in_chunk;
}

/// Collective: finds the wraps among the first `return_count` returns of `compacted`.
TUSSOCK_DEVICE_INLINE void list_wraps(const Block& block, CompactedReturns& compacted, int return_count,
                                      ChunkWraps& chunk) {
  for (int i = block.thread_index(); i < kMaxLaneCount; i += block.kThreadCount)
    compacted.returns[return_count + i] = 0;
  block.sync();
  int wrap_count = 0;
  Ints net_wraps = 0;
  for (int first = 0; first < return_count - 1; first += block.kLaneStride) {
    const int i = min(first + block.first_lane(), return_count - 1);
    const Ints entry = load(compacted.returns + i + 1);
    const Ints wrap = detect_wrap<Ints>(load(compacted.returns + i) >> kChunkBits, entry >> kChunkBits);
    const Mask is_wrap = wrap != 0 && iota(i) < return_count - 1;
    if (!block.may_have_active_lane(is_wrap)) continue;
    wrap_count =
        block.append(compacted.wraps, wrap_count, is_wrap, (entry & (kChunkPointCount - 1)) << 1 | (wrap + 1) >> 1);
    net_wraps = net_wraps + select(is_wrap, wrap, Ints(0));
  }
  const int net_wrap_count = block.reduce_sum(net_wraps);
  block.sync();
  wrap_count = min(wrap_count, int{ChunkWraps::kCapacity});
  for (int i = block.thread_index(); i < wrap_count; i += block.kThreadCount) chunk.wraps[i] = compacted.wraps[i];
  if (block.thread_index() == 0) {
    chunk.first_progress = return_count > 0 ? compacted.returns[0] >> kChunkBits : -1;
    chunk.last_progress = return_count > 0 ? compacted.returns[return_count - 1] >> kChunkBits : -1;
    chunk.net_wrap_count = net_wrap_count;
    chunk.wrap_count = wrap_count;
  }
}

/// Returns the progress of the last return before `chunk`, or -1 if there is none.
TUSSOCK_DEVICE_INLINE int find_previous_progress(const ChunkWraps* chunks, int chunk) {
  while (chunk > 0 && chunks[chunk - 1].last_progress < 0) --chunk;
  return chunk > 0 ? chunks[chunk - 1].last_progress : -1;
}

/// Returns the wrap, if any, directly before the first return of `chunk`.
TUSSOCK_DEVICE_INLINE int detect_wrap_before_chunk(const ChunkWraps* chunks, int chunk) {
  const int first_progress = chunks[chunk].first_progress;
  if (first_progress < 0) return 0;
  const int previous_progress = find_previous_progress(chunks, chunk);
  return previous_progress < 0 ? detect_wrap_at_start(first_progress) : detect_wrap(previous_progress, first_progress);
}

/// Where a chunk lies in the spiral.
struct SweepPosition {
  int preceding_wrap_count;  ///< Up to the chunk's first return.
  int total_wrap_count;
};

/// Collective. `position` is in shared storage.
TUSSOCK_DEVICE_INLINE void find_sweep_position(const RangeImageArgs& args, const Block& block, int chunk,
                                               SweepPosition& position) {
  const ChunkWraps* chunks = args.buffers.chunk_wraps;
  const int chunk_count = get_chunk_count(args);
  if (block.thread_index() == 0)
    position = {0, detect_wrap_at_end(max(find_previous_progress(chunks, chunk_count), 0))};
  block.sync();
  int preceding_count = 0;
  int total_count = 0;
  for (int other = block.thread_index(); other < chunk_count; other += block.kThreadCount) {
    const int entry_wrap = detect_wrap_before_chunk(chunks, other);
    preceding_count += (other <= chunk ? entry_wrap : 0) + (other < chunk ? chunks[other].net_wrap_count : 0);
    total_count += entry_wrap + chunks[other].net_wrap_count;
  }
  if (preceding_count != 0) block.atomic_add(position.preceding_wrap_count, preceding_count);
  if (total_count != 0) block.atomic_add(position.total_wrap_count, total_count);
  block.sync();
}

/// The rows of one chunk's points. They are aligned at the bottom ring, since rings that see only sky are missing.
class SweepRows {
 public:
  TUSSOCK_DEVICE_INLINE SweepRows(const RangeImageArgs& args, int chunk, SweepPosition position)
      : wraps_(args.buffers.chunk_wraps[chunk].wraps),
        wrap_count_(args.buffers.chunk_wraps[chunk].wrap_count),
        first_ring_(position.preceding_wrap_count),
        order_(args.params.sweep_order),
        ring_count_((position.total_wrap_count + 1) / order_.pass_count),
        row_count_(args.params.shape.row_count) {}

  /// Returns the rows of the points from `index_in_chunk` on, with `kUnmatchedRowFlag` for rings outside the image.
  TUSSOCK_DEVICE_INLINE Ints get_rows(int index_in_chunk) const {
    const Ints index = iota(index_in_chunk);
    Ints ring = first_ring_;
    for (int i = 0; i < wrap_count_; ++i) {
      const int wrap = wraps_[i];
      ring = ring + select(index < (wrap >> 1), Ints(0), Ints((wrap & 1) * 2 - 1));
    }
    if (order_.pass_count == 2) ring = select(ring < ring_count_, ring, ring - ring_count_);
    const Ints row = order_.is_top_first != 0 ? ring + (row_count_ - ring_count_) : row_count_ - 1 - ring;
    const Ints clamped_row = clamp(row, 0, row_count_ - 1);
    return select(row == clamped_row, row, clamped_row | int{kUnmatchedRowFlag});
  }

 private:
  const int* wraps_;
  int wrap_count_;
  int first_ring_;
  SweepOrder order_;
  int ring_count_;
  int row_count_;
};

}  // namespace tussock::TUSSOCK_TARGET::range_image
TUSSOCK_END_TARGET

#endif
