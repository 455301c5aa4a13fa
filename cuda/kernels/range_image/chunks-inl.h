// The division of a cloud into chunks of consecutive points, one per block.
#if defined(TUSSOCK_RANGE_IMAGE_CHUNKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_RANGE_IMAGE_CHUNKS_INL_H
#undef TUSSOCK_RANGE_IMAGE_CHUNKS_INL_H
#else
#define TUSSOCK_RANGE_IMAGE_CHUNKS_INL_H
#endif

#include "kernels/common/lanes-inl.h"
#include "kernels/range_image/policy.h"
#include "kernels/range_image/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::range_image {

using Policy = KernelPolicy<RangeImageStage, kProcessor>;

/// Until a point's pixel is known, `point_to_pixel` holds its azimuth above this many bits of row and
/// `kUnmatchedRowFlag`.
inline constexpr int kRowBits = 9;

TUSSOCK_DEVICE_INLINE int get_chunk_count(const RangeImageArgs& args) {
  return divide_round_up(static_cast<int>(args.scan->cloud.size), kChunkPointCount);
}

/// Returns the number of points in `chunk`, rounded up to a multiple of `kMaxLaneCount`.
TUSSOCK_DEVICE_INLINE int get_padded_chunk_size(const RangeImageArgs& args, int chunk) {
  const int remaining_count = static_cast<int>(args.scan->cloud.size) - chunk * kChunkPointCount;
  return min(round_up_to_vector_size(remaining_count), int{kChunkPointCount});
}

/// A base for block kernels whose item is a chunk.
struct ChunkKernelBase {
  static constexpr int kThreadCount = Policy::kChunkThreadCount;

  static int get_capacity(const RangeImageArgs& args) { return args.params.max_point_count / kChunkPointCount + 1; }
  static TUSSOCK_DEVICE_INLINE int get_count(const RangeImageArgs& args) { return get_chunk_count(args); }
};

}  // namespace tussock::TUSSOCK_TARGET::range_image
TUSSOCK_END_TARGET

#endif
