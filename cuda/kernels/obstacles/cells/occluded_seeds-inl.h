// Seeds the voxels that contain only occluded points: those that lost their pixel to a nearer object. Merged clouds,
// dual returns and grid layouts have many.
#if defined(TUSSOCK_OBSTACLES_CELLS_OCCLUDED_SEEDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_CELLS_OCCLUDED_SEEDS_INL_H
#undef TUSSOCK_OBSTACLES_CELLS_OCCLUDED_SEEDS_INL_H
#else
#define TUSSOCK_OBSTACLES_CELLS_OCCLUDED_SEEDS_INL_H
#endif

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/ground/view-inl.h"
#include "kernels/obstacles/cells/select_seeds-inl.h"
#include "kernels/range_image/points-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::cells {

/// Such a voxel selects the point with the lowest index. This kernel runs concurrently with `SelectSeedsKernel`:
/// whichever writes a voxel first allocates its seed.
struct SelectOccludedSeedsKernel : PointTileKernelBase<Policy::kTilePointCount, Policy::kTileThreadCount> {
  struct Shared {
    int points[kTileElementCount + kMaxLaneCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const CellArgs& args, const Block& block, Shared& shared, int tile) {
    const RangeImageView& image = args.image;
    if (!is_scan_usable(image)) return;
    const int begin = tile * kTileElementCount;
    const int end = get_tile_end(image, tile);
    int occluded_count = 0;
    for (int base = begin; base < end; base += block.kLaneStride) {
      const int first = base + block.first_lane();
      Mask is_occluded(false);
      if (first < end) {
        const PointPixels points(image, first);
        is_occluded = points.find_occluded(image, args.connectivity.connect_below_m) &&
                      points.range_m <= args.connectivity.max_range_m;
      }
      occluded_count = block.append(shared.points, occluded_count, is_occluded, iota(first));
    }
    block.pad_list(shared.points, occluded_count, kNoPoint);
    for (int i = block.first_lane(); i < occluded_count; i += block.kLaneStride) select_seeds(args, shared.points + i);
  }

  static TUSSOCK_DEVICE_INLINE void select_seeds(const CellArgs& args, const int* indices) {
    const CellBuffers& buffers = args.buffers;
    const Ints point = load(indices);
    const Ints pixel = gather(args.image.point_to_pixel, max(point, Ints(0)));
    const Mask is_behind_object = point >= 0 && gather(args.ground.is_ground, pixel) == 0;
    const Points points = to_level_frame(args.image.scan->levelling,
                                         CloudReader(*args.image.scan).gather_points(indices), is_behind_object);
    const Ints voxel = compute_voxels(args.params, points).index;
    const Ints key = point | kOccludedKeyBits;
    const Mask needs_seed = is_behind_object && atomic_gather(buffers.lattice, voxel) > key;
    if (!any(needs_seed)) return;
    const auto add_key = [&](int lane_voxel, int lane_key) {
      if (atomic_min(buffers.lattice[lane_voxel], lane_key) != 0) return;
      const int seed = atomic_add(*buffers.occupied_voxel_count, 1);
      if (seed < args.params.max_seed_count) buffers.seeds[seed].voxel = lane_voxel;
    };
    for_each_lane(needs_seed && !is_on_ground(args.ground, points), add_key, voxel, key);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::cells
TUSSOCK_END_TARGET

#endif
