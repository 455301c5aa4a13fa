#include "sim/training/trees.h"

#include <algorithm>

#include "sim/training/foliage.h"

namespace tussock::sim::training {
namespace {

constexpr double kMinSolidRadiusM = 0.04;

/// Adds a crooked, tapering stem of three sections. Returns its tip.
Vec3 add_stem(ObjectBuilder& object, RandomGenerator& rng, Material bark, const Frustum& stem) {
  constexpr int kSectionCount = 3;
  const double max_bend_m = rng.squared_uniform(0.005, 0.07) * length(stem.to - stem.from);
  Frustum section{.from = {}, .to = stem.from, .to_radius_m = stem.from_radius_m};
  for (int index = 1; index <= kSectionCount; ++index) {
    const double fraction = static_cast<double>(index) / kSectionCount;
    section = {section.to, stem.from + fraction * (stem.to - stem.from) + draw_horizontal_offset(rng, 0, max_bend_m),
               section.to_radius_m, stem.from_radius_m + fraction * (stem.to_radius_m - stem.from_radius_m)};
    if (section.from_radius_m < kMinSolidRadiusM) bark.class_id = ClassId::kVegetation;
    object.add(bark, section);
  }
  return section.to;
}

void add_broadleaf_crown(ObjectBuilder& object, RandomGenerator& rng, const Material& bark, const Material& leaves,
                         Vec3 fork, const TreeSpecies& tree) {
  const Vec3 radii_m{tree.crown_radius_m, tree.crown_radius_m, tree.crown_height_m / 2};
  object.add(leaves, Ellipsoid{fork + make_z_offset(0.45 * tree.crown_height_m), 0.8 * radii_m});
  for (int limb = rng.uniform_int(4, 7); limb > 0; --limb) {
    const Vec3 offset = draw_horizontal_offset(rng, 0.35 * tree.crown_radius_m, 0.85 * tree.crown_radius_m);
    const Vec3 target = fork + offset + make_z_offset(rng.squared_uniform(0.1, 0.8) * tree.crown_height_m);
    const double radius_m = rng.uniform(0.2, 0.45) * tree.trunk_radius_m;
    const Vec3 tip = add_stem(object, rng, bark, {fork, target, radius_m, 0.2 * radius_m});
    object.add(leaves, Ellipsoid{tip, rng.uniform(0.3, 0.6) * radii_m});
    add_twigs(object, rng, 0.5 * (fork + tip), std::min(tree.crown_radius_m, 2.0), 1);
  }
}

void add_conifer_crown(ObjectBuilder& object, RandomGenerator& rng, const Material& leaves, Vec3 fork,
                       const TreeSpecies& tree) {
  const int tier_count = rng.uniform_int(3, 8);
  const double tier_height_m = tree.crown_height_m / tier_count;
  for (int tier = 0; tier < tier_count; ++tier) {
    const double radius_m = rng.uniform(0.55, 0.8) * tree.crown_radius_m * (tier_count - tier) / tier_count;
    const Vec3 base = fork + make_z_offset(tier * tier_height_m);
    object.add(leaves, Frustum{base, base + make_z_offset(1.4 * tier_height_m), radius_m, 0.4 * radius_m});
  }
}

void add_support_stakes(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  const Material wood = draw_solid_material(rng, ClassId::kPole, 0.004);
  const double height_m = rng.uniform(1.2, 2.3);
  const double top_radius_m = rng.uniform(0.15, 0.4);
  for (const double azimuth_deg : {0, 120, 240}) {
    const Vec3 direction = make_direction(azimuth_deg, 0);
    object.add_cylinder(wood, 0.45 * direction, top_radius_m * direction + make_z_offset(height_m), 0.04);
  }
}

}  // namespace

TreeSpecies draw_tall_species(RandomGenerator& rng) {
  return {rng.squared_uniform(0.08, 0.45), rng.uniform(1.3, 4.5), rng.uniform(1.6, 4.5), rng.uniform(3, 8),
          rng.squared_uniform(0.3, 7),     rng.bernoulli(0.2)};
}

TreeSpecies draw_low_species(RandomGenerator& rng) {
  return {rng.squared_uniform(0.05, 0.14), rng.squared_uniform(0.45, 1.9), rng.uniform(0.6, 2.2),
          rng.uniform(1.2, 3.2),           rng.squared_uniform(0.5, 14),   rng.bernoulli(0.07)};
}

void add_tree_of_species(Scene& scene, RandomGenerator& rng, Placement placement, const TreeSpecies& species) {
  TreeSpecies tree = species;
  for (double* value :
       {&tree.trunk_radius_m, &tree.crown_base_m, &tree.crown_radius_m, &tree.crown_height_m, &tree.hits_per_m}) {
    *value *= rng.uniform(0.8, 1.25);
  }
  ObjectBuilder object(scene, placement);
  const Material bark = draw_solid_material(rng, ClassId::kTrunk, 0.01 + 0.04 * tree.trunk_radius_m);
  const Material leaves = draw_leaf_material(rng, tree.hits_per_m, 0.2 + 0.25 * tree.crown_radius_m);
  const Vec3 lean = draw_horizontal_offset(rng, 0, rng.squared_uniform(0.03, 0.35));
  const double radius_m = tree.trunk_radius_m;
  const Vec3 fork =
      add_stem(object, rng, bark,
               {make_z_offset(-0.2), tree.crown_base_m * (lean + make_z_offset(1)), 1.2 * radius_m, 0.9 * radius_m});
  add_stem(object, rng, bark,
           {fork, fork + 0.7 * tree.crown_height_m * (lean + make_z_offset(1)), 0.7 * radius_m, 0.15 * radius_m});
  if (tree.is_conifer) {
    add_conifer_crown(object, rng, leaves, fork, tree);
  } else {
    add_broadleaf_crown(object, rng, bark, leaves, fork, tree);
  }
  if (rng.bernoulli(0.12)) {  // Ivy or epicormic shoots.
    object.add_cylinder(leaves, {}, fork, radius_m + rng.uniform(0.2, 0.5));
  }
}

void add_random_tree(Scene& scene, RandomGenerator& rng, Placement placement) {
  const bool is_tall = rng.bernoulli(0.6);
  add_tree_of_species(scene, rng, placement, is_tall ? draw_tall_species(rng) : draw_low_species(rng));
  if (!is_tall && rng.bernoulli(0.2)) add_support_stakes(scene, rng, placement);
}

void add_dead_wood(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement, HeightReference::kLocalGround);
  const Material bark = draw_solid_material(rng, ClassId::kTrunk, 0.015);
  const double radius_m = rng.uniform(0.1, 0.35);
  if (rng.bernoulli(0.3)) {
    object.add_post(bark, {}, radius_m, rng.uniform(0.3, 1.3));
    return;
  }
  const Vec3 end{rng.uniform(1.5, 7), 0, rng.squared_uniform(radius_m, 1.2)};
  add_twigs(object, rng, add_stem(object, rng, bark, {make_z_offset(radius_m), end, radius_m, 0.7 * radius_m}), 1.2, 2);
}

}  // namespace tussock::sim::training
