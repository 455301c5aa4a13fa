// Random fences and garden walls, which follow the ground.
#pragma once

#include "sim/training/object_builder.h"

namespace tussock::sim::training {

/// Adds posts with wires or wire mesh between them.
void add_wire_or_mesh_fence(Scene& scene, RandomGenerator& rng, Placement placement, double length_m);
/// Adds a masonry wall, most often a low one.
void add_garden_wall(Scene& scene, RandomGenerator& rng, Placement placement, double length_m);
/// Adds a wire, mesh, picket, panel or rail fence, a guard rail, or a garden wall.
void add_random_fence(Scene& scene, RandomGenerator& rng, Placement placement, double length_m);

}  // namespace tussock::sim::training
