#include "sim/ground.h"

#include <algorithm>
#include <cmath>

#include "sim/noise.h"
#include "sim/random.h"

namespace tussock::sim {
namespace {

constexpr double kHillFrequencyPerM = 1 / 16.0;
constexpr double kBumpFrequencyPerM = 1 / 1.5;
constexpr double kTrackFrequencyPerM = 1 / 25.0;
constexpr double kMaxNoiseSlope = 3;  // The noise changes by up to 2 per cell, and smoothstep's maximum slope is 1.5.

/// Evaluates the height of a `Ground`. Use one sampler for all positions on a ray, because the noise has a cache.
class HeightSampler {
 public:
  explicit HeightSampler(const Ground& ground) : ground_(ground), hills_(ground.seed), bumps_(ground.seed + 1) {}

  /// Returns the height without the bumps.
  double compute_base_height_m(Vec2 position) {
    double height_m = ground_.slope.x * position.x + ground_.slope.y * position.y;
    if (ground_.hill_amplitude_m != 0)
      height_m += ground_.hill_amplitude_m * hills_.sample(kHillFrequencyPerM * position);
    if (ground_.height_variation_m) height_m += ground_.height_variation_m(position);
    return height_m;
  }

  double compute_bump_height_m(Vec2 position) {
    if (ground_.bump_amplitude_m == 0) return 0;
    const double track_attenuation =
        ground_.track_width_m > 0 ? std::clamp(ground_.get_track_edge_distance_m(position) + 0.5, 0.15, 1.0) : 1.0;
    return track_attenuation * ground_.bump_amplitude_m * bumps_.sample(kBumpFrequencyPerM * position);
  }

  double compute_height_m(Vec2 position) { return compute_base_height_m(position) + compute_bump_height_m(position); }

 private:
  const Ground& ground_;
  ValueNoise hills_;
  ValueNoise bumps_;
};

/// Finds the intersection between `above_m` and `below_m`, two ranges at which `ray` is above and below the ground.
double refine_intersection(HeightSampler& sampler, const Ray& ray, double above_m, double below_m) {
  const auto compute_gap_m = [&](double range_m) {
    return ray.get_point(range_m).z - sampler.compute_height_m(xy(ray.get_point(range_m)));
  };
  double above_gap_m = compute_gap_m(above_m);
  double below_gap_m = compute_gap_m(below_m);
  for (int iteration = 0; iteration < 30; ++iteration) {
    // Regula falsi, clamped away from the interval's ends so that it also converges at a vertical step.
    const double fraction = std::clamp(above_gap_m / (above_gap_m - below_gap_m), 0.1, 0.9);
    const double range_m = above_m + fraction * (below_m - above_m);
    const double gap_m = compute_gap_m(range_m);
    if (std::abs(gap_m) < 1e-4) return range_m;
    (gap_m > 0 ? above_m : below_m) = range_m;
    (gap_m > 0 ? above_gap_m : below_gap_m) = gap_m;
  }
  return below_m;
}

}  // namespace

double Ground::compute_height_m(Vec2 position) const { return HeightSampler(*this).compute_height_m(position); }

Vec2 Ground::get_track_center(double x_m) const {
  const double lattice_x = x_m * kTrackFrequencyPerM;
  const std::int64_t i = floor_to_int64(lattice_x);
  // The track passes through the origin, where the sensor usually is.
  const auto draw_offset = [this](std::int64_t knot) {
    return knot == 0 ? 0 : RandomGenerator(seed + 2, knot, 0).uniform(-1, 1);
  };
  return {x_m, track_max_offset_m *
                   interpolate_smoothstep(draw_offset(i), draw_offset(i + 1), lattice_x - static_cast<double>(i))};
}

double Ground::get_track_edge_distance_m(Vec2 position) const {
  return std::abs(position.y - get_track_center(position.x).y) - track_width_m / 2;
}

Surface Ground::get_surface(Vec2 position) const {
  if (track_width_m == 0 && surface_patches.empty()) return Surface::kGrass;
  const double lateral_offset_m = position.y - get_track_center(position.x).y;
  for (const SurfacePatch& patch : surface_patches) {
    if (position.x >= patch.min_corner_m.x && position.x < patch.max_corner_m.x &&
        lateral_offset_m >= patch.min_corner_m.y && lateral_offset_m < patch.max_corner_m.y) {
      return patch.surface;
    }
  }
  return std::abs(lateral_offset_m) < track_width_m / 2 ? Surface::kAsphalt : Surface::kGrass;
}

// Inlining keeps the state of the sampler in registers.
[[gnu::flatten]] double Ground::intersect(const Ray& ray, double max_range_m) const {
  const double descent_rate = slope.x * ray.direction.x + slope.y * ray.direction.y - ray.direction.z;
  if (hill_amplitude_m == 0 && bump_amplitude_m == 0 && !height_variation_m) {
    return descent_rate > 0 ? std::min(max_range_m, (ray.origin.z - compute_height_m(xy(ray.origin))) / descent_rate)
                            : max_range_m;
  }

  // Ray marching: each step is too short for the ray to descend to the maximum bump height. Below that height, the
  // step has a minimum length that grows with range.
  const double max_slope = std::abs(hill_amplitude_m) * kHillFrequencyPerM * kMaxNoiseSlope +
                           (height_variation_m ? height_variation_max_slope : 0);
  const double max_closing_rate = std::max(descent_rate + max_slope, 1e-9);
  HeightSampler sampler(*this);
  double above_m = 0;
  double range_m = 0;
  while (above_m < max_range_m) {
    const Vec3 position = ray.get_point(range_m);
    const double gap_m = position.z - sampler.compute_base_height_m(xy(position));
    if (gap_m <= std::abs(bump_amplitude_m) && gap_m <= sampler.compute_bump_height_m(xy(position))) {
      return range_m > 0 ? refine_intersection(sampler, ray, above_m, range_m) : 0;
    }
    above_m = range_m;
    const double step_m = std::max((gap_m - std::abs(bump_amplitude_m)) / max_closing_rate, 0.1 + 0.015 * range_m);
    range_m = std::min(range_m + step_m, max_range_m);
  }
  return max_range_m;
}

}  // namespace tussock::sim
