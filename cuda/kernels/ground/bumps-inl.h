// Distinguishes the top of a low object, such as a log or a person lying down, from rising ground.
#if defined(TUSSOCK_GROUND_BUMPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_BUMPS_INL_H
#undef TUSSOCK_GROUND_BUMPS_INL_H
#else
#define TUSSOCK_GROUND_BUMPS_INL_H
#endif

#include "kernels/ground/samples-inl.h"
#include "kernels/ground/sector_state-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::ground {

// Multiples of `max_step_m`.
inline constexpr float kMinBumpSteps = 0.65F;  ///< Lower samples are not tested.
inline constexpr float kHighBumpSteps = 2.0F;  ///< Higher samples get the stricter test.

inline constexpr float kMinObjectSlope = 1.0F;  ///< Steeper than any ground, even with range noise.
inline constexpr float kMaxBumpLengthM = 2.5F;  ///< Including its shadow.
inline constexpr float kBumpHalfWidthM = 0.6F;
inline constexpr int kBumpOutwardRingCount = 6;
inline constexpr int kBumpLateralRingCount = 3;
static_assert(kBumpOutwardRingCount < kWindowRingCount - 1,
              "the window's last ring is written while the others are read");

/// A plane in the level frame through a node, with slopes along and across the node's sector.
struct TangentPlane {
  Floats z;
  Floats slope;
  Floats lateral_slope;
};

TUSSOCK_DEVICE_INLINE Floats compute_height_above(const TangentPlane& plane, const Ring& ring,
                                                  const GroundSample& sample) {
  return sample.z - plane.z - plane.slope * (sample.range_m - ring.range_m) -
         plane.lateral_slope * sample.lateral_offset_m;
}

/// Whether nearby samples fall back to less than half of `sample`'s height above `predicted`, either beyond it or on
/// both sides of it. For a high sample, one side suffices, and so does a steep nearby sample: the high one may be the
/// bonnet of a car whose front is in the blind zone.
TUSSOCK_DEVICE_INLINE Mask is_bump(const GroundParams& params, const SampleWindow& window,
                                   const TangentPlane& predicted, const GrowthRing& ring, int sector,
                                   const GroundSample& sample) {
  const Floats height_m = compute_height_above(predicted, ring, sample);
  const Mask is_high = height_m > kHighBumpSteps * params.max_step_m;
  // Returns 0 or 1. With masks, a GPU would branch at each `||`, and wait for each sample in turn.
  const auto is_bump_boundary = [&](int ring_offset, int sector_offset) {
    GroundSample other = window.get(min(ring.index + ring_offset, kGroundRingCount - 1), sector + sector_offset);
    const float angle = to_float(sector_offset) * kSectorRadians;
    other.lateral_offset_m = other.lateral_offset_m + angle * other.range_m;
    other.range_m = other.range_m * (1 - 0.5F * angle * angle);
    const Mask is_near = other.range_m - sample.range_m < kMaxBumpLengthM;  // False for a cell without a sample.
    const Mask is_low = compute_height_above(predicted, ring, other) < 0.5F * height_m;
    const Mask is_steep = other.outward_slope > kMinObjectSlope;
    return bit_if(is_near, 1) & (bit_if(is_low, 1) | bit_if(is_high && is_steep, 1));
  };

  Ints ends_outwards = 0;
  for (int ring_offset = 1; ring_offset <= kBumpOutwardRingCount; ++ring_offset)
    ends_outwards = ends_outwards | is_bump_boundary(ring_offset, 0);
  Ints ends_right = 0;
  Ints ends_left = 0;
  for (int ring_offset = 0; ring_offset <= kBumpLateralRingCount; ++ring_offset) {
    ends_right = ends_right | is_bump_boundary(ring_offset, -ring.bump_sector_offset);
    ends_left = ends_left | is_bump_boundary(ring_offset, ring.bump_sector_offset);
  }
  return (ends_outwards | select(is_high, ends_right | ends_left, ends_right & ends_left)) > 0;
}

}  // namespace tussock::TUSSOCK_TARGET::ground
TUSSOCK_END_TARGET

#endif
