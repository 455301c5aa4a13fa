// Replaces the keys in the lattice by references to complete seeds, and removes those at the end of a frame.
#if defined(TUSSOCK_OBSTACLES_CELLS_WRITE_SEEDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_CELLS_WRITE_SEEDS_INL_H
#undef TUSSOCK_OBSTACLES_CELLS_WRITE_SEEDS_INL_H
#else
#define TUSSOCK_OBSTACLES_CELLS_WRITE_SEEDS_INL_H
#endif

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/ground/view-inl.h"
#include "kernels/obstacles/cells/select_seeds-inl.h"
#include "kernels/obstacles/cells/windows-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::cells {

struct WriteSeedsKernel : TiledKernelBase<Policy::kSeedTileSize, Policy::kSeedTileSize> {
  struct Shared {};

  static int get_capacity(const CellArgs& args) { return get_block_count(args.params.max_seed_count); }
  static TUSSOCK_DEVICE_INLINE int get_count(const CellArgs& args) {
    return get_block_count(min(*args.buffers.occupied_voxel_count, args.params.max_seed_count));
  }

  static TUSSOCK_DEVICE_INLINE void run(const CellArgs& args, const Block& block, Shared& /*shared*/, int tile) {
    const ImageShape& shape = args.image.shape;
    const CellBuffers& buffers = args.buffers;
    const CellCounters counters{*buffers.occupied_voxel_count};
    if (counters.seed_count > args.params.max_seed_count) return discard_keys(args, block, tile);
    if (tile == 0 && block.thread_index() == 0) *args.counters = counters;
    const auto write_seed = [&](int seed, int pixel, float x, float y, float z, int rows, int runs, float height_m,
                                int occluded_point) {
      const int voxel = buffers.seeds[seed].voxel;
      buffers.seeds[seed] = {x, y, z, pixel, voxel, unpack_window(rows, runs), height_m, occluded_point};
      buffers.lattice[voxel] = 1 + seed;
    };
    const int end = min((tile + 1) * kTileElementCount, counters.seed_count);
    for (int first = tile * kTileElementCount + block.first_lane(); first < end; first += block.kLaneStride) {
      const Ints seed = get_seed_indices(counters, first);
      const Ints key = gather(buffers.lattice, gather_member(buffers.seeds, buffers.seeds->voxel, seed));
      Ints offset = key & ((1 << kKeyPixelBits) - 1);
      const Mask is_occluded = Mask(args.params.has_occluded_seeds) && key >= kOccludedKeyBits;
      const Ints occluded_point = select(is_occluded, key - kOccludedKeyBits, Ints(kNoPoint));
      Points center{0.0F, 0.0F, 0.0F};
      Floats height_m = 0.0F;
      if (any(is_occluded)) {
        int indices[kLaneCount];
        store(indices, occluded_point);
        center = to_level_frame(args.image.scan->levelling, CloudReader(*args.image.scan).gather_points(indices),
                                is_occluded);
        height_m = center.z - interpolate_ground_z(args.ground, center.x, center.y);
        offset =
            select(is_occluded, gather(args.image.point_to_pixel, max(occluded_point, Ints(0))) - shape.origin, offset);
      }
      center = select(is_occluded, center, gather_points(args.image, offset + shape.origin));
      height_m = select(is_occluded, height_m, gather(args.ground.height, offset + shape.origin));
      const Ints row = divide_floor(offset, shape.stride);
      const PackedWindows windows = compute_windows(args.image, args.params, center, row, offset - row * shape.stride);
      for_each_lane(iota(first) < end, write_seed, seed, offset + shape.origin, center.x, center.y, center.z,
                    windows.rows, windows.runs, height_m, occluded_point);
    }
  }

  /// Zeroes a tile's share of the lattice. Which keys have seeds depends on thread timing, so none is kept.
  static TUSSOCK_DEVICE_INLINE void discard_keys(const CellArgs& args, const Block& block, int tile) {
    const int voxel_count = square(args.params.voxels_per_side) * kLatticeLayerCount;
    const int share = divide_round_up(voxel_count, get_count(args));
    const int end = min((tile + 1) * share, voxel_count);
    for (int voxel = tile * share + block.thread_index(); voxel < end; voxel += block.kThreadCount)
      args.buffers.lattice[voxel] = 0;
  }
};

/// Zeroes only the occupied voxels, which is much faster than zeroing the lattice. An item is a seed.
struct ClearLatticeKernel {
  static int get_capacity(const CellArgs& args) { return args.params.max_seed_count; }
  static TUSSOCK_DEVICE_INLINE int get_count(const CellArgs& args) { return max(args.counters->seed_count, 1); }

  static TUSSOCK_DEVICE_INLINE void run(const CellArgs& args, int seed) {
    if (seed == 0) *args.buffers.occupied_voxel_count = 0;
    if (seed < args.counters->seed_count) args.buffers.lattice[args.buffers.seeds[seed].voxel] = 0;
  }
};

}  // namespace tussock::TUSSOCK_TARGET::cells
TUSSOCK_END_TARGET

#endif
