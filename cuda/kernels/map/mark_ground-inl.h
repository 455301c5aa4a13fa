// Marks the cells that have ground returns, and interpolates between adjacent beams where the ground is continuous.
#if defined(TUSSOCK_MAP_MARK_GROUND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_MARK_GROUND_INL_H
#undef TUSSOCK_MAP_MARK_GROUND_INL_H
#else
#define TUSSOCK_MAP_MARK_GROUND_INL_H
#endif

#include <cstdint>

#include "kernels/common/kernel-inl.h"
#include "kernels/map/marks-inl.h"
#include "kernels/map/scan-inl.h"
#include "kernels/map/work_lists-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

struct MarkGroundKernel : RowSegmentKernelBase<Policy::kGroundSegmentSize> {
  static constexpr int kThreadCount = Policy::kThreadCount;
  static constexpr float kInterpolationStepCells = 0.6F;

  /// All arrays are indexed like `pixels`.
  struct Shared {
    int pixels[kColumnCount + kMaxLaneCount];
    PointCache<kColumnCount> positions;  ///< In the level frame.
    PointCache<kColumnCount> map_points;
    float height_m[kColumnCount];
    // The position one map cell further along each axis of the map, and how much higher the ground surface is there.
    PolarCoordinateCache<kColumnCount> neighbors[2];
    float rise_m[2][kColumnCount];
    // The offset to the return of the next lower beam, and the number of interpolated marks along it.
    PointCache<kColumnCount> inward_offsets;
    float step_counts[kColumnCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const MapArgs& args, const Block& block, Shared& shared, int item) {
    if (!has_usable_ground(args) || !can_clear_cells(args)) return;
    const MapTransform transform(args);
    // Rows are taken from the last one, so that the row to which a CPU interpolates is still in its cache.
    const RowSegment segment = get_segment(args.image.shape, get_capacity(args) - 1 - item);
    const int pixel_count = list_first_pixels_of_cells(args, block, transform, segment, shared.pixels);
    block.sync();
    const int first = block.first_lane();
    for (int i = first; i < pixel_count; i += block.kLaneStride)
      load_positions(args, transform, shared, i, iota(i) < pixel_count);
    for (int i = first; i < pixel_count; i += block.kLaneStride) locate_neighbors(args, shared, i);
    for (int axis = 0; axis < 2; ++axis) {
      for (int i = first; i < pixel_count; i += block.kLaneStride) measure_rise(args, shared, axis, i);
    }
    for (int i = first; i < pixel_count; i += block.kLaneStride) measure_gap(args, shared, i, iota(i) < pixel_count);
    for (int i = first; i < pixel_count; i += block.kLaneStride)
      mark_cells(args, block, transform, shared, i, iota(i) < pixel_count);
  }

  /// Collective: lists the first ground pixel of each run that lies in one map cell, and returns their number.
  static TUSSOCK_DEVICE_INLINE int list_first_pixels_of_cells(const MapArgs& args, const Block& block,
                                                              const MapTransform& transform, RowSegment segment,
                                                              int* pixels) {
    const auto compute_cell_corner = [&](int pixel) {
      const MapPoints point = transform.to_map({load(args.image.x + pixel), load(args.image.y + pixel), 0.0F});
      return MapPoints{floor(point.x), floor(point.y), 0.0F};
    };
    const std::uint8_t* kinds = args.buffers.pixel_ground_kinds;
    int pixel_count = 0;
    for (int first = 0; first < segment.size; first += block.kLaneStride) {
      const int offset = first + block.first_lane();
      const int pixel = segment.first + offset;
      Mask is_selected = offset < segment.size ? load(kinds + pixel) > 0 : Mask(false);
      if (!block.may_have_active_lane(is_selected)) continue;
      if (any(is_selected)) {
        prefetch_points(args, pixel - args.image.shape.stride);
        const MapPoints corner = compute_cell_corner(pixel);
        const MapPoints previous_corner = compute_cell_corner(pixel - 1);
        const Mask continues_run =
            load(kinds + pixel - 1) > 0 && corner.x == previous_corner.x && corner.y == previous_corner.y;
        is_selected = is_selected && transform.contains(corner) && !continues_run;
      }
      pixel_count = block.append(pixels, pixel_count, is_selected, iota(pixel));
    }
    return pixel_count;
  }

  static TUSSOCK_DEVICE_INLINE void load_positions(const MapArgs& args, const MapTransform& transform, Shared& shared,
                                                   int i, Mask is_listed) {
    const Ints pixel = select(is_listed, load(shared.pixels + i), Ints(args.image.shape.origin));
    store(shared.pixels + i, pixel);
    const Points position = gather_points(args.image, pixel);
    const bool needs_deskew = args.placement->needs_deskew;
    shared.positions.set(i, position);
    shared.map_points.set(
        i, transform.to_map(needs_deskew ? deskew_if_needed(args, position, gather(args.image.pixel_to_point, pixel))
                                         : position));
    store(shared.height_m + i, gather(args.ground.height, pixel));
  }

