// Random low vegetation: hedges, shrubs, grass and crops. All of it has the class `kVegetation`, including the stems.
#pragma once

#include "sim/training/object_builder.h"

namespace tussock::sim::training {

/// Draws leaves with `hits_per_m`, in a volume whose surface recedes by up to `max_undulation_m`.
Material draw_leaf_material(RandomGenerator& rng, double hits_per_m, double max_undulation_m);

/// Adds `count` twigs that point outwards and upwards from `root`, and are up to `length_m` long.
void add_twigs(ObjectBuilder& object, RandomGenerator& rng, Vec3 root, double length_m, int count);

/// Adds a dense hedge with flat or rounded faces.
void add_clipped_hedge(Scene& scene, RandomGenerator& rng, Placement placement, double length_m);
/// Adds a row of overlapping shrubs, up to 5 m high.
void add_wild_hedge(Scene& scene, RandomGenerator& rng, Placement placement, double length_m);
/// Adds a row of weeds or crop plants.
void add_plant_row(Scene& scene, RandomGenerator& rng, Placement placement, double length_m);
/// Adds parallel rows of one crop, on the left of the x axis.
void add_crop_field(Scene& scene, RandomGenerator& rng, Placement placement, double length_m);

/// Adds a dense sphere, column or cone.
void add_clipped_shrub(Scene& scene, RandomGenerator& rng, Placement placement);
/// Adds an irregular shrub of any density, with twigs.
void add_shrub(Scene& scene, RandomGenerator& rng, Placement placement);
/// Adds stems with few leaves or none: a sapling, a weed or a dormant shrub.
void add_stems(Scene& scene, RandomGenerator& rng, Placement placement);
void add_grass_patch(Scene& scene, RandomGenerator& rng, Placement placement);
/// Adds a low, dense layer that follows the ground, such as ivy or brambles.
void add_ground_cover(Scene& scene, RandomGenerator& rng, Placement placement);

}  // namespace tussock::sim::training
