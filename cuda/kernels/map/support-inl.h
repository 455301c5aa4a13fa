// How an object continues around a return. This determines which later beams can show that it has gone.
#if defined(TUSSOCK_MAP_SUPPORT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_SUPPORT_INL_H
#undef TUSSOCK_MAP_SUPPORT_INL_H
#else
#define TUSSOCK_MAP_SUPPORT_INL_H
#endif

#include "kernels/map/marks-inl.h"
#include "kernels/map/scan-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// Within a frame, a greater value makes a better representative point.
enum Support {
  kUnsupported,
  kContinuesAbove,
  kContinuesBelow,
  kSpan,  ///< Thin and horizontal, with open space above and below: a bar, a rail, a chain or a wire.
  kContinuesBothWays,
};
inline constexpr int kSupportBits = 3;

/// Whether the returns about 8 and 16 cm to each side lie on one straight line with the return at `pixel`.
TUSSOCK_DEVICE_INLINE Mask is_on_horizontal_line(const RangeImageView& image, Ints pixel, Floats range_m) {
  constexpr float kProbeSpacingM = 0.08F;
  constexpr float kMaxBendM = 0.08F;
  constexpr float kMaxObliquity = 3;  // The change of range per unit of lateral distance.
  const Floats column_width_m =
      max(range_m, Floats(float{kMinReturnRangeM})) * (kRadiansPerTurn / to_float(image.shape.column_count));
  const Ints column_step = to_int(clamp(kProbeSpacingM / column_width_m + 0.5F, 1.0F, 0.5F * kHaloColumnCount));
  // Very near the lidar, the halo is too narrow for that spacing.
  Mask is_on_line = column_width_m * to_float(column_step) > 0.7F * kProbeSpacingM;
  TUSSOCK_UNROLL
  for (int probe = 1; probe <= 2; ++probe) {
    const Floats left_m = gather(image.range, pixel + column_step * probe) - range_m;
    const Floats right_m = gather(image.range, pixel - column_step * probe) - range_m;
    is_on_line = is_on_line && abs(left_m + right_m) < kMaxBendM &&
                 abs(left_m) < kMaxBendM + kMaxObliquity * column_width_m * to_float(column_step * probe);
  }
  return is_on_line;
}

/// Returns the `Support` of the returns in `active_mask`.
template <class Pixels>
TUSSOCK_DEVICE_INLINE Ints classify_support(const MapArgs& args, Mask active_mask, const Returns& returns,
                                            const Pixels& pixels) {
  constexpr float kToleranceM = 0.15F;
  constexpr float kTolerancePerM = 0.01F;
  constexpr float kMaxGroundedHeightM = 0.3F;  // A lower return stands on the ground, unless a beam passes under it.
  constexpr float kMaxGrazingStepM = 1.0F;  // Between the beams on a surface that is seen from above, such as a roof.
  const RangeImageView& image = args.image;
  const int up = get_upward_stride(image);
  const Floats tolerance_m = kToleranceM + kTolerancePerM * returns.range_m;
  const Floats below_range_m = pixels.read(image.range - up);
  const Floats below_m = below_range_m - returns.range_m;
  const Floats above_m = pixels.read(image.range + up) - returns.range_m;

  const Mask passes_below = below_m > tolerance_m;
  const Mask is_ground_below = below_range_m > 0.0F && pixels.read(args.ground.is_ground - up) > 0;
  const Mask continues_below =
      !passes_below && (returns.height_m < kMaxGroundedHeightM || below_m > -tolerance_m ||
                        (below_range_m > 0.0F && below_m > -kMaxGrazingStepM && !is_ground_below));
  const Mask continues_above = abs(above_m) < tolerance_m;
  Mask is_span = active_mask && !continues_below && !continues_above && (passes_below || is_ground_below);
  if (any(is_span))
    is_span = is_span && is_on_horizontal_line(image, select(is_span, pixels.get_indices(), Ints(image.shape.origin)),
                                               returns.range_m);
  return select(continues_below, select(continues_above, Ints(int{kContinuesBothWays}), Ints(int{kContinuesBelow})),
                select(is_span, Ints(int{kSpan}), bit_if(continues_above, kContinuesAbove)));
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