  static TUSSOCK_DEVICE_INLINE void locate_neighbors(const MapArgs& args, Shared& shared, int i) {
    const float cos_m = args.placement->level_cos * args.map.cell_size_m;
    const float sin_m = args.placement->level_sin * args.map.cell_size_m;
    const Points position = shared.positions.get(i);
    shared.neighbors[0].set(i, compute_polar_coordinates(position.x + cos_m, position.y - sin_m));
    shared.neighbors[1].set(i, compute_polar_coordinates(position.x + sin_m, position.y + cos_m));
  }

  static TUSSOCK_DEVICE_INLINE void measure_rise(const MapArgs& args, Shared& shared, int axis, int i) {
    const Floats surface_z = load(shared.positions.z + i) - load(shared.height_m + i);
    // The surface's slope does not apply to a return that is far from it.
    store(shared.rise_m[axis] + i,
          zero_unless(abs(load(shared.height_m + i)) < args.ground.max_height_m,
                      interpolate_ground_z(args.ground, shared.neighbors[axis].get(i)) - surface_z));
  }

  static TUSSOCK_DEVICE_INLINE void measure_gap(const MapArgs& args, Shared& shared, int i, Mask is_listed) {
    const MapParams& params = args.params;
    // One missing return is skipped. More than one may be water or a dark object. An empty pixel is all zeros.
    const int inward_stride = -get_upward_stride(args.image);
    Ints inner_pixel = load(shared.pixels + i) + inward_stride;
    Floats x = gather(args.image.x, inner_pixel);
    Floats y = gather(args.image.y, inner_pixel);
    if (const Mask is_empty = x == 0.0F && y == 0.0F; any(is_empty)) {
      inner_pixel = inner_pixel + bit_if(is_empty, inward_stride);
      x = gather(args.image.x, inner_pixel);
      y = gather(args.image.y, inner_pixel);
    }
    x = x - load(shared.positions.x + i);
    y = y - load(shared.positions.y + i);
    const Floats gap_m = sqrt(square(x) + square(y));
    const Floats step_count = floor(gap_m * (1 / (kInterpolationStepCells * args.map.cell_size_m)));
    Mask interpolates = is_listed && gap_m <= params.max_gap_m && step_count > 0.0F;
    if (any(interpolates)) {
      const Floats height_m = load(shared.height_m + i);
      interpolates = interpolates && !is_in_depression(params, height_m) &&
                     gather(args.buffers.pixel_ground_kinds, inner_pixel) == int{kObserved} &&
                     abs(gather(args.ground.height, inner_pixel) - height_m) <= params.max_step_m;
      shared.inward_offsets.set(i, {x, y, gather(args.image.z, inner_pixel) - load(shared.positions.z + i)});
    }
    store(shared.step_counts + i, select(interpolates, step_count, Floats(0.0F)));
  }

  static TUSSOCK_DEVICE_INLINE void mark_cells(const MapArgs& args, const Block& block, const MapTransform& transform,
                                               const Shared& shared, int i, Mask is_listed) {
    const Points position = shared.positions.get(i);
    const MapPoints map_point = shared.map_points.get(i);
    const Ints kind = gather(args.buffers.pixel_ground_kinds, load(shared.pixels + i));
    write_ground_marks(args, block, transform, is_listed, kind, move_z_to_cell_center(shared, i, map_point), position);

    const Floats step_count = load(shared.step_counts + i);
    const Floats step_fraction = 1.0F / (step_count + 1.0F);
    for (int step = 1; any(step_count >= to_float(step)); ++step) {
      const Floats fraction = step_fraction * to_float(step);
      const Points inward = shared.inward_offsets.get(i);
      const Points offset{inward.x * fraction, inward.y * fraction, inward.z * fraction};
      const MapPoints point = transform.translate(map_point, offset);
      // In the return's own cell, its mark would supersede an interpolated one.
      const Mask is_same_cell = floor(point.x) == floor(map_point.x) && floor(point.y) == floor(map_point.y);
      write_ground_marks(args, block, transform, step_count >= to_float(step) && !is_same_cell, int{kInterpolated},
                         move_z_to_cell_center(shared, i, point), {position.x + offset.x, position.y + offset.y, 0.0F});
    }
  }

  /// Extrapolates z to the centre of the point's cell. Without this, an even slope would appear as steps.
  static TUSSOCK_DEVICE_INLINE MapPoints move_z_to_cell_center(const Shared& shared, int i, const MapPoints& point) {
    const auto compute_rise_m = [&](Floats coordinate, int axis) {
      return (floor(coordinate) + 0.5F - coordinate) * load(shared.rise_m[axis] + i);
    };
    return {point.x, point.y, point.z + (compute_rise_m(point.x, 0) + compute_rise_m(point.y, 1))};
  }
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
