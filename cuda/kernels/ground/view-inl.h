// Coordinates in the polar grid of the ground surface, and reading that surface. Positions are in the level frame.
#if defined(TUSSOCK_GROUND_VIEW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_VIEW_INL_H
#undef TUSSOCK_GROUND_VIEW_INL_H
#else
#define TUSSOCK_GROUND_VIEW_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/ground/view.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// A position in grid units. Nodes lie at integers.
struct PolarCoordinates {
  Floats ring;
  Floats sector;
};

/// Passes coordinates from one short loop to the next. A CPU overlaps the iterations of short loops, but not of one
/// long loop.
template <int kSize>
struct PolarCoordinateCache {
  float ring[kSize];
  float sector[kSize];

  TUSSOCK_DEVICE_INLINE PolarCoordinates get(int i) const { return {load(ring + i), load(sector + i)}; }
  TUSSOCK_DEVICE_INLINE void set(int i, const PolarCoordinates& coordinates) {
    store(ring + i, coordinates.ring);
    store(sector + i, coordinates.sector);
  }
};

TUSSOCK_DEVICE_INLINE Floats range_to_ring(Floats range_m) {
  return kRingAtInfinity * range_m / (range_m + kHalfwayRangeM);
}

template <class Number>
TUSSOCK_DEVICE_INLINE Number ring_to_range(Number ring) {
  return kHalfwayRangeM * ring / (kRingAtInfinity - ring);
}

TUSSOCK_DEVICE_INLINE PolarCoordinates compute_polar_coordinates(Floats x, Floats y) {
  return {clamp(range_to_ring(sqrt(x * x + y * y)), 0.0F, kGroundRingCount - 1.001F),
          clamp(atan2_turns(y, x), 0.0F, 1.0F) * static_cast<float>(kGroundSectorCount)};
}

/// Returns the ring-major index of a node. `sector` wraps around.
TUSSOCK_DEVICE_INLINE Ints get_ground_node(Ints ring, Ints sector) {
  return (ring << kGroundSectorBits) + (sector & (kGroundSectorCount - 1));
}

TUSSOCK_DEVICE_INLINE Ints get_nearest_ground_node(const PolarCoordinates& coordinates) {
  return get_ground_node(to_int(coordinates.ring + 0.5F), to_int(coordinates.sector + 0.5F));
}

TUSSOCK_DEVICE_INLINE Floats interpolate_linear(Floats from, Floats to, Floats weight) {
  return from + (to - from) * weight;
}

// A quantized z has 16 bits, in steps of 1/256 m, from 128 m below the lidar.
inline constexpr int kZBits = 16;
inline constexpr int kZStepCount = 1 << kZBits;
inline constexpr float kZStepsPerM = 256;

TUSSOCK_DEVICE_INLINE Ints quantize_z(Floats z) {
  return to_int(clamp(z * kZStepsPerM + (0.5F * kZStepCount + 0.5F), 0.0F, kZStepCount - 1.0F));
}
TUSSOCK_DEVICE_INLINE Floats dequantize_z(Floats steps) { return (steps - 0.5F * kZStepCount) * (1 / kZStepsPerM); }

/// Packs a node's z with the signed rise to the next node counter-clockwise. The next word of `GroundView::surface` is
/// that of the next ring, so one load of two words yields all four corners of a grid cell.
TUSSOCK_DEVICE_INLINE Ints pack_surface_word(Floats z, Floats next_z) {
  return clamp(quantize_z(next_z) - quantize_z(z), -kZStepCount / 2, kZStepCount / 2 - 1) * kZStepCount | quantize_z(z);
}

/// Returns the index of a node in `GroundView::surface`. `sector` wraps around.
template <class Integer>
TUSSOCK_DEVICE_INLINE Integer get_surface_index(Integer ring, Integer sector) {
  return (sector & (kGroundSectorCount - 1)) * kGroundRingCount + ring;
}

/// Returns the surface index of the inner, clockwise one of the four nodes around `coordinates`.
TUSSOCK_DEVICE_INLINE Ints get_surface_corner(const PolarCoordinates& coordinates) {
  return get_surface_index(to_int(coordinates.ring), to_int(coordinates.sector));
}

/// Interpolates the ground's z bilinearly. `corners` holds `get_surface_corner(coordinates)`.
TUSSOCK_DEVICE_INLINE Floats interpolate_ground_z(const GroundView& ground, const PolarCoordinates& coordinates,
                                                  const int* corners) {
  Ints ring_words[2];
  gather_adjacent(ground.surface, corners, ring_words);
  const Floats sector_weight = coordinates.sector - floor(coordinates.sector);
  const auto interpolate_steps = [&](Ints word) {
    return to_float(word & (kZStepCount - 1)) + to_float(word >> kZBits) * sector_weight;
  };
  return dequantize_z(interpolate_linear(interpolate_steps(ring_words[0]), interpolate_steps(ring_words[1]),
                                         coordinates.ring - floor(coordinates.ring)));
}

TUSSOCK_DEVICE_INLINE Floats interpolate_ground_z(const GroundView& ground, const PolarCoordinates& coordinates) {
  int corners[kLaneCount];
  store(corners, get_surface_corner(coordinates));
  return interpolate_ground_z(ground, coordinates, corners);
}

/// Returns the ground's z at any position. Where no ground was observed, it is extrapolated from the ground around.
TUSSOCK_DEVICE_INLINE Floats interpolate_ground_z(const GroundView& ground, Floats x, Floats y) {
  return interpolate_ground_z(ground, compute_polar_coordinates(x, y));
}

/// Returns the distance from a position's cell to observed ground: 0 if it was observed in that cell. The position
/// below the lidar counts as observed, unless the scan has no ground.
TUSSOCK_DEVICE_INLINE Floats get_distance_to_observed_ground_m(const GroundView& ground,
                                                               const PolarCoordinates& coordinates) {
  return gather(ground.distance_to_observed_m, get_nearest_ground_node(coordinates));
}

TUSSOCK_DEVICE_INLINE Floats get_distance_to_observed_ground_m(const GroundView& ground, Floats x, Floats y) {
  return get_distance_to_observed_ground_m(ground, compute_polar_coordinates(x, y));
}

TUSSOCK_DEVICE_INLINE bool has_ground(const GroundView& ground) { return ground.counters->found_ground != 0; }

TUSSOCK_DEVICE_INLINE Mask is_near_ground_surface(const GroundView& ground, Floats height_m) {
  return height_m < ground.max_height_m && height_m > -ground.max_depth_m;
}

/// Returns the lanes of `is_near_surface` whose `height_m` is below the tolerance that the local roughness sets.
TUSSOCK_DEVICE_INLINE Mask is_within_ground_tolerance(const GroundView& ground, const PolarCoordinates& coordinates,
                                                      Mask is_near_surface, Floats height_m) {
  if (!any(is_near_surface && height_m >= ground.smooth_height_m)) return is_near_surface;
  return is_near_surface && height_m < gather(ground.height_tolerance_m, get_nearest_ground_node(coordinates));
}

/// Classifies points by their height alone. This is for points that lost their pixel to a nearer one.
TUSSOCK_DEVICE_INLINE Mask is_on_ground(const GroundView& ground, const Points& points) {
  const PolarCoordinates coordinates = compute_polar_coordinates(points.x, points.y);
  const Floats height_m = points.z - interpolate_ground_z(ground, coordinates);
  const Mask is_near_surface = Mask(has_ground(ground)) && is_near_ground_surface(ground, height_m);
  return is_within_ground_tolerance(ground, coordinates, is_near_surface, height_m);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
