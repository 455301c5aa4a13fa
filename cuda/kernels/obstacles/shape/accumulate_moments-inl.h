// Sums the moments of the object points in each voxel that has a cell. Unlike the features of the range image, they
// include occluded points, and those of earlier frames.
#if defined(TUSSOCK_OBSTACLES_SHAPE_ACCUMULATE_MOMENTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_SHAPE_ACCUMULATE_MOMENTS_INL_H
#undef TUSSOCK_OBSTACLES_SHAPE_ACCUMULATE_MOMENTS_INL_H
#else
#define TUSSOCK_OBSTACLES_SHAPE_ACCUMULATE_MOMENTS_INL_H
#endif

#include <cstddef>
#include <cstdint>

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/common/kernel-inl.h"
#include "kernels/obstacles/cells/view-inl.h"
#include "kernels/obstacles/shape/policy.h"
#include "kernels/range_image/points-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::shape {

using Policy = KernelPolicy<ShapeStage, kProcessor>;

/// Rounds to a step. The limit is beyond the largest `ObstacleConfig::max_range_m`.
template <class Number>
TUSSOCK_DEVICE_INLINE auto quantize_coordinate(Number coordinate_m) {
  return to_int(floor(clamp(coordinate_m * kMomentStepsPerM + 0.5F, -32000.0F, 32000.0F)));
}

/// An item is a tile of the current frame's points, or of an earlier frame's. Integer sums need no order, so the points
/// need no sorting: each thread merges consecutive points of one voxel, and adds them atomically.
struct AccumulateMomentsKernel : TiledKernelBase<Policy::kTilePointCount, Policy::kTileThreadCount> {
  struct Shared {
    int voxels[kTileElementCount + kMaxLaneCount];
    int xy_steps[kTileElementCount + kMaxLaneCount];  ///< x in the lower half, and y in the upper.
    int z_steps[kTileElementCount + kMaxLaneCount];
  };

  static int get_capacity(const ShapeArgs& args) {
    return (1 + args.params.history_frame_count) * get_block_count(args.image.max_point_count);
  }
  static TUSSOCK_DEVICE_INLINE int get_count(const ShapeArgs& args) {
    return (1 + args.history->frame_count) * get_block_count(args.image.max_point_count);
  }

  static TUSSOCK_DEVICE_INLINE void run(const ShapeArgs& args, const Block& block, Shared& shared, int item) {
    const int tiles_per_frame = get_block_count(args.image.max_point_count);
    const int begin = item % tiles_per_frame * kTileElementCount;
    const HistoryFrame* earlier = item < tiles_per_frame ? nullptr : &args.history->frames[item / tiles_per_frame - 1];
    const int point_count = earlier != nullptr ? earlier->point_count : get_point_count(args.image);
    const int end = min(point_count, begin + kTileElementCount);

    int list_size = 0;
    for (int base = begin; base < end; base += block.kLaneStride) {
      const int first = base + block.first_lane();
      Points points{0.0F, 0.0F, 0.0F};
      if (first < end)
        points = earlier != nullptr ? load_earlier_points(args, *earlier, first) : load_current_points(args, first);
      const Mask is_selected = dot(points, points) > 0.0F;
      if (!block.may_have_active_lane(is_selected)) continue;
      block.append(shared.xy_steps, list_size, is_selected,
                   (quantize_coordinate(points.x) & 0xFFFF) | quantize_coordinate(points.y) << 16);
      block.append(shared.z_steps, list_size, is_selected, quantize_coordinate(points.z));
      list_size = block.append(shared.voxels, list_size, is_selected, compute_voxels(args.cells.params, points).index);
    }
    block.sync();
    const int points_per_thread = divide_round_up(list_size, block.kThreadCount);
    const int thread_begin = block.thread_index() * points_per_thread;
    add_to_voxels(args, block, shared, thread_begin, min(list_size, thread_begin + points_per_thread));
  }

  static TUSSOCK_DEVICE_INLINE float* get_history_coordinates(const ShapeArgs& args, int slot, int axis) {
    return args.buffers.history + std::ptrdiff_t{3 * slot + axis} * args.image.max_point_count;
  }

  /// Returns zeros for a duplicate, and for a point whose pixel is not an object pixel. Stores the result in the
  /// history.
  static TUSSOCK_DEVICE_INLINE Points load_current_points(const ShapeArgs& args, int first) {
    const RangeImageView& image = args.image;
    const PointPixels pixels(image, first);
    Mask is_object = pixels.has_return && pixels.gather_pixels(args.cells.pixel_to_voxel) > 0;
    if (any(is_object)) {
      is_object = is_object && (pixels.gather_pixels(image.pixel_to_point) == iota(first) ||
                                pixels.find_occluded(image, args.params.min_distinct_depth_m));
    }
    Points points{0.0F, 0.0F, 0.0F};
    if (any(is_object))
      points = to_level_frame(image.scan->levelling, CloudReader(*image.scan).load_points(first), is_object);
    if (args.buffers.history != nullptr) {
      store(get_history_coordinates(args, args.history->current_slot, 0) + first, points.x);
      store(get_history_coordinates(args, args.history->current_slot, 1) + first, points.y);
      store(get_history_coordinates(args, args.history->current_slot, 2) + first, points.z);
    }
    return points;
  }

  static TUSSOCK_DEVICE_INLINE Points load_earlier_points(const ShapeArgs& args, const HistoryFrame& frame, int first) {
    const auto load_axis = [&](int axis) { return load(get_history_coordinates(args, frame.slot, axis) + first); };
    const Points stored{load_axis(0), load_axis(1), load_axis(2)};
    const Points rotated = rotate(frame.rotation, stored);
    return zero_unless(dot(stored, stored) > 0.0F,
                       Points{rotated.x + frame.translation_m[0], rotated.y + frame.translation_m[1],
                              rotated.z + frame.translation_m[2]});
  }

  static TUSSOCK_DEVICE_INLINE void add_to_voxels(const ShapeArgs& args, const Block& block, const Shared& shared,
                                                  int begin, int end) {
    const int max_z_difference = quantize_coordinate(2 * args.cells.params.voxel_height_m);
    for (int i = begin; i < end;) {
      const int voxel = shared.voxels[i];
      const int seed = args.cells.lattice[voxel] - 1;
      const int seed_z = quantize_coordinate(args.cells.seeds[max(seed, 0)].z);
      std::int64_t sums[Moment::kCount] = {};
      for (; i < end && shared.voxels[i] == voxel; ++i) {
        if (abs(shared.z_steps[i] - seed_z) > max_z_difference) continue;  // The lattice repeats along z.
        const std::int64_t x = static_cast<std::int16_t>(shared.xy_steps[i]);
        const std::int64_t y = shared.xy_steps[i] >> 16;
        const std::int64_t z = shared.z_steps[i];
        const std::int64_t terms[Moment::kCount] = {1, x, y, z, x * x, y * y, z * z, x * y, x * z, y * z};
        TUSSOCK_UNROLL
        for (int moment = 0; moment < Moment::kCount; ++moment) sums[moment] += terms[moment];
      }
      if (seed < 0) continue;
      TUSSOCK_UNROLL
      for (int moment = 0; moment < Moment::kCount; ++moment)
        atomic_add_global(block, args.buffers.moments[seed].sums[moment], sums[moment]);
    }
  }
};

struct ClearMomentsKernel : SeedKernelBase<> {
  static TUSSOCK_DEVICE_INLINE void run(const ShapeArgs& args, int seed) { args.buffers.moments[seed] = {}; }
};

}  // namespace tussock::TUSSOCK_TARGET::shape
TUSSOCK_END_TARGET

#endif
