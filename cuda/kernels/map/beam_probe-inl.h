// Looks up the beam that passes nearest to a position. Projecting into the range image replaces ray casting.
#if defined(TUSSOCK_MAP_BEAM_PROBE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_BEAM_PROBE_INL_H
#undef TUSSOCK_MAP_BEAM_PROBE_INL_H
#else
#define TUSSOCK_MAP_BEAM_PROBE_INL_H
#endif

#include "kernels/map/scan-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

struct BeamProbe {
  /// A beam ends at the target if their ranges differ by less than this.
  static constexpr float kRangeToleranceM = 0.1F;

  Ints pixel;
  Floats target_range_m;
  Floats beam_range_m;  ///< 0 for no return, which is never evidence.
  Floats offset_m;      ///< The height of the beam above the target.

  TUSSOCK_DEVICE_INLINE Mask passes() const { return beam_range_m > target_range_m + kRangeToleranceM; }
};

struct ProjectedPoint {
  Ints row;
  Ints pixel;
  Floats range_m;
  Floats z;  ///< In the lidar's frame.
};

/// `position` is in the level frame.
TUSSOCK_DEVICE_INLINE ProjectedPoint project_to_image(const RangeImageView& image, const Points& position) {
  const ImageShape& shape = image.shape;
  const auto& R = image.scan->levelling.R_level_lidar;
  const Points target{dot({R[0][0], R[1][0], R[2][0]}, position), dot({R[0][1], R[1][1], R[2][1]}, position),
                      dot({R[0][2], R[1][2], R[2][2]}, position)};
  const Floats range_m = max(compute_range(target), Floats(float{kMinReturnRangeM}));
  const Ints row = find_row_by_elevation(image.elevation_table, target.z / range_m) & (kUnmatchedRowFlag - 1);
  Floats fractional_column = clamp(atan2_turns(target.y, target.x), 0.0F, 1.0F) * to_float(shape.column_count);
  if (image.column_shifts != nullptr) fractional_column = fractional_column + gather(image.column_shifts, row);
  const Ints column = select(fractional_column < to_float(shape.column_count), to_int(fractional_column), Ints(0));
  return {row, shape.origin + row * shape.stride + column, range_m, target.z};
}

/// Returns where a point of the map lay in the level frame when the sweep passed it.
TUSSOCK_DEVICE_INLINE Points to_sweep_frame(const MapArgs& args, const MapPoints& map_point) {
  const RangeImageView& image = args.image;
  const Points position = MapTransform(args).to_level(map_point);
  if (!args.placement->needs_deskew) return position;
  // If the beam has no return, one that points at the ground gives the column's time.
  constexpr float kGroundBeamSine = -0.15F;
  const ProjectedPoint projected = project_to_image(image, position);
  const Ints ground_row =
      find_row_by_elevation(image.elevation_table, kGroundBeamSine * to_float(get_downward_row_step(image))) &
      (kUnmatchedRowFlag - 1);
  const Ints center_point = gather(image.pixel_to_point, projected.pixel);
  const Ints ground_point =
      gather(image.pixel_to_point, projected.pixel + (ground_row - projected.row) * image.shape.stride);
  const Floats time_s = CloudReader(*image.scan).gather_times_s(select(center_point >= 0, center_point, ground_point));
  return deskew(*args.placement, position, -time_s);
}

/// `position` is from `to_sweep_frame`.
TUSSOCK_DEVICE_INLINE BeamProbe probe_beam(const RangeImageView& image, const Points& position) {
  const ProjectedPoint target = project_to_image(image, position);
  const Floats beam_range_m = gather(image.range, target.pixel);
  // The return gives the beam's true direction, even if it belongs to a beam that the layout lacks.
  const Floats return_offset_m =
      gather(image.z, target.pixel) * (target.range_m / max(beam_range_m, Floats(float{kMinReturnRangeM}))) -
      position.z;
  const Floats row_offset_m =
      (gather(image.row_sines, target.row) * target.range_m - target.z) * to_float(get_downward_row_step(image));
  return {target.pixel, target.range_m, beam_range_m, select(beam_range_m > 0.0F, return_offset_m, row_offset_m)};
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
