// Assigns the points to the cells of the terrain grid.
#if defined(TUSSOCK_TERRAIN_GRID_BIN_POINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_BIN_POINTS_INL_H
#undef TUSSOCK_TERRAIN_GRID_BIN_POINTS_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_BIN_POINTS_INL_H
#endif

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/common/kernel-inl.h"
#include "kernels/terrain/grid/cell_contents-inl.h"
#include "kernels/terrain/grid/cell_runs-inl.h"
#include "kernels/terrain/grid/common-inl.h"
#include "kernels/terrain/grid/point_features-inl.h"
#include "kernels/terrain/grid/view-inl.h"
#include "kernels/terrain/grid_shape-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// An item is a tile of points. The features of its terrain points are packed at the start of its own part of
/// `point_features`.
struct BinPointsKernel : TiledKernelBase<Policy::kPointTileSize, Policy::kPointTileThreadCount> {
  struct Shared {
    float height_m[kTileElementCount];  ///< Above the base surface.
    int pixel[kTileElementCount];
    int curvature[kTileElementCount + kMaxLaneCount];
    int next_in_ring[kTileElementCount + kMaxLaneCount];  ///< The point of the next pixel in the row.
    int list[kTileElementCount + kMaxLaneCount];          ///< Point indices, and finally the starts of runs.
    // A key is a point's cell number above its `CellContent` flags. The keys start after one vector of padding.
    int terrain_keys[kMaxLaneCount + kTileElementCount + kMaxLaneCount];
    int obstacle_keys[kMaxLaneCount + kTileElementCount + kMaxLaneCount];
  };
  struct KeyCounts {
    int terrain;
    int obstacle;
  };

  static int get_capacity(const TerrainGridArgs& args) { return args.image.max_point_count / kTileElementCount + 1; }
  static TUSSOCK_DEVICE_INLINE int get_count(const TerrainGridArgs& args) {
    return get_block_count(get_point_count(args.image));
  }

  static TUSSOCK_DEVICE_INLINE void run(const TerrainGridArgs& args, const Block& block, Shared& shared, int tile) {
    const int start = tile * kTileElementCount;
    const int size = min(get_point_count(args.image) - start, int{kTileElementCount});
    if (block.thread_index() == 0) shared.terrain_keys[kMaxLaneCount - 1] = shared.obstacle_keys[kMaxLaneCount - 1] = 0;
    locate_points(args, block, shared, start, size);
    const int occluded_count = read_ring_neighbors(args, block, shared, start, size);
    if (args.params.base.type == GridBase::kGroundSurface)
      measure_occluded_heights(args, block, shared, start, occluded_count);
    const KeyCounts counts = partition_points(args, block, shared, start, size);
    write_point_features(args, block, shared, start, counts.terrain);
    mark_obstacle_cells(args.buffers, block, shared, counts.obstacle);
    link_runs(args.buffers, block, shared, start, counts.terrain);
  }

  /// Each thread later reads only the cell numbers and heights that it has written itself. The other steps are
  /// collective.
  static TUSSOCK_DEVICE_INLINE void locate_points(const TerrainGridArgs& args, const Block& block, Shared& shared,
                                                  int start, int size) {
    const BaseSurface& base = args.params.base;
    const GridShape shape = args.params.shape;
    const ScanInput& scan = *args.image.scan;
    const CloudReader cloud(scan);
    const Mask is_usable(can_build_grid(args));
    for (int i = block.first_lane(); i < size; i += block.kLaneStride) {
      const Mask has_return = is_usable && load(args.image.point_ranges + start + i) > 0.0F;
      const Points points = to_level_frame(scan.levelling, cloud.load_points(start + i), Mask(true));
      store(args.buffers.point_to_cell + start + i,
            zero_unless(has_return, get_cell_number(shape, points.x, points.y)));
      store(shared.pixel + i, max(load(args.image.point_to_pixel + start + i), Ints(1)));
      prefetch(args.ground.height + shared.pixel[i]);
      prefetch(args.image.pixel_to_point + shared.pixel[i]);
      if (base.type == GridBase::kPlane)
        store(shared.height_m + i, points.z - compute_base_plane_z(base.plane, points.x, points.y));
    }
  }

