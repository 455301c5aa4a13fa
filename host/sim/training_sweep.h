// Varied scenes and imperfect sensors, for training a classifier that transfers to real scans.
#pragma once

#include <cstdint>

#include "sim/scan.h"
#include "sim/scene.h"

namespace tussock::sim {

/// Returns a street, a park, a forest, an orchard, farmland or a crowd. Every 10 consecutive seeds include all six.
/// The space above the origin is free for a sensor.
Scene make_training_scene(std::uint64_t seed);

/// Scans `make_training_scene(seed)` to 35 m with a random spinning or Livox lidar, at a random height and heading.
/// Dense lidars cover only a sector, which limits the cost. `Scan::has_rings` tells the two kinds apart.
Scan simulate_training_sweep(std::uint64_t seed);

}  // namespace tussock::sim
