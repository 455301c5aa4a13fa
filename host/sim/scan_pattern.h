// The non-repeating scan patterns of lidars that steer a few lasers with two rotating optical elements, as Livox's do.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/geometry.h"

namespace tussock::sim {

struct ScanPattern {
  enum class Kind {
    kRosette,  ///< Two counter-rotating prisms each deflect the beam by up to a quarter of the field of view, from +x.
    kPanoramic,  ///< The first rotor sets the azimuth, and the second makes the elevation oscillate.
  };

  Kind kind = Kind::kRosette;
  double horizontal_fov_deg = 70.4;  ///< Ignored by `kPanoramic`, which covers all azimuths.
  double min_elevation_deg = -35.2;
  double max_elevation_deg = 35.2;
  double first_rotor_hz = 121.57;  ///< The pattern does not repeat if the two rates have no simple ratio.
  double second_rotor_hz = -77.73;
  int laser_count = 1;  ///< The lasers form a vertical line, and fire in turn.
  double laser_spacing_deg = 0;
  double points_per_s = 100'000;    ///< Of all lasers together.
  double integration_time_s = 0.1;  ///< The duration of one frame.
};

struct Firing {
  Vec3 direction;     ///< A unit vector in the lidar frame.
  double time_s = 0;  ///< Relative to the middle of the frame.
};

/// Returns one frame's firings in time order. `seed` sets the rotors' phases. Throws `Error` if `pattern` is invalid.
std::vector<Firing> generate_firings(const ScanPattern& pattern, std::uint64_t seed);

}  // namespace tussock::sim
