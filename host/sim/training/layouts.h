// The families of training scenes. Each arranges objects around a road or a path along x.
#pragma once

#include "sim/random.h"
#include "sim/scene.h"

namespace tussock::sim::training {

/// Objects are placed up to about this distance from the origin.
inline constexpr double kSceneRadiusM = 33;

Scene make_street(RandomGenerator& rng);
Scene make_park(RandomGenerator& rng);
Scene make_forest(RandomGenerator& rng);
/// Returns rows of fruit trees or vines.
Scene make_orchard(RandomGenerator& rng);
/// Returns a country road between fields, scrub and vegetated banks.
Scene make_farmland(RandomGenerator& rng);
/// Returns a street or a park with many people, some of them in vegetation.
Scene make_crowd(RandomGenerator& rng);

}  // namespace tussock::sim::training
