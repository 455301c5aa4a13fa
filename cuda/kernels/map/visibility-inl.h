// Tests whether the scan's beams pass through a stored point. Only a beam that returns from behind it is evidence.
#if defined(TUSSOCK_MAP_VISIBILITY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_VISIBILITY_INL_H
#undef TUSSOCK_MAP_VISIBILITY_INL_H
#else
#define TUSSOCK_MAP_VISIBILITY_INL_H
#endif

#include "kernels/map/beam_probe-inl.h"
#include "kernels/map/support-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// The outcome for three beams: the one through the point, and one about 5 cm to each side. 0 if there is no evidence.
struct VisibilityResult {
  static constexpr int kBinCount = 8;  ///< Around a span, the height at which beams pass is recorded in this many bins.
  static constexpr int kPassingCountShift = kBinCount;
  /// All three beams pass, the adjacent rows have returns, and the columns are so close that a thin post cannot stand
  /// between them.
  static constexpr int kConclusiveBit = 1 << 10;
  static constexpr int kOccludedSideBit = 1 << 11;  ///< A lateral beam ends before the point.
  static constexpr int kExactBit = 1 << 12;         ///< The beam passes at the point's own height.

  Ints bits;

  /// The number of beams that end beyond the point. It is 0 unless the centre beam does, and none ends at the point.
  TUSSOCK_DEVICE_INLINE Ints passing_count() const { return bits >> kPassingCountShift & 3; }
  TUSSOCK_DEVICE_INLINE Ints passed_bins() const { return bits & ((1 << kBinCount) - 1); }
  TUSSOCK_DEVICE_INLINE Mask is_conclusive() const { return has_bits(bits, kConclusiveBit); }
  TUSSOCK_DEVICE_INLINE Mask is_exact() const { return has_bits(bits, kExactBit); }
  TUSSOCK_DEVICE_INLINE Mask is_open() const { return passing_count() >= 2 && !has_bits(bits, kOccludedSideBit); }
};

/// Requires `can_clear_cells(args)`.
class VisibilityChecker {
 public:
  TUSSOCK_DEVICE_INLINE explicit VisibilityChecker(const MapArgs& args) : args_(args) {}

  /// `support` holds `Support` values, and `is_solid` is false for the top of foliage.
  TUSSOCK_DEVICE_INLINE VisibilityResult check_visibility(Mask active_mask, const MapPoints& map_point, Ints support,
                                                          Mask is_solid) const {
    const Points position = to_sweep_frame(args_, map_point);
    const Mask continues_below = support == int{kContinuesBelow} || support == int{kContinuesBothWays};
    const Mask continues_above = support == int{kContinuesAbove} || support == int{kContinuesBothWays};
    const Floats margin_m =
        select(support == int{kSpan}, Floats(float{kSpanMarginM}),
               select(support == int{kUnsupported}, Floats(2 * kExactMarginM), Floats(float{kExactMarginM})));
    const Floats below_m = select(continues_below, Floats(float{kContinuationM}), margin_m);
    const Floats above_m = select(continues_above, Floats(float{kContinuationM}), margin_m);
    const Floats aim_m = 0.5F * (above_m - below_m);

    const BeamProbe beam = probe_beam(args_.image, {position.x, position.y, position.z + aim_m});
    active_mask = active_mask && abs(beam.offset_m) < 0.5F * (above_m + below_m);
    const Floats offset_m = beam.offset_m + aim_m;
    const Floats bin = clamp((offset_m + kSpanMarginM) * (0.5F * VisibilityResult::kBinCount / kSpanMarginM), 0.0F,
                             VisibilityResult::kBinCount - 1.0F);
    const Ints bin_bit = to_int(bits_to_float((to_int(bin) + 127) << 23));
    const Ints passes = count_passing_beams(active_mask, beam);
    const Ints bits =
        zero_unless(passes != 0, passes | bin_bit | bit_if(abs(offset_m) < kExactMarginM, VisibilityResult::kExactBit));

    const Mask has_no_background = active_mask && is_solid && continues_below && beam.beam_range_m == 0.0F;
    if (!any(has_no_background)) return {bits};
    return {bits | check_base(has_no_background, position)};
  }

 private:
  static constexpr float kExactMarginM = 0.015F;
  static constexpr float kSpanMarginM = 0.06F;
  static constexpr float kContinuationM = 0.12F;  ///< How far an object is assumed to extend towards an adjacent beam.
  static constexpr float kLateralOffsetM = 0.05F;
  static constexpr float kMinPostWidthM = 0.1F;

  /// A beam through the top of an object may have nothing to return from. If the object reached down from there, a beam
  /// through its base is evidence instead, though never conclusive.
  TUSSOCK_DEVICE_INLINE Ints check_base(Mask active_mask, const Points& position) const {
    constexpr float kBaseHeightM = 0.5F;
    const Floats base_z = interpolate_ground_z(args_.ground, position.x, position.y) + kBaseHeightM;
    const BeamProbe beam = probe_beam(args_.image, {position.x, position.y, base_z});
    active_mask =
        active_mask && Mask(has_ground(args_.ground)) && base_z < position.z && abs(beam.offset_m) < kContinuationM;
    return count_passing_beams(active_mask, beam) & ~VisibilityResult::kConclusiveBit;
  }

  /// Returns the bits of a `VisibilityResult` that describe `center` and its two lateral beams.
  TUSSOCK_DEVICE_INLINE Ints count_passing_beams(Mask active_mask, const BeamProbe& center) const {
    const RangeImageView& image = args_.image;
    active_mask = active_mask && center.passes();
    if (!any(active_mask)) return 0;
    const Floats column_spacing_m = center.target_range_m * (kRadiansPerTurn / to_float(image.shape.column_count));
    const Ints column_offset = to_int(clamp(kLateralOffsetM / column_spacing_m + 0.5F, 1.0F, float{kHaloColumnCount}));
    Ints passing_count = 1;
    Mask is_occluded(false);
    TUSSOCK_UNROLL
    for (int side = -1; side <= 1; side += 2) {
      const Floats range_m = gather(image.range, center.pixel + column_offset * side);
      const Floats excess_m = range_m - center.target_range_m;
      increment_if(excess_m > 0.0F, passing_count);
      is_occluded = is_occluded || (range_m > 0.0F && excess_m < 0.0F);
      active_mask = active_mask && abs(excess_m) > float{BeamProbe::kRangeToleranceM};
    }
    // Projection may miss the point's own row by one. If that beam has no return, the object may merely be dark.
    const Mask has_adjacent_rows = min(gather(image.range, center.pixel - image.shape.stride),
                                       gather(image.range, center.pixel + image.shape.stride)) > 0.0F;
    return zero_unless(active_mask,
                       passing_count << VisibilityResult::kPassingCountShift |
                           bit_if(is_occluded, VisibilityResult::kOccludedSideBit) |
                           bit_if(passing_count == 3 && has_adjacent_rows && column_spacing_m < kMinPostWidthM,
                                  VisibilityResult::kConclusiveBit));
  }

  const MapArgs& args_;
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
