// Random street furniture, rocks and clutter.
#pragma once

#include "sim/training/object_builder.h"

namespace tussock::sim::training {

/// Adds a stake, a bollard, a sign or a lamp post.
void add_random_pole(Scene& scene, RandomGenerator& rng, Placement placement);
/// Adds a bin, a cabinet, a bench, a rock, a bicycle, a rack, or a pile of crates and pipes.
void add_small_object(Scene& scene, RandomGenerator& rng, Placement placement);
/// Adds a dense group of small objects of one type, such as parked bicycles, stacked goods or racks.
void add_storage_area(Scene& scene, RandomGenerator& rng, Placement placement);

}  // namespace tussock::sim::training
