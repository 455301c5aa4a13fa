// The rank of a solid point: its weight as evidence, and then how suitable it is for a visibility test.
//
// The weight matters in foliage that the robot may push through. The classifier is biased towards solid, so that nearby
// grass has false solid labels in every frame.
#if defined(TUSSOCK_MAP_SOLID_RANK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_SOLID_RANK_INL_H
#undef TUSSOCK_MAP_SOLID_RANK_INL_H
#else
#define TUSSOCK_MAP_SOLID_RANK_INL_H
#endif

#include "kernels/map/marks-inl.h"
#include "kernels/map/scan-inl.h"
#include "kernels/map/support-inl.h"
#include "tussock/label.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

inline constexpr int kMaxWeight = 15;

/// From the most significant bit: the weight, the `Support`, and the rank of the height.
struct SolidRank {
  static constexpr int kHeightBits = 3;
  /// The rank of an isolated return. Every other solid point has a greater rank.
  static constexpr int kIsolatedReturn = 1;

  Ints bits;

  static TUSSOCK_DEVICE_INLINE SolidRank pack(Ints weight, Ints support, Floats height_m) {
    // A point at this height stays in view longest, and the beams that pass it end on the ground behind it.
    constexpr float kPreferredHeightM = 0.3F;
    constexpr float kRanksPerM = 5;
    constexpr float kMaxHeightRank = (1 << kHeightBits) - 1;
    const Floats height_rank = kMaxHeightRank + 0.5F - abs(height_m - kPreferredHeightM) * kRanksPerM;
    return {(weight << kSupportBits | support) << kHeightBits |
            to_int(clamp(height_rank, kIsolatedReturn + 1.0F, kMaxHeightRank))};
  }

  TUSSOCK_DEVICE_INLINE Ints weight() const { return bits >> (kSupportBits + kHeightBits); }
  TUSSOCK_DEVICE_INLINE Ints support() const { return bits >> kHeightBits & ((1 << kSupportBits) - 1); }
};

/// Estimates the height plus the width of the object at `pixel`, from the nearby beams that end at the same range.
TUSSOCK_DEVICE_INLINE Floats estimate_extent_m(const MapArgs& args, Ints pixel, const Points& position) {
  constexpr float kRangeToleranceM = 0.045F;
  constexpr float kProbeSpacingM = 0.04F;  // Wider than a blade of grass.
  constexpr int kLateralProbeCount = 4;    // On each side.
  const LocalFeatureView& features = args.local_features;
  const Floats range_m = max(sqrt(square(position.x) + square(position.y)), Floats(float{kMinReturnRangeM}));
  const auto count_matches = [&](Ints offset) {
    const auto has_same_range = [&](Ints other) {
      const Floats other_m = to_float(gather(features.horizontal_range, other)) * (1 / features.steps_per_m);
      return bit_if(abs(other_m - range_m) < kRangeToleranceM, 1);
    };
    return has_same_range(pixel + offset) + has_same_range(pixel - offset);
  };
  Ints vertical_count = 1;
  for (int row_offset = 1; row_offset <= kHaloRowCount; ++row_offset)
    vertical_count = vertical_count + count_matches(row_offset * args.image.shape.stride);
  const Floats column_width_m = range_m * features.radians_per_column;
  const Ints column_step =
      to_int(clamp(kProbeSpacingM / column_width_m + 0.5F, 1.0F, to_float(kHaloColumnCount / kLateralProbeCount)));
  Ints lateral_count = 0;
  for (int probe = 1; probe <= kLateralProbeCount; ++probe)
    lateral_count = lateral_count + count_matches(column_step * probe);
  return to_float(vertical_count) * range_m * features.radians_per_row +
         to_float(lateral_count * column_step) * column_width_m;
}

/// Returns 0 to `kMaxWeight`. For an uncertain label of the learned method, the weight is proportional to the square of
/// the log odds and to the object's extent, which is small for a single leaf.
TUSSOCK_DEVICE_INLINE Ints compute_solid_weight(const MapArgs& args, Mask is_solid, const Returns& returns,
                                                Ints pixel) {
  constexpr float kMaxWeightScore = 0.97F;
  constexpr float kZeroWeightScore = 0.3F;
  constexpr float kMaxExtentM = 0.6F;
  constexpr float kReferenceRangeM = 2.5F;
  constexpr float kMaxRangeFactor = 2;
  constexpr int kUnknownLabelWeight = 2;

  const Mask has_solid_label = returns.label > static_cast<int>(Label::kFoliage);
  const Ints default_weight = select(has_solid_label, Ints(kMaxWeight), Ints(kUnknownLabelWeight));
  const bool is_learned_method = args.local_features.horizontal_range != nullptr;
  if (!can_push_through_foliage(args.params) || !is_learned_method || !any(is_solid && has_solid_label))
    return default_weight;
  const Floats point_score = gather_classifier_scores(args, is_solid, returns);
  const Mask is_uncertain = is_solid && has_solid_label && point_score < args.params.score_evidence.min_certain_score;
  if (!any(is_uncertain)) return default_weight;

  const Floats score = clamp(point_score, kZeroWeightScore, kMaxWeightScore);
  const Floats log_odds = log2_approx(score / (1.0F - score) * ((1 - kZeroWeightScore) / kZeroWeightScore));
  // At longer ranges there are fewer false labels per cell, and also fewer beams that reach an object inside foliage.
  const Floats range_factor = clamp(returns.range_m * (1 / kReferenceRangeM), 1.0F, kMaxRangeFactor);
  const Floats weight = square(log_odds * range_factor) *
                        min(estimate_extent_m(args, pixel, returns.position), Floats(kMaxExtentM)) *
                        args.params.score_evidence.weight_per_m;
  return select(is_uncertain, to_int(min(weight + 0.5F, Floats(float{kMaxWeight}))), default_weight);
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
