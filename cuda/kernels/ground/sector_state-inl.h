// The state of each sector while the surface grows, and its prediction for the next ring.
#if defined(TUSSOCK_GROUND_SECTOR_STATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_SECTOR_STATE_INL_H
#undef TUSSOCK_GROUND_SECTOR_STATE_INL_H
#else
#define TUSSOCK_GROUND_SECTOR_STATE_INL_H
#endif

#include "kernels/ground/rings-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::ground {

/// The lateral slope is a moving average over about this width.
inline constexpr float kLateralSlopeWindowM = 1.0F;
/// In sector widths. It is added to each state's distance to observed ground, which bounds the neighbours' weights.
inline constexpr float kBaseUncertaintySectors = 1.5F;

/// Heights and slopes are relative to the seed plane.
struct SectorState {
  Floats height_m;
  Floats slope;                   ///< Outwards.
  Floats lateral_slope;           ///< Counter-clockwise.
  Floats distance_to_observed_m;  ///< From the last observed ground, in this sector or a nearby one.
  Floats occlusion;               ///< 1 if an object has occluded the sector since then, else 0.
};

/// A ring with precomputed quotients. Rings are processed serially, so a division would add its latency to each.
struct GrowthRing : Ring {
  float lateral_slope_scale;
  float occluded_slope_decay;  ///< The fraction of its slope that an occluded sector loses at this ring.
  int bump_sector_offset;
};

/// The states of all sectors at one ring.
struct RingState {
  SectorArray height_m;
  SectorArray slope;
  SectorArray lateral_slope;
  SectorArray distance_to_observed_m;
  SectorArray occlusion;

  TUSSOCK_DEVICE_INLINE SectorState get(int sector) const {
    return {height_m.get(sector), slope.get(sector), lateral_slope.get(sector), distance_to_observed_m.get(sector),
            occlusion.get(sector)};
  }

  TUSSOCK_DEVICE_INLINE void set(int sector, const SectorState& state) {
    height_m.set(sector, state.height_m);
    slope.set(sector, state.slope);
    lateral_slope.set(sector, state.lateral_slope);
    distance_to_observed_m.set(sector, state.distance_to_observed_m);
    occlusion.set(sector, state.occlusion);
  }
};

/// Extrapolates a state to the sector that lies `sector_offset` further counter-clockwise.
TUSSOCK_DEVICE_INLINE SectorState extrapolate_laterally(const SectorState& state, float sector_offset,
                                                        const Ring& ring) {
  return {state.height_m + state.lateral_slope * (sector_offset * ring.sector_width_m),
          state.slope + state.lateral_slope * (sector_offset * kSectorRadians),
          state.lateral_slope - state.slope * (sector_offset * kSectorRadians),
          state.distance_to_observed_m + ring.sector_width_m, state.occlusion};
}

/// The minmod limiter: the argument of smaller magnitude, or 0 if their signs differ.
TUSSOCK_DEVICE_INLINE Floats minmod(Floats a, Floats b) { return max(min(a, b), min(max(a, b), Floats(0.0F))); }

/// Predicts a sector's state at `ring` from its own and its two neighbours' states at the next inner ring. Each is
/// weighted by the inverse fourth power of its uncertainty, which grows with the distance to observed ground.
TUSSOCK_DEVICE_INLINE SectorState predict_sector_state(const RingState& inner_ring, const GrowthRing& ring,
                                                       int sector) {
  const SectorState center = inner_ring.get(sector);
  const SectorState right = inner_ring.get(sector - 1);
  const SectorState left = inner_ring.get(sector + 1);
  const SectorState from_right = extrapolate_laterally(right, 1, ring);
  const SectorState from_left = extrapolate_laterally(left, -1, ring);

  const auto compute_uncertainty = [&](const SectorState& state) {
    return state.distance_to_observed_m + kBaseUncertaintySectors * ring.sector_width_m;
  };
  const Floats right_weight = square(square(compute_uncertainty(center) / compute_uncertainty(from_right)));
  const Floats left_weight = square(square(compute_uncertainty(center) / compute_uncertainty(from_left)));
  const Floats inverse_weight_sum = 1.0F / (1.0F + right_weight + left_weight);
  const auto compute_mean = [&](Floats center_value, Floats right_value, Floats left_value) {
    return (center_value + right_value * right_weight + left_value * left_weight) * inverse_weight_sum;
  };

  const Floats slope = compute_mean(center.slope, from_right.slope, from_left.slope);
  const Floats lateral_slope = compute_mean(center.lateral_slope, from_right.lateral_slope, from_left.lateral_slope);
  // The limiter keeps a kerb on one side of a sector from tilting it.
  const Floats lateral_rise_m = minmod(center.height_m - right.height_m, left.height_m - center.height_m);
  return {compute_mean(center.height_m, from_right.height_m, from_left.height_m) + slope * ring.spacing_m, slope,
          (lateral_slope * kLateralSlopeWindowM + lateral_rise_m) * ring.lateral_slope_scale,
          min(center.distance_to_observed_m, min(from_right.distance_to_observed_m, from_left.distance_to_observed_m)) +
              ring.spacing_m,
          center.occlusion};
}

}  // namespace tussock::TUSSOCK_TARGET::ground
TUSSOCK_END_TARGET

#endif
