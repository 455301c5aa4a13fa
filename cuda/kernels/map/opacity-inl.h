// Evidence over time for a solid object inside passable foliage. Single scans often label such an object foliage, and
// dense grass can look solid from one viewpoint. But only a solid stops the beams from every viewpoint.
#if defined(TUSSOCK_MAP_OPACITY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_OPACITY_INL_H
#undef TUSSOCK_MAP_OPACITY_INL_H
#else
#define TUSSOCK_MAP_OPACITY_INL_H
#endif

#include "kernels/map/history-inl.h"
#include "kernels/map/scan-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// An opacity of 1 has this many steps. Marks and `CellHistory` hold these steps.
inline constexpr float kOpacityStepCount = 512;

/// Returns the height over which the beams below a return end at its horizontal range, less twice that over which they
/// pass. Beams that end earlier or give no return do not count. Three columns are averaged.
template <class Pixels>
TUSSOCK_DEVICE_INLINE Floats measure_opaque_height_m(const MapArgs& args, const Returns& returns, const Pixels& pixels,
                                                     Floats range_m) {
  constexpr float kRangeToleranceM = 0.04F;
  constexpr float kMinBeamHeightM = 0.03F;
  const RangeImageView& image = args.image;
  const int down = -get_upward_stride(image);
  const Floats direction_x = returns.position.x / range_m;
  const Floats direction_y = returns.position.y / range_m;
  const Floats row_height_m = square(returns.range_m) / range_m * args.local_features.radians_per_row;
  Ints balance = 3;
  for (int row = 1; row <= kHaloRowCount; ++row) {
    const Mask is_above_ground = returns.height_m - row_height_m * to_float(row) > kMinBeamHeightM;
    TUSSOCK_UNROLL
    for (int column = -1; column <= 1; ++column) {
      const int offset = row * down + column;
      const Floats excess_m =
          pixels.read(image.x + offset) * direction_x + pixels.read(image.y + offset) * direction_y - range_m;
      balance = balance + zero_unless(is_above_ground && excess_m > -kRangeToleranceM,
                                      select(excess_m < kRangeToleranceM, Ints(1), Ints(-2)));
    }
  }
  return to_float(balance) * row_height_m * (1.0F / 3);
}

/// Returns the fraction of nine pairs of opposite neighbours, up to 10 cm away, that lie on one surface with the return
/// at `pixel`. A rock leans away, so it has no opaque height, but it is wider than any blade.
TUSSOCK_DEVICE_INLINE Floats measure_smoothness(const MapArgs& args, Ints pixel, Floats range_m) {
  constexpr float kProbeSpacingM = 0.025F;
  constexpr int kProbeCount = 4;
  constexpr float kMaxBendM = 0.06F;
  constexpr float kMaxDepthM = 0.15F;
  const RangeImageView& image = args.image;
  const Floats column_width_m = max(range_m, Floats(float{kMinReturnRangeM})) * args.local_features.radians_per_column;
  const Ints step =
      to_int(clamp(kProbeSpacingM / column_width_m + 0.5F, 1.0F, to_float(kHaloColumnCount / kProbeCount)));
  Ints pair_count = 0;
  const auto test_pair = [&](Ints offset) {
    const Floats depth_m = gather(image.range, pixel + offset) - range_m;
    const Floats opposite_depth_m = gather(image.range, pixel - offset) - range_m;
    increment_if(abs(depth_m + opposite_depth_m) < kMaxBendM && abs(depth_m) < kMaxDepthM, pair_count);
  };
  for (int probe = 1; probe <= kProbeCount; ++probe) test_pair(step * probe);
  for (int probe = -2; probe <= 2; ++probe) test_pair((step * (3 * probe) >> 1) + image.shape.stride);
  return to_float(pair_count) * (1.0F / 9);
}

/// Returns the opacity of the returns in `active_mask`: their score, plus the evidence of a post or of a rock.
template <class Pixels>
TUSSOCK_DEVICE_INLINE Ints measure_opacity(const MapArgs& args, Mask active_mask, const Returns& returns,
                                           const Pixels& pixels) {
  constexpr float kMaxRangeM = 4.5F;  // Further away, too few beams reach an object inside foliage.
  constexpr float kMinRangeM = 0.3F;
  constexpr float kMaxOpaqueHeightM = 0.5F;
  constexpr float kOpacityPerM = 2;
  constexpr float kSmoothOpacity = 0.9F;
  Floats opacity = args.params.score_evidence.opacity_per_score * gather_classifier_scores(args, active_mask, returns);
  const Floats range_m = max(sqrt(square(returns.position.x) + square(returns.position.y)), Floats(kMinRangeM));
  if (const Mask is_near = active_mask && range_m < kMaxRangeM; any(is_near)) {
    const Floats height_m = clamp(measure_opaque_height_m(args, returns, pixels, range_m), 0.0F, kMaxOpaqueHeightM);
    const Floats smoothness =
        measure_smoothness(args, select(is_near, pixels.get_indices(), Ints(args.image.shape.origin)), returns.range_m);
    opacity = opacity + zero_unless(is_near, max(kOpacityPerM * height_m, kSmoothOpacity * square(smoothness)));
  }
  return to_int(clamp(opacity * float{kOpacityStepCount}, 1.0F, float{CellHistory::kMaxOpacity}));
}

/// Moves a cell's opacity towards `mark`, the max over its returns in this scan, or 0 for none. Scans from one
/// viewpoint repeat their errors, so a scan's weight grows with the distance that the robot has moved.
TUSSOCK_DEVICE_INLINE Ints update_opacity(const MapPlacement& placement, Ints previous, Ints mark, Floats distance_m) {
  constexpr float kMaxWeight = 0.25F;
  constexpr float kWeightPerM = 0.7F;
  // An object is partly occluded from most viewpoints, so a lower mark counts less, unless it is far lower.
  constexpr float kDecreaseFactor = 0.6F;
  // Nearer than this, beams reach an object from above, and the classifier seldom recognizes it.
  constexpr float kMinDecreaseDistanceM = 1.5F;
  const float motion_weight = min(placement.lidar_motion_m * kWeightPerM, kMaxWeight);
  const Floats weight = select(previous == 0 || mark * 4 < previous, Floats(kMaxWeight),
                               select(mark < previous, Floats(motion_weight * kDecreaseFactor), Floats(motion_weight)));
  const Ints updated = to_int(interpolate_linear(to_float(previous), to_float(mark), weight) + 0.5F);
  return select(mark > 0 && (mark > previous || distance_m > kMinDecreaseDistanceM), max(updated, Ints(1)), previous);
}

/// Returns the opacity on the scale of `Map::solid`: 0 up to an opacity of 0.3, and lethal from 0.59.
TUSSOCK_DEVICE_INLINE Ints convert_opacity_to_solidity(Ints opacity) { return clamp((opacity - 154) * 7 >> 4, 0, 255); }

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
