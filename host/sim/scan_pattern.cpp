#include "sim/scan_pattern.h"

#include <cmath>
#include <format>

#include "sim/random.h"
#include "tussock/error.h"

namespace tussock::sim {
namespace {

constexpr double kMaxFiringCount = 1e7;

/// Returns the azimuth and elevation of the center of the laser array, given the angles of the two rotors.
Vec2 compute_steering_deg(const ScanPattern& pattern, Vec2 rotor_angles_deg) {
  const double center_deg = (pattern.max_elevation_deg + pattern.min_elevation_deg) / 2;
  const double amplitude_deg =
      pattern.max_elevation_deg - center_deg - pattern.laser_spacing_deg * (pattern.laser_count - 1) / 2;
  const Vec2 second = make_unit_vector(rotor_angles_deg.y);
  if (pattern.kind == ScanPattern::Kind::kPanoramic) return {rotor_angles_deg.x, center_deg + amplitude_deg * second.y};
  const Vec2 deflection = 0.5 * (make_unit_vector(rotor_angles_deg.x) + second);
  return {pattern.horizontal_fov_deg / 2 * deflection.x, center_deg + amplitude_deg * deflection.y};
}

}  // namespace

std::vector<Firing> generate_firings(const ScanPattern& pattern, std::uint64_t seed) {
  const double firing_count = std::round(pattern.points_per_s * pattern.integration_time_s);
  if (!(firing_count >= 1 && firing_count <= kMaxFiringCount)) {
    throw Error(std::format("simulated lidar: points_per_s x integration_time_s must be from 1 to {:.0f}, but is {}",
                            kMaxFiringCount, firing_count));
  }
  if (pattern.laser_count < 1) {
    throw Error(std::format("simulated lidar: laser_count must be at least 1, but is {}", pattern.laser_count));
  }
  RandomGenerator rng(seed, -1, -1);
  const Vec2 phases_deg{rng.uniform(0, 360), rng.uniform(0, 360)};
  std::vector<Firing> firings(static_cast<std::size_t>(firing_count));
  for (int index = 0; Firing& firing : firings) {
    firing.time_s = (index + 0.5 - firing_count / 2) / pattern.points_per_s;
    const Vec2 steering_deg = compute_steering_deg(
        pattern, phases_deg + 360 * firing.time_s * Vec2{pattern.first_rotor_hz, pattern.second_rotor_hz});
    const double laser_position = index % pattern.laser_count - (pattern.laser_count - 1) / 2.0;
    firing.direction = make_direction(steering_deg.x, steering_deg.y + laser_position * pattern.laser_spacing_deg);
    ++index;
  }
  return firings;
}

}  // namespace tussock::sim
