// Random trees. Trunks and limbs of at least 4 cm radius are solid; thinner branches are foliage.
#pragma once

#include "sim/training/object_builder.h"

namespace tussock::sim::training {

/// The typical dimensions of a group of trees. Each tree deviates from them.
struct TreeSpecies {
  double trunk_radius_m = 0.2;
  double crown_base_m = 2.5;  ///< The height of the first fork.
  double crown_radius_m = 3;
  double crown_height_m = 5;
  double hits_per_m = 2;  ///< Of the crown. Below about 0.5, the tree is leafless and the hits are twigs.
  bool is_conifer = false;
};

TreeSpecies draw_tall_species(RandomGenerator& rng);
/// Draws a fruit tree, a vine or a young street tree.
TreeSpecies draw_low_species(RandomGenerator& rng);

void add_tree_of_species(Scene& scene, RandomGenerator& rng, Placement placement, const TreeSpecies& species);
/// Adds a tree of a random species, which may have support stakes.
void add_random_tree(Scene& scene, RandomGenerator& rng, Placement placement);
/// Adds a fallen trunk or a stump.
void add_dead_wood(Scene& scene, RandomGenerator& rng, Placement placement);

}  // namespace tussock::sim::training