  /// Takes the heights that the ground stage measured per pixel. Lists the occluded points, which lost their pixel to a
  /// nearer one, and returns their number.
  static TUSSOCK_DEVICE_INLINE int read_ring_neighbors(const TerrainGridArgs& args, const Block& block, Shared& shared,
                                                       int start, int size) {
    const auto read_and_find_occluded = [&](int i) -> Mask {
      Floats heights_m[3];    // Of the previous pixel, the point's pixel and the next one.
      Ints point_indices[2];  // Of the point's pixel and the next one.
      gather_adjacent(args.ground.height - 1, shared.pixel + i, heights_m);
      gather_adjacent(args.image.pixel_to_point, shared.pixel + i, point_indices);
      store(shared.curvature + i, compute_curvature(heights_m[0], heights_m[1], heights_m[2]));
      store(shared.next_in_ring + i, zero_unless(!(heights_m[2] == 0.0F), point_indices[1]));
      if (args.params.base.type == GridBase::kGroundSurface) store(shared.height_m + i, heights_m[1]);
      return load(args.buffers.point_to_cell + start + i) > 0 && point_indices[0] != iota(start + i);
    };
    int occluded_count = 0;
    for (int first = 0; first < size; first += block.kLaneStride) {
      const int i = first + block.first_lane();
      occluded_count = block.append(shared.list, occluded_count, i < size ? read_and_find_occluded(i) : Mask(false),
                                    iota(start + i));
    }
    block.pad_list(shared.list, occluded_count, kNoPoint);
    return occluded_count;
  }

  static TUSSOCK_DEVICE_INLINE void measure_occluded_heights(const TerrainGridArgs& args, const Block& block,
                                                             Shared& shared, int start, int occluded_count) {
    const ScanInput& scan = *args.image.scan;
    const CloudReader cloud(scan);
    for (int i = block.first_lane(); i < occluded_count; i += block.kLaneStride) {
      const Ints point = load(shared.list + i);
      const Points points = to_level_frame(scan.levelling, cloud.gather_points(shared.list + i), Mask(true));
      for_each_lane(
          point >= 0, [&](int index, float height_m) { shared.height_m[index] = height_m; }, point - start,
          points.z - interpolate_ground_z(args.ground, points.x, points.y));
    }
    block.sync();
  }

  /// Lists the keys of the obstacle points and of the terrain points. For the latter it also lists their indices, and
  /// compacts `curvature` and `next_in_ring` in place. `curvature` then holds the result of `pack_geometry`.
  static TUSSOCK_DEVICE_INLINE KeyCounts partition_points(const TerrainGridArgs& args, const Block& block,
                                                          Shared& shared, int start, int size) {
    KeyCounts counts{0, 0};
    for (int first = 0; first < size; first += block.kLaneStride) {
      const Ints point = iota(start + first + block.first_lane());
      const int i = min(first + block.first_lane(), size - 1);
      const Ints cell_number = load(args.buffers.point_to_cell + start + i);
      const Floats height_m = load(shared.height_m + i);
      const PointFeatures geometry = pack_geometry(height_m, load(shared.curvature + i));
      const Ints next_in_ring = load(shared.next_in_ring + i);
      const PointRoles roles = args.params.base.type == GridBase::kPlane
                                   ? assign_roles_by_height(args, height_m)
                                   : assign_roles_by_label(args, load(args.point_labels + start + i), height_m);
      const Mask is_in_grid = cell_number > 0 && point < start + size;
      const Mask is_terrain = is_in_grid && roles.is_terrain;
      const Ints key = cell_number << kContentBits;
      block.append(shared.list, counts.terrain, is_terrain, point);
      block.append(shared.curvature, counts.terrain, is_terrain, geometry.bytes);
      block.append(shared.next_in_ring, counts.terrain, is_terrain, next_in_ring);
      counts = {block.append(shared.terrain_keys + kMaxLaneCount, counts.terrain, is_terrain,
                             key | bit_if(roles.is_ground, kHasGround)),
                block.append(shared.obstacle_keys + kMaxLaneCount, counts.obstacle,
                             is_in_grid && roles.obstacle_flags > 0, key | roles.obstacle_flags)};
    }
    block.pad_list(shared.list, counts.terrain, start);
    block.pad_list(shared.next_in_ring, counts.terrain, start);
    return counts;
  }

