// Random vehicles, which face along their x axis.
#pragma once

#include "sim/training/object_builder.h"

namespace tussock::sim::training {

/// Adds a car or a van, with a rounded body, windows that pass most beams, and paint that may absorb them.
void add_random_car(Scene& scene, RandomGenerator& rng, Placement placement);
/// Adds a lorry or a trailer, with an exposed chassis.
void add_truck(Scene& scene, RandomGenerator& rng, Placement placement);
/// Adds a bicycle or a motorcycle.
void add_random_bicycle(Scene& scene, RandomGenerator& rng, Placement placement);

}  // namespace tussock::sim::training
