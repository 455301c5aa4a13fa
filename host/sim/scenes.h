// The built-in scenes. Each has an obstacle-free track along x through the origin, and objects for x from -60 to 60 m.
#pragma once

#include <cstdint>

#include "sim/scene.h"

namespace tussock::sim {

/// Uneven terrain with all surface materials and object types. Some objects are inside foliage.
Scene demo_scene(std::uint64_t seed = 1);

/// A wide road with cars, lamp posts and people. Most returns are ground, so the pipeline's workload is low.
Scene open_road_scene(std::uint64_t seed = 1);

/// Dense trees and undergrowth. Most returns are foliage, so the pipeline's workload is high.
Scene forest_scene(std::uint64_t seed = 1);

}  // namespace tussock::sim