  static TUSSOCK_DEVICE_INLINE void write_point_features(const TerrainGridArgs& args, const Block& block,
                                                         Shared& shared, int start, int terrain_count) {
    const CloudReader cloud(*args.image.scan);
    const IntensityScale scale(args.counters->ground_intensity);
    // A CPU overlaps the iterations of short loops. Each thread reads only what it has written itself.
    const auto replace_with_intensities = [&](int* point_indices) {
      for (int i = block.first_lane(); i < terrain_count; i += block.kLaneStride) {
        store(point_indices + i, float_to_bits(cloud.gather_intensities(point_indices + i)));
      }
    };
    replace_with_intensities(shared.list);
    replace_with_intensities(shared.next_in_ring);
    for (int i = block.first_lane(); i < terrain_count; i += block.kLaneStride) {
      prefetch(args.buffers.next_run + start + i);
      const auto load_level = [&](const int* intensity_bits) {
        return scale.to_level(bits_to_float(load(intensity_bits + i)));
      };
      const PointFeatures geometry{load(shared.curvature + i)};
      store(args.buffers.point_features + start + i,
            pack_intensities(geometry, load_level(shared.list), load_level(shared.next_in_ring)).bytes);
    }
  }

  /// Lists the start of each run of equal keys, and then the end of the last. Returns the number of runs.
  static TUSSOCK_DEVICE_INLINE int find_runs(const Block& block, const int* keys, int key_count, int* starts) {
    block.sync();
    int run_count = 0;
    for (int first = 0; first < key_count; first += block.kLaneStride) {
      const int i = min(first + block.first_lane(), key_count - 1);
      const Ints index = iota(first + block.first_lane());
      const Mask starts_run = load(keys + i) != load(keys + i - 1) || (index & (kMaxRunLength - 1)) == 0;
      run_count = block.append(starts, run_count, starts_run && index < key_count, index);
    }
    block.pad_list(starts, run_count, key_count);
    return run_count;
  }

  static TUSSOCK_DEVICE_INLINE void mark_obstacle_cells(const TerrainGridBuffers& buffers, const Block& block,
                                                        Shared& shared, int obstacle_count) {
    const int* keys = shared.obstacle_keys + kMaxLaneCount;
    const int run_count = find_runs(block, keys, obstacle_count, shared.list);
    for (int run = block.thread_index(); run < run_count; run += block.kThreadCount) {
      const int key = keys[shared.list[run]];
      add_cell_contents(buffers, get_key_cell(key), key & ((1 << kContentBits) - 1));
    }
  }

  static TUSSOCK_DEVICE_INLINE void link_runs(const TerrainGridBuffers& buffers, const Block& block, Shared& shared,
                                              int start, int terrain_count) {
    const int* keys = shared.terrain_keys + kMaxLaneCount;
    const int run_count = find_runs(block, keys, terrain_count, shared.list);
    for (int run = block.thread_index(); run < run_count; run += block.kThreadCount) {
      prefetch(buffers.first_run + get_key_cell(keys[shared.list[run]]));
    }
    for (int run = block.thread_index(); run < run_count; run += block.kThreadCount) {
      const int first = shared.list[run];
      prepend_run(buffers, get_key_cell(keys[first]), (keys[first] & kHasGround) != 0, start + first,
                  shared.list[run + 1] - first);
    }
  }

  static TUSSOCK_DEVICE_INLINE int get_key_cell(int key) { return (key >> kContentBits) - 1; }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
