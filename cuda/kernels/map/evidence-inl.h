// How solids and foliage are added to a cell and removed from it.
//
// In the open, one return makes a cell lethal. In foliage, that takes one return of max weight or several lighter ones.
// Only beams that pass through the stored point remove either; elapsed time, missing returns and returns from the
// foliage do not. The exceptions are in isolated_returns-inl.h and moving_objects-inl.h.
#if defined(TUSSOCK_MAP_EVIDENCE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_EVIDENCE_INL_H
#undef TUSSOCK_MAP_EVIDENCE_INL_H
#else
#define TUSSOCK_MAP_EVIDENCE_INL_H
#endif

#include "kernels/map/history-inl.h"
#include "kernels/map/marks-inl.h"
#include "kernels/map/opacity-inl.h"
#include "kernels/map/solid_rank-inl.h"
#include "tussock/map.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

struct NonGroundState {
  RepresentativePoint solid;
  Ints evidence;  ///< From 0 to 255. It is 0 exactly if there is no solid point.
  RepresentativePoint foliage;
  CellHistory history;
};

struct CellPoints {
  RepresentativePoint solid;
  RepresentativePoint foliage;

  TUSSOCK_DEVICE_INLINE Mask has_any() const { return (solid.bits | foliage.bits) > 0; }
};

/// The cells with a stored point that this scan's marks do not confirm, and that therefore needs a visibility test.
struct UnconfirmedMasks {
  Mask solid;
  Mask foliage;
};

/// The results of those tests. They are 0 in the other cells.
struct CellVisibility {
  VisibilityResult solid;
  VisibilityResult foliage;
};

TUSSOCK_DEVICE_INLINE Mask is_above_clearance(const MapParams& params, const RepresentativePoint& foliage) {
  return foliage.rank() > to_int(params.clearance_m * 100);
}

/// Whether `solid` is a span that is clear of any foliage.
TUSSOCK_DEVICE_INLINE Mask is_exposed_span(const MapParams& params, const RepresentativePoint& solid,
                                           const RepresentativePoint& foliage) {
  constexpr float kMinHeightAboveFoliageM = 0.25F;
  return SolidRank{solid.rank()}.support() == int{kSpan} &&
         (!is_above_clearance(params, foliage) || solid.compute_height_above_m(foliage) > kMinHeightAboveFoliageM);
}

/// Returns the value of `Map::solid`.
TUSSOCK_DEVICE_INLINE Ints compute_solidity(const MapParams& params, const NonGroundState& state) {
  const Mask is_exposed_solid = state.evidence > 0 && (!is_above_clearance(params, state.foliage) ||
                                                       is_exposed_span(params, state.solid, state.foliage));
  return max(max(state.evidence, convert_opacity_to_solidity(state.history.opacity())),
             bit_if(is_exposed_solid, kLethalSolid));
}

TUSSOCK_DEVICE_INLINE Mask has_obstacle(const MapParams& params, const NonGroundState& state) {
  return compute_solidity(params, state) >= int{kLethalSolid} ||
         state.foliage.rank() > get_max_foliage_height_cm(params);
}

TUSSOCK_DEVICE_INLINE UnconfirmedMasks find_unconfirmed_points(const CellPoints& previous, const CellPoints& marks) {
  constexpr int kHeightToleranceCm = 5;
  const Mask is_foliage_lower =
      marks.foliage.bits == 0 || marks.foliage.rank() + kHeightToleranceCm < previous.foliage.rank();
  return {previous.solid.bits != 0 && marks.solid.bits == 0, previous.foliage.bits != 0 && is_foliage_lower};
}

/// Returns the evidence that remains after the beams that pass through the solid point.
TUSSOCK_DEVICE_INLINE Ints reduce_evidence(Ints evidence, const VisibilityResult& visibility, Mask is_in_foliage) {
  constexpr int kEvidencePerBeam = 16;
  // In foliage most beams end early, so those that pass only reduce the evidence.
  const Mask is_cleared = visibility.is_conclusive() && !is_in_foliage;
  const Ints reduction =
      zero_unless(is_in_foliage || visibility.is_open(), visibility.passing_count() * kEvidencePerBeam);
  return select(is_cleared, Ints(0), max(evidence - reduction, Ints(0)));
}

/// Most beams near a span miss it. So it has gone only when beams have passed at every height around it, or when the
/// beam that hit it has passed in as many frames.
TUSSOCK_DEVICE_INLINE Ints update_passed_bins(const CellHistory& history, const VisibilityResult& visibility,
                                              Mask has_same_viewpoint) {
  const Ints bins = history.passed_bins();
  const Ints added = select(has_same_viewpoint && visibility.is_exact(), bins + 1, visibility.passed_bins());
  return (bins | zero_unless(visibility.is_open(), added)) & CellHistory::kPassedBinsMask;
}

/// Of the history, this sets only the passed bins and the viewpoint.
TUSSOCK_DEVICE_INLINE NonGroundState update_non_ground_state(const MapArgs& args, const NonGroundState& previous,
                                                             const CellPoints& marks,
                                                             const CellVisibility& visibility) {
  constexpr int kEvidencePerWeight = 5;
  // The top of the foliage stays until three beams pass through it, or until higher foliage is observed.
  RepresentativePoint foliage{select(visibility.foliage.passing_count() == 3, marks.foliage.bits,
                                     max(previous.foliage.bits, marks.foliage.bits))};
  const Mask is_hit = marks.solid.bits != 0;
  const Mask has_same_viewpoint =
      has_bits(previous.history.bits, CellHistory::kSameViewpointBit) && Mask(!args.placement->has_moved);
  const Mask is_span = is_exposed_span(args.params, previous.solid, foliage);
  const Ints passed_bins =
      zero_unless(is_span && !is_hit, update_passed_bins(previous.history, visibility.solid, has_same_viewpoint));
  Ints remaining =
      select(is_span, zero_unless(passed_bins != CellHistory::kPassedBinsMask, previous.evidence),
             reduce_evidence(previous.evidence, visibility.solid, is_above_clearance(args.params, foliage)));
  // An isolated return lasts for as many frames as it was observed in.
  remaining = select(!is_hit && previous.solid.rank() == int{SolidRank::kIsolatedReturn} && Mask(can_clear_cells(args)),
                     max(remaining - 1, Ints(0)), remaining);
  // False labels must not accumulate, so evidence below the threshold decays with each observation of the foliage.
  const Mask was_below_threshold = previous.evidence < int{kLethalSolid};
  remaining = select(was_below_threshold && marks.foliage.bits != 0, remaining * 3 >> 2, remaining);

  const Ints added = zero_unless(is_hit, max(SolidRank{marks.solid.rank()}.weight() * kEvidencePerWeight, Ints(1)));
  Ints evidence = remaining + added;
  // Hysteresis: one passing beam must not take a cell that has just become lethal below the threshold again.
  evidence = evidence + bit_if(was_below_threshold && evidence >= int{kLethalSolid}, kLethalSolid);

  const Ints kept_solid = zero_unless(remaining > 0, previous.solid.bits);
  const Mask takes_mark = marks.solid.rank() >= RepresentativePoint{kept_solid}.rank();
  return {{select(takes_mark, marks.solid.bits, kept_solid)},
          min(evidence, Ints(255)),
          foliage,
          {zero_unless(evidence > 0,
                       passed_bins | bit_if(takes_mark || has_same_viewpoint, CellHistory::kSameViewpointBit))}};
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
