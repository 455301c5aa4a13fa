// Selects the centres of the cells (Morris 2016, section 5.1).
//
// Morris selects cells greedily, which is sequential. Here each voxel selects its nearest sloped pixel by an atomic
// minimum over keys. A voxel without a sloped pixel selects its nearest pixel, so that the surrounding cells can label
// it. In a frame without edges, no pixel counts as sloped.
#if defined(TUSSOCK_OBSTACLES_CELLS_SELECT_SEEDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_CELLS_SELECT_SEEDS_INL_H
#undef TUSSOCK_OBSTACLES_CELLS_SELECT_SEEDS_INL_H
#else
#define TUSSOCK_OBSTACLES_CELLS_SELECT_SEEDS_INL_H
#endif

#include <cstdint>

#include "kernels/common/kernel-inl.h"
#include "kernels/obstacles/cells/policy.h"
#include "kernels/obstacles/cells/view-inl.h"
#include "kernels/obstacles/connectivity/view-inl.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::cells {

using Policy = KernelPolicy<CellStage, kProcessor>;

// From the top bit, a seed key holds: a one, which makes it negative; whether the pixel is not sloped; its depth
// within the voxel; and its offset from the image's origin. The smallest key wins. With occluded seeds,
// the depth leaves its top bit for `kOccludedKeyBits`.
constexpr int kKeyPixelBits = 21;
constexpr int kKeyDepthStepCount = 512;
constexpr int kKeyNotSlopedFlag = 1 << 30;
/// The key of an occluded point is these bits and its index, so it loses against every pixel.
constexpr int kOccludedKeyBits = -(1 << 29);
static_assert(kMaxRowCount * (kMaxColumnCount + 2 * kHaloColumnCount) <= 1 << kKeyPixelBits);

TUSSOCK_DEVICE_INLINE Ints compute_seed_keys(const CellArgs& args, int index, const Voxels& voxels) {
  const CellParams& params = args.params;
  const Floats behind_center_m = load(args.image.range + index) - sqrt(dot(voxels.center, voxels.center));
  const Floats depth =
      (behind_center_m * (1 / (params.voxel_side_m + params.voxel_height_m)) + 0.5F) * to_float(kKeyDepthStepCount);
  const Ints packed_edges = args.edges.packed != nullptr ? load(args.edges.packed + index) : Ints(0);
  return bit_if(!has_bits(packed_edges, kSlopedFlag), kKeyNotSlopedFlag) |
         to_int(clamp(depth, 0.0F, kKeyDepthStepCount - 1.0F)) >> (params.has_occluded_seeds ? 1 : 0) << kKeyPixelBits |
         iota(index - args.image.shape.origin) | INT32_MIN;
}

/// Stores the smallest key of each voxel in the lattice, and allocates a seed for each occupied voxel.
///
/// Atomics are expensive, so a pixel writes its key only if that is below the stored key and those of adjacent pixels.
/// A block allocates consecutive seeds for the voxels that it writes first, so threads seldom share a cache line.
struct SelectSeedsKernel : RowSegmentKernelBase<Policy::kSegmentColumnCount> {
  static constexpr int kThreadCount = Policy::kSegmentThreadCount;
  struct Shared {
    // Per pixel of the segment, with `kMaxLaneCount` zeros on each side.
    int voxels[kColumnCount + 2 * kMaxLaneCount];
    int keys[kColumnCount + 2 * kMaxLaneCount];

    int candidates[kColumnCount + kMaxLaneCount];
    int first_seed;
  };

