// Random scenes, lidars and mountings, for training models and for held-out tests.
#pragma once

#include <cstdint>

#include "sim/scan.h"
#include "sim/scene.h"

namespace tussock::sim {

/// Returns a rural to suburban scene with all object types in random sizes, both in the open and inside foliage.
Scene make_random_scene(std::uint64_t seed);

/// Returns a scene in which tall grass occludes poles, trunks, rocks, logs, and standing and lying people, within 15 m.
Scene make_occluded_objects_scene(std::uint64_t seed);

/// Returns the same kinds of objects inside sparse bushes, among bushes that hide nothing.
Scene make_objects_in_bushes_scene(std::uint64_t seed);

/// Scans `scene` with a random lidar of 16 to 128 beams, with random noise, mounting height and tilt.
Scan simulate_random_scan(const Scene& scene, std::uint64_t seed);

}  // namespace tussock::sim
