// The geometry of voxels and cells, and bases for kernels that process seeds.
#if defined(TUSSOCK_OBSTACLES_CELLS_VIEW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_CELLS_VIEW_INL_H
#undef TUSSOCK_OBSTACLES_CELLS_VIEW_INL_H
#else
#define TUSSOCK_OBSTACLES_CELLS_VIEW_INL_H
#endif

#include "kernels/common/forest.h"
#include "kernels/common/math-inl.h"
#include "kernels/obstacles/cells/view.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// The layer at z = 0. With this offset, the most frequently occupied layers of a column share one cache line.
inline constexpr int kLidarLayer = 8;

struct Voxels {
  Ints index;
  Points center;
};

/// `points` must be within the max range.
TUSSOCK_DEVICE_INLINE Voxels compute_voxels(const CellParams& cells, const Points& points) {
  const int half_side = cells.voxels_per_side / 2;
  const float half_extent = to_float(half_side - 1);
  const Floats x = floor(clamp(points.x * (1 / cells.voxel_side_m), -half_extent, half_extent - 1));
  const Floats y = floor(clamp(points.y * (1 / cells.voxel_side_m), -half_extent, half_extent - 1));
  const Floats z = floor(clamp(points.z * (1 / cells.voxel_height_m), -1e6F, 1e6F));
  const Ints column = (to_int(y) + half_side) * cells.voxels_per_side + to_int(x) + half_side;
  return {column * kLatticeLayerCount + ((to_int(z) + kLidarLayer) & (kLatticeLayerCount - 1)),
          {(x + 0.5F) * cells.voxel_side_m, (y + 0.5F) * cells.voxel_side_m, (z + 0.5F) * cells.voxel_height_m}};
}

/// `dx` and `dy` are at most `kMaxNeighborDistance` in magnitude. `dz` wraps around.
template <class Integer>
TUSSOCK_DEVICE_INLINE Integer get_neighbor_voxel(const CellParams& cells, Integer voxel, Integer dx, Integer dy,
                                                 Integer dz) {
  return (voxel & -kLatticeLayerCount) + (dy * cells.voxels_per_side + dx) * kLatticeLayerCount +
         ((voxel + dz) & (kLatticeLayerCount - 1));
}

/// Returns false if a seed at `seed_z` shares its voxel with a point at `z` only because the lattice repeats.
TUSSOCK_DEVICE_INLINE Mask is_in_seed_layer(const CellParams& cells, Floats seed_z, Floats z) {
  return abs(seed_z - z) <= 2 * cells.voxel_height_m;
}

/// Returns the seeds of points at height `z` in `voxel`, or -1 where the voxel is empty or its seed is in another
/// layer.
TUSSOCK_DEVICE_INLINE Ints find_voxel_seeds(const CellView& cells, Ints voxel, Floats z) {
  const Ints seed = gather(cells.lattice, voxel) - 1;
  const Floats seed_z = gather_member(cells.seeds, cells.seeds->z, max(seed, Ints(0)));
  return select(is_in_seed_layer(cells.params, seed_z, z), seed, Ints(-1));
}

/// `offset` is measured from the cell's seed.
TUSSOCK_DEVICE_INLINE Mask is_inside_cell(const CellParams& cells, const Points& offset) {
  return square(offset.x) + square(offset.y) <= square(cells.radius_m) && abs(offset.z) <= cells.half_height_m;
}

TUSSOCK_DEVICE_INLINE int get_run_count(const CellWindow& window) {
  return (1 + window.extra_row_count) * window.runs_per_row;
}

TUSSOCK_DEVICE_INLINE Points gather_seed_positions(const CellView& cells, Ints seed) {
  Floats words[4];
  gather_members(cells.seeds, cells.seeds->x, seed, words);
  return {words[0], words[1], words[2]};
}

TUSSOCK_DEVICE_INLINE Floats gather_seed_heights_m(const CellView& cells, Ints seed) {
  return gather_member(cells.seeds, cells.seeds->height_m, seed);
}

TUSSOCK_DEVICE_INLINE int get_seed_count(const CellView& cells) { return cells.counters->seed_count; }

/// Returns consecutive seed indices from `first`. Lanes past the last seed repeat it.
TUSSOCK_DEVICE_INLINE Ints get_seed_indices(const CellCounters& counters, int first) {
  return min(iota(first), Ints(counters.seed_count - 1));
}

/// A base for kernels whose item is a group of `kSeedsPerItem` consecutive seeds of `args.cells`.
template <int kSeedsPerItem = 1>
struct SeedKernelBase {
  template <class Args>
  static int get_capacity(const Args& args) {
    return divide_round_up(args.cells.params.max_seed_count, kSeedsPerItem);
  }

  template <class Args>
  static TUSSOCK_DEVICE_INLINE int get_count(const Args& args) {
    return divide_round_up(get_seed_count(args.cells), kSeedsPerItem);
  }
};

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