  static TUSSOCK_DEVICE_INLINE void run(const CellArgs& args, const Block& block, Shared& shared, int item) {
    const CellBuffers& buffers = args.buffers;
    // Items are in column-major order. So are the seeds then, and the windows of consecutive seeds overlap in the
    // cache.
    const ImageShape& shape = args.image.shape;
    const RowSegment segment =
        get_segment(shape, item % shape.row_count * get_segments_per_row(shape) + item / shape.row_count);
    compute_keys(args, block, shared, segment);
    const int candidate_count = list_candidates(buffers.lattice, block, shared, segment.size);

    // Each candidate is replaced by its voxel if that was empty, and else by zero.
    for (int i = block.thread_index(); i < candidate_count; i += block.kThreadCount) {
      const int voxel = shared.voxels[shared.candidates[i]];
      shared.candidates[i] =
          zero_unless(atomic_min(buffers.lattice[voxel], shared.keys[shared.candidates[i]]) == 0, voxel);
    }
    block.sync();
    int new_voxel_count = 0;
    for (int first = 0; first < candidate_count; first += block.kLaneStride) {
      const int i = first + block.first_lane();
      const Ints voxel =
          i < candidate_count ? zero_unless(iota(i) < candidate_count, load(shared.candidates + i)) : Ints(0);
      new_voxel_count = block.append(shared.voxels, new_voxel_count, voxel > 0, voxel);
    }
    if (block.thread_index() == 0) shared.first_seed = atomic_add(*buffers.occupied_voxel_count, new_voxel_count);
    block.sync();
    const int stored_count = min(new_voxel_count, args.params.max_seed_count - shared.first_seed);
    for (int i = block.thread_index(); i < stored_count; i += block.kThreadCount) {
      buffers.seeds[shared.first_seed + i].voxel = shared.voxels[i];
    }
  }

  /// Collective: fills `shared.voxels` and `shared.keys`, and the segment of `CellBuffers::pixel_to_voxel`.
  static TUSSOCK_DEVICE_INLINE void compute_keys(const CellArgs& args, const Block& block, Shared& shared,
                                                 RowSegment segment) {
    for (int i = block.first_lane(); i < kMaxLaneCount; i += block.kLaneStride) {
      for (int padding = i; padding < segment.size + 2 * kMaxLaneCount; padding += segment.size + kMaxLaneCount) {
        store(shared.voxels + padding, Ints(0));
        store(shared.keys + padding, Ints(0));
      }
    }
    for (int i = block.first_lane(); i < segment.size; i += block.kLaneStride) {
      const int index = segment.first + i;
      const Mask is_object = find_object_pixels(args.image, args.ground, args.connectivity.max_range_m, index);
      Ints voxel = 0;
      Ints key = 0;
      if (any(is_object)) {
        const Voxels voxels = compute_voxels(args.params, load_points(args.image, index));
        voxel = zero_unless(is_object, voxels.index);
        key = zero_unless(is_object, compute_seed_keys(args, index, voxels));
      }
      store(args.buffers.pixel_to_voxel + index, voxel);
      store(shared.voxels + kMaxLaneCount + i, voxel);
      store(shared.keys + kMaxLaneCount + i, key);
    }
    block.sync();
  }

  /// Collective: lists the indices in `shared.keys` of the keys that may be their voxel's smallest. Returns their
  /// number.
  static TUSSOCK_DEVICE_INLINE int list_candidates(int* lattice, const Block& block, Shared& shared, int pixel_count) {
    int candidate_count = 0;
    for (int first = 0; first < pixel_count; first += block.kLaneStride) {
      const int i = kMaxLaneCount + min(first + block.first_lane(), pixel_count);
      const Ints voxel = load(shared.voxels + i);
      if (!block.may_have_active_lane(voxel > 0)) continue;
      Ints min_key = atomic_gather(lattice, voxel);
      TUSSOCK_UNROLL
      for (int offset = 1; offset <= Policy::kCompetitorRadius; ++offset) {
        min_key = min(min_key, zero_unless(load(shared.voxels + i - offset) == voxel, load(shared.keys + i - offset)));
        min_key = min(min_key, zero_unless(load(shared.voxels + i + offset) == voxel, load(shared.keys + i + offset)));
      }
      candidate_count = block.append(shared.candidates, candidate_count, load(shared.keys + i) < min_key, iota(i));
    }
    block.sync();
    return candidate_count;
  }
};

}  // namespace tussock::TUSSOCK_TARGET::cells
TUSSOCK_END_TARGET

#endif
