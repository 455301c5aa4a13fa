// Random buildings.
#pragma once

#include "sim/training/object_builder.h"

namespace tussock::sim::training {

/// Adds a building on the left of the x axis, with its facade on that axis. The facade has recessed windows, and may
/// have sills, balconies, gutters, steps and climbing plants.
void add_building(Scene& scene, RandomGenerator& rng, Placement placement, double length_m);

}  // namespace tussock::sim::training
