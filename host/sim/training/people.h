// Random people, with articulated limbs, clothing and luggage.
#pragma once

#include "sim/training/object_builder.h"

namespace tussock::sim::training {

/// Adds an adult or a child who stands, walks, bends, crouches, sits or lies.
void add_random_person(Scene& scene, RandomGenerator& rng, Placement placement);
/// Adds two to six people within 2 m of `placement`.
void add_group(Scene& scene, RandomGenerator& rng, Placement placement);
void add_cyclist(Scene& scene, RandomGenerator& rng, Placement placement);

}  // namespace tussock::sim::training
