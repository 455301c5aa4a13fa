// The ground that a cell stores, and how a scan and the robot's footprint update it.
#if defined(TUSSOCK_MAP_CELL_GROUND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_CELL_GROUND_INL_H
#undef TUSSOCK_MAP_CELL_GROUND_INL_H
#else
#define TUSSOCK_MAP_CELL_GROUND_INL_H
#endif

#include "kernels/map/marks-inl.h"
#include "kernels/map/scan-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// Returns the value of `Map::ground_z_m` for unknown ground: a NaN with the same bits on every processor.
TUSSOCK_DEVICE_INLINE Floats get_unknown_ground_z() {
  constexpr int kNanBits = 0x7FC00000;
  return bits_to_float(kNanBits);
}

/// From the most significant bit: z in the map frame, in steps of 1/256 m, and the `GroundKind`. 0 if unknown.
struct CellGround {
  static constexpr float kStepsPerM = 256;

  Ints bits;

  template <class Number>
  static TUSSOCK_DEVICE_INLINE auto quantize_z(Number z) {
    return to_int(floor(clamp(z * float{kStepsPerM}, -1e8F, 1e8F) + 0.5F));
  }
  static TUSSOCK_DEVICE_INLINE CellGround pack(Ints kind, Ints z_steps) {
    return {z_steps * (1 << kGroundKindBits) + kind};
  }
  /// `lidar_z_steps` is the quantized z of the lidar, including any correction.
  static TUSSOCK_DEVICE_INLINE CellGround from_mark(const GroundMark& mark, Ints lidar_z_steps) {
    static_assert(kStepsPerM == 2 * GroundMark::kDepthStepsPerM);
    return pack(mark.kind(), lidar_z_steps + GroundMark::kDepthStepCount - (mark.depth() << 1));
  }

  TUSSOCK_DEVICE_INLINE Ints z_steps() const { return bits >> kGroundKindBits; }
  TUSSOCK_DEVICE_INLINE Ints kind() const { return bits & ((1 << kGroundKindBits) - 1); }
  TUSSOCK_DEVICE_INLINE Floats z_m() const { return to_float(z_steps()) * (1 / kStepsPerM); }
  TUSSOCK_DEVICE_INLINE Mask is_known() const { return bits != 0; }
  TUSSOCK_DEVICE_INLINE Mask is_measured() const { return kind() > int{kUnderFoliage}; }
  TUSSOCK_DEVICE_INLINE Mask is_measured_level() const { return is_measured() && kind() != int{kDepression}; }
  TUSSOCK_DEVICE_INLINE Mask is_known_and_not_depression() const { return is_known() && kind() != int{kDepression}; }
};

struct AssumedFreeRegion {
  Mask is_in_footprint;
  Mask is_in_clear_radius;
};

/// Both ends are included.
struct RowRange {
  int first;
  int last;

  TUSSOCK_DEVICE_INLINE bool contains(int row) const { return row >= first && row <= last; }
};

/// Returns a range of rows that contains the `AssumedFreeRegion`.
TUSSOCK_DEVICE_INLINE RowRange compute_rows_near_robot(const MapArgs& args) {
  const MapPlacement& placement = *args.placement;
  const float radius_m = args.params.half_length_m + args.params.half_width_m + placement.clear_radius_m;
  const auto to_row = [&](float y) { return to_int(floor(clamp(y / args.map.cell_size_m, -1e6F, 1e6F))); };
  return {to_row(placement.robot_y_m - radius_m), to_row(placement.robot_y_m + radius_m)};
}

/// Returns the horizontal offsets of the cells' centres from the robot, in metres along the map's axes.
TUSSOCK_DEVICE_INLINE Points compute_offset_from_robot(const MapArgs& args, MapCells cells) {
  const MapPoints centers = cells.get_centers();
  return {centers.x * args.map.cell_size_m - args.placement->robot_x_m,
          centers.y * args.map.cell_size_m - args.placement->robot_y_m, 0.0F};
}

TUSSOCK_DEVICE_INLINE Floats compute_distance_to_robot_m(const MapArgs& args, MapCells cells) {
  return compute_range(compute_offset_from_robot(args, cells));
}

TUSSOCK_DEVICE_INLINE AssumedFreeRegion compute_assumed_free_region(const MapArgs& args, MapCells cells) {
  const MapPlacement& placement = *args.placement;
  const auto [x, y, z] = compute_offset_from_robot(args, cells);
  return {abs(x * placement.heading_cos + y * placement.heading_sin) < args.params.half_length_m &&
              abs(y * placement.heading_cos - x * placement.heading_sin) < args.params.half_width_m,
          x * x + y * y < square(placement.clear_radius_m)};
}

/// An observation replaces any stored ground. Any other kind of mark replaces only a kind that is not greater.
TUSSOCK_DEVICE_INLINE CellGround apply_ground_mark(const CellGround& previous, const GroundMark& mark,
                                                   Ints lidar_z_steps) {
  const CellGround marked = CellGround::from_mark(mark, lidar_z_steps);
  return {select(mark.kind() < clamp(previous.kind(), int{kAssumedFree}, int{kObserved}), previous.bits, marked.bits)};
}

/// Gives the height of the ground surface to unmeasured cells in the footprint, and to unknown ones in the clear
/// radius.
TUSSOCK_DEVICE_INLINE CellGround apply_assumed_free_region(const MapArgs& args, MapCells cells,
                                                           const CellGround& ground) {
  const AssumedFreeRegion region = compute_assumed_free_region(args, cells);
  const Mask is_assumed_free =
      (region.is_in_footprint && !ground.is_measured()) || (region.is_in_clear_radius && !ground.is_known());
  if (!any(is_assumed_free) || !has_usable_ground(args)) return ground;
  const Points position = MapTransform(args).to_level(cells.get_centers());
  const Ints z_steps =
      CellGround::quantize_z(interpolate_ground_z(args.ground, position.x, position.y) + args.placement->lidar_z_m +
                             HeightCorrector(args).compute_correction_m(cells.get_centers()));
  return {select(is_assumed_free, CellGround::pack(int{kAssumedFree}, z_steps).bits, ground.bits)};
}

/// Returns the lanes of `active_mask` whose stored `point` is level with the cell's ground, as on the far wall of
/// a ditch. No beam passes through such a point, so the visibility test cannot remove it. The four adjacent cells must
/// be measured and no lower, which excludes the top of a rock. `ground` points at the cells' `CellGround` words.
TUSSOCK_DEVICE_INLINE Mask is_part_of_ground(const MapPlacement& placement, Mask active_mask, const MapPoints& point,
                                             const int* ground, int row_stride) {
  constexpr float kToleranceM = 0.05F;
  const CellGround center{load(ground)};
  const Floats height_m = point.z + placement.lidar_z_m - center.z_m();
  const auto is_level = [&](int offset) {
    const CellGround other{load(ground + offset)};
    return other.is_measured() && center.z_m() - other.z_m() < kToleranceM;
  };
  return active_mask && height_m < kToleranceM && is_level(-1) && is_level(1) && is_level(-row_stride) &&
         is_level(row_stride);
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
