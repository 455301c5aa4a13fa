// Finds points that are low enough to be ground, but whose neighbours in the range image show that they belong to an
// object on the ground.
#if defined(TUSSOCK_GROUND_OBSTACLE_BASE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_OBSTACLE_BASE_INL_H
#undef TUSSOCK_GROUND_OBSTACLE_BASE_INL_H
#else
#define TUSSOCK_GROUND_OBSTACLE_BASE_INL_H
#endif

#include "kernels/ground/stage.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::ground {

// A point is the foot of an object if a higher return lies within the largest applicable one of these horizontal radii.
inline constexpr float kFootRadiusPerHeight = 1.1F;  ///< Times the point's height, if that exceeds `foot_height_m`.
inline constexpr float kVerticalRadiusM = 0.03F;     ///< At any height; it covers the range noise on a wall.
inline constexpr float kFaceRadiusM = 0.25F;         ///< If the slope from the beam below exceeds `kMinFaceSlope`.
inline constexpr float kMinFaceSlope = 0.35F;
inline constexpr float kMinFootRiseM = 0.08F;

// A protruding point is compared with the returns of its beam on both sides.
inline constexpr float kProtrusionHalfWidthM = 1.0F;   ///< Reaches past a person who lies across the beam.
inline constexpr float kMinProtrusionHeightM = 0.06F;  ///< Above the mean of both sides; half of it above each side.
inline constexpr float kMinProtrusionDepthM = 0.2F;    ///< Nearer than each side.
inline constexpr float kMaxProtrusionRangeM = 12.0F;   ///< Farther away, slight undulations move the returns as much.

inline constexpr float kMaxSolidRangeStepM = 0.035F;  ///< Between adjacent returns from a solid.
inline constexpr float kMinBeamSpacingM = 0.12F;      ///< Where beams are closer together, grass has even ranges too.
inline constexpr float kMinLedgeHeightM = 0.08F;      ///< Above the beam below.

/// The offset from one return to another.
struct Rise {
  Floats height_m;
  Floats run_squared_m2;
};

TUSSOCK_DEVICE_INLINE Rise compute_rise(const Points& from, const Points& to) {
  return {to.z - from.z, square(to.x - from.x) + square(to.y - from.y)};
}

/// The height is 0 if the pixel below is empty or higher.
TUSSOCK_DEVICE_INLINE Rise compute_rise_from_below(const RangeImageView& image, int index, int upward_stride) {
  const Rise rise = compute_rise(load_points(image, index - upward_stride), load_points(image, index));
  return {zero_unless(load(image.range + index - upward_stride) > 0.0F, max(rise.height_m, Floats(0.0F))),
          rise.run_squared_m2};
}

/// Whether a higher beam has a return that is horizontally near and too high to be ground. Only the lanes of `is_low`
/// are defined.
TUSSOCK_DEVICE_INLINE Mask is_foot(const RangeImageView& image, const GroundParams& params, int index,
                                   int upward_stride, Mask is_low, Floats height_m) {
  const Points point = load_points(image, index);
  const Floats min_rise_m = max(params.max_height_m - max(height_m, Floats(0.0F)), Floats(kMinFootRiseM));
  const Floats no_return_m2 = 1e30F;
  Floats min_run_squared_m2 = no_return_m2;
  for (int row_offset = 1; row_offset <= kHaloRowCount; row_offset *= 2) {
    const Rise rise = compute_rise(point, load_points(image, index + row_offset * upward_stride));
    min_run_squared_m2 = min(min_run_squared_m2, select(rise.height_m > min_rise_m, rise.run_squared_m2, no_return_m2));
  }
  const Floats max_radius_m = max(kFootRadiusPerHeight * height_m, Floats(kFaceRadiusM));
  if (!any(is_low && min_run_squared_m2 < square(max_radius_m))) return Mask(false);

  const Rise from_below = compute_rise_from_below(image, index, upward_stride);
  const Mask is_on_face = square(from_below.height_m) > kMinFaceSlope * kMinFaceSlope * from_below.run_squared_m2;
  const Floats radius_m = max(zero_unless(height_m > params.foot_height_m, kFootRadiusPerHeight * height_m),
                              select(is_on_face, Floats(kFaceRadiusM), Floats(kVerticalRadiusM)));
  return min_run_squared_m2 < square(radius_m);
}

/// Whether a point may lie on a solid rather than on a tuft of grass: it has its neighbours' range, or tops a ledge.
TUSSOCK_DEVICE_INLINE Mask may_be_solid(const RangeImageView& image, int index, int upward_stride) {
  const Rise from_below = compute_rise_from_below(image, index, upward_stride);
  const Floats range = load(image.range + index);
  const auto has_same_range = [&](int offset) {
    return abs(load(image.range + index + offset) - range) < kMaxSolidRangeStepM;
  };
  return (has_same_range(-1) && has_same_range(1) && from_below.run_squared_m2 > kMinBeamSpacingM * kMinBeamSpacingM) ||
         has_same_range(upward_stride) || from_below.height_m > kMinLedgeHeightM;
}

/// Whether a point is nearer and higher than its beam's returns on both sides. This detects a low object that only one
/// beam hits.
TUSSOCK_DEVICE_INLINE Mask is_protruding(const RangeImageView& image, Pixel pixel) {
  const int column_count = image.shape.column_count;
  const Floats range = load(image.range + pixel.index);
  const Floats half_width_turns =
      (kProtrusionHalfWidthM / kRadiansPerTurn) / max(range, Floats(2 * kProtrusionHalfWidthM));
  const Ints offset = to_int(half_width_turns * to_float(column_count)) + 1;
  const Ints column = iota(pixel.column);
  const Ints left = iota(pixel.index) - select(column < offset, offset - column_count, offset);
  const Ints right = iota(pixel.index) + select(column + offset < column_count, offset, offset - column_count);

  const Floats above_left_m = load(image.z + pixel.index) - gather(image.z, left);
  const Floats above_right_m = load(image.z + pixel.index) - gather(image.z, right);
  const Mask is_higher = above_left_m + above_right_m > 2 * kMinProtrusionHeightM &&
                         min(above_left_m, above_right_m) > kMinProtrusionHeightM / 2;
  if (!any(is_higher)) return is_higher;
  return is_higher && min(gather(image.range, left), gather(image.range, right)) > range + kMinProtrusionDepthM;
}

/// Whether a point belongs to an object that stands or lies on the ground. Only the lanes of `is_low` are defined.
TUSSOCK_DEVICE_INLINE Mask is_obstacle_base(const RangeImageView& image, const GroundParams& params, Pixel pixel,
                                            int upward_stride, Mask is_low, Floats height_m) {
  const Mask foot_mask = is_foot(image, params, pixel.index, upward_stride, is_low, height_m);
  Mask candidate_mask =
      is_low && height_m > params.foot_height_m && !foot_mask && load(image.range + pixel.index) < kMaxProtrusionRangeM;
  if (any(candidate_mask)) candidate_mask = candidate_mask && may_be_solid(image, pixel.index, upward_stride);
  if (!any(candidate_mask)) return foot_mask;
  return foot_mask || (candidate_mask && is_protruding(image, pixel));
}

}  // namespace tussock::TUSSOCK_TARGET::ground
TUSSOCK_END_TARGET

#endif
