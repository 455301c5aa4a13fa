// The cost of driving onto a cell.
#if defined(TUSSOCK_MAP_COST_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_COST_INL_H
#undef TUSSOCK_MAP_COST_INL_H
#else
#define TUSSOCK_MAP_COST_INL_H
#endif

#include "kernels/map/cell_ground-inl.h"
#include "tussock/map.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

struct CellProperties {
  CellGround ground;
  Floats slope_deg;
  Floats step_m;
  Ints solidity;
  Ints foliage_height_cm;
  Ints terrain;
  Floats age_s;
  Floats distance_m;  ///< From the robot.
};

/// Returns the value of `Map::cost`.
TUSSOCK_DEVICE_INLINE Ints compute_cost(const MapParams& params, const CellProperties& cell) {
  constexpr float kMinFoliageCost = 15;
  constexpr float kFoliageHeightCost = 25;  // Added at `max_foliage_height_m`, and in proportion below it.
  constexpr float kUnderFoliageCost = 10;
  constexpr int kSolidityCost = 2;
  constexpr float kSlopeAndStepCost = 40;  // Added at the robot's limit. It rises linearly from 0 at half the limit.

  const int max_foliage_height_cm = get_max_foliage_height_cm(params);
  const Mask has_no_terrain_cost = cell.ground.kind() == int{kAssumedFree} && cell.terrain == 0;
  const Ints terrain_cost = params.terrain_costs == nullptr
                                ? Ints(0)
                                : zero_unless(!has_no_terrain_cost, gather(params.terrain_costs, cell.terrain));
  // The two ends of a sweep meet at its seam, and any rotation of the robot in between appears there as a step that
  // grows with the distance. A true step is lethal again as the robot approaches.
  constexpr float kExactStepDistanceM = 5;
  constexpr float kStepErrorPerM = 0.005F;
  const Floats step_m = cell.step_m - max(cell.distance_m - kExactStepDistanceM, Floats(0.0F)) * kStepErrorPerM;
  const Floats limit_fraction = max(cell.slope_deg * (1 / params.max_slope_deg), step_m * (1 / params.max_step_m));
  const Mask is_lethal = cell.solidity >= int{kLethalSolid} || cell.foliage_height_cm > max_foliage_height_cm ||
                         limit_fraction > 1.0F || cell.ground.kind() == int{kDepression} ||
                         terrain_cost == int{kLethalCost};

  // Ground that was inferred from foliage becomes unknown when that foliage is removed.
  const Mask is_under_foliage = cell.ground.kind() == int{kUnderFoliage};
  const Mask is_known = cell.ground.is_known() && terrain_cost >= 0 &&
                        !(is_under_foliage && cell.foliage_height_cm == 0) && cell.age_s <= params.free_lasts_s;

  const Floats foliage_cost = kMinFoliageCost + to_float(cell.foliage_height_cm) *
                                                    (kFoliageHeightCost / to_float(max(max_foliage_height_cm, 1)));
  const Floats total_cost = to_float(terrain_cost + kSolidityCost * cell.solidity) +
                            zero_unless(cell.foliage_height_cm > 0, foliage_cost) +
                            zero_unless(is_under_foliage, Floats(kUnderFoliageCost)) +
                            max(2.0F * limit_fraction - 1.0F, Floats(0.0F)) * kSlopeAndStepCost;
  const Ints free_cost = to_int(min(total_cost, Floats(float{kHighestFreeCost})));
  return select(is_lethal, Ints(int{kLethalCost}), select(is_known, free_cost, Ints(int{kUnknownCost})));
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
