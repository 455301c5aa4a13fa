#include "sim/training/foliage.h"

#include <algorithm>

namespace tussock::sim::training {
namespace {

Material draw_clipped_material(RandomGenerator& rng) {
  return draw_leaf_material(rng, rng.squared_uniform(10, 50), 0.25);
}

Material draw_blade_material(RandomGenerator& rng) {
  Material blades = draw_leaf_material(rng, rng.squared_uniform(0.8, 14), 0.4);
  blades.leaves.width_m = rng.uniform(0.02, 0.045);
  blades.leaves.height_m = rng.uniform(0.06, 0.35);
  return blades;
}

/// Adds a core and smaller lobes around it, which fill an ellipsoid on `base`.
void add_lobes(ObjectBuilder& object, RandomGenerator& rng, const Material& leaves, Vec3 base, double radius_m,
               double height_m) {
  object.add(leaves,
             Ellipsoid{base + make_z_offset(0.4 * height_m), {0.85 * radius_m, 0.85 * radius_m, 0.55 * height_m}});
  for (int lobe = rng.uniform_int(3, 7); lobe > 0; --lobe) {
    const Vec3 lobe_base = base + draw_horizontal_offset(rng, 0.3 * radius_m, 0.8 * radius_m);
    object.add(leaves, Ellipsoid{lobe_base + make_z_offset(rng.uniform(0.15, 0.8) * height_m),
                                 rng.uniform(0.25, 0.5) * Vec3{radius_m, radius_m, 0.7 * height_m}});
  }
}

/// Adds plants of `size_m` (radius and height) every `spacing_m`, from `start` along x.
void add_plants(ObjectBuilder& object, RandomGenerator& rng, const Material& leaves, Vec3 start, double length_m,
                double spacing_m, Vec2 size_m) {
  for (int plant = 0; plant * spacing_m < length_m; ++plant) {
    const double height_m = rng.uniform(0.65, 1.1) * size_m.y;
    const Vec3 center = start + Vec3{plant * spacing_m, 0, 0.35 * height_m} + draw_horizontal_offset(rng, 0, 0.15);
    object.add(
        leaves,
        Ellipsoid{center, {rng.uniform(0.5, 0.9) * spacing_m, rng.uniform(0.7, 1.2) * size_m.x, 0.65 * height_m}});
  }
}

/// Covers a disc of `radius_m` with `count` overlapping mounds.
void add_mounds(ObjectBuilder& object, RandomGenerator& rng, const Material& leaves, double radius_m, double height_m,
                int count) {
  for (int mound = 0; mound < count; ++mound) {
    const double top_m = rng.uniform(0.55, 1.1) * height_m;
    const double mound_radius_m = rng.uniform(0.25, 0.5) * std::min(radius_m + 0.4, 3.0);
    object.add(leaves, Ellipsoid{draw_horizontal_offset(rng, 0, radius_m) + make_z_offset(0.2 * top_m),
                                 {mound_radius_m, mound_radius_m, 0.8 * top_m}});
  }
}

}  // namespace

Material draw_leaf_material(RandomGenerator& rng, double hits_per_m, double max_undulation_m) {
  // A lattice cell holds at most one leaf, so dense foliage needs small cells.
  const double width_m = std::min(rng.uniform(0.03, 0.11), 1.2 / hits_per_m);
  return {ClassId::kVegetation,
          0,
          {.undulation_m = rng.uniform(0.25, 1) * max_undulation_m,
           .undulation_size_m = rng.uniform(0.1, 0.25 + 0.6 * max_undulation_m),
           .absorptance = rng.squared_uniform(0, 0.1)},
          {hits_per_m, width_m, rng.uniform(0.7, 1.5) * width_m, rng.squared_uniform(0.08, 0.5)}};
}

void add_twigs(ObjectBuilder& object, RandomGenerator& rng, Vec3 root, double length_m, int count) {
  const Material wood{ClassId::kVegetation, 0.006, {.transmittance = rng.uniform(0, 0.4)}};
  for (int twig = 0; twig < count; ++twig) {
    const Vec3 direction{rng.uniform(-0.7, 0.7), rng.uniform(-0.7, 0.7), rng.uniform(0.2, 1)};
    const Vec3 fork = root + rng.uniform(0.35, 0.65) * length_m * direction;
    const double radius_m = rng.squared_uniform(0.005, 0.008 + 0.006 * length_m);
    object.add(wood, Frustum{root, fork, radius_m, 0.8 * radius_m});
    for (int shoot = 0; shoot < 2; ++shoot) {
      const Vec3 bend{rng.uniform(-0.6, 0.6), rng.uniform(-0.6, 0.6), rng.uniform(-0.5, 0.3)};
      object.add(wood, Frustum{fork, fork + 0.4 * length_m * (direction + bend), 0.8 * radius_m, 0.004});
    }
  }
}

void add_clipped_hedge(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  ObjectBuilder object(scene, placement, HeightReference::kLocalGround);
  const Material leaves = draw_clipped_material(rng);
  const Material shoots = draw_leaf_material(rng, rng.uniform(1, 6), 0.3);
  const double height_m = rng.uniform(0.5, 2.6);
  const double half_width_m = rng.uniform(0.3, 0.8);
  const double irregularity = rng.squared_uniform(0.01, 0.2);
  const double shoot_length_m = rng.bernoulli(0.4) ? rng.uniform(0.05, 0.3) : 0;
  const double clip_radius = rng.uniform(1.25, 1.7);
  const int section_count = static_cast<int>(length_m / rng.uniform(0.8, 3)) + 1;
  const double section_m = length_m / section_count;
  for (int section = 0; section < section_count; ++section) {
    const double top_m = height_m * (1 + irregularity * rng.uniform(-1, 1));
    Box box{{(section + 0.5) * section_m, irregularity * rng.uniform(-1, 1), top_m / 2 - 0.15},
            {0.7 * section_m, half_width_m, top_m / 2 + 0.15},
            {1, 0},
            clip_radius};
    object.add(leaves, box);
    box.half_size_m = box.half_size_m + shoot_length_m * Vec3{0, 1, 1.5};
    if (shoot_length_m > 0) object.add(shoots, box);
  }
}

void add_wild_hedge(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  ObjectBuilder object(scene, placement, HeightReference::kLocalGround);
  const Material leaves = draw_leaf_material(rng, rng.squared_uniform(1.5, 22), 0.8);
  const double radius_m = rng.uniform(0.7, 1.8);
  const double height_m = rng.uniform(1.3, 3) * radius_m;
  for (int shrub = 0; shrub * radius_m < length_m; ++shrub) {
    const Vec3 base = Vec3{shrub * radius_m, 0, 0} + draw_horizontal_offset(rng, 0, 0.3 * radius_m);
    add_lobes(object, rng, leaves, base, radius_m, rng.uniform(0.7, 1.2) * height_m);
    add_twigs(object, rng, base, height_m, 1);
  }
}

void add_plant_row(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  ObjectBuilder object(scene, placement, HeightReference::kLocalGround);
  const Material leaves = draw_blade_material(rng);
  const Vec2 size_m{rng.uniform(0.2, 0.7), rng.squared_uniform(0.25, 1.1)};
  add_plants(object, rng, leaves, {}, length_m, rng.uniform(0.5, 1.3), size_m);
}

void add_crop_field(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  ObjectBuilder object(scene, placement, HeightReference::kLocalGround);
  const Material leaves =
      rng.bernoulli(0.5) ? draw_blade_material(rng) : draw_leaf_material(rng, rng.uniform(3, 15), 0.3);
  const double row_spacing_m = rng.uniform(0.7, 1.3);
  const Vec2 size_m{rng.uniform(0.35, 0.9) * row_spacing_m, rng.squared_uniform(0.4, 2.4)};
  for (int row = rng.uniform_int(4, 10); row >= 0; --row) {
    add_plants(object, rng, leaves, {0, row * row_spacing_m, 0}, length_m, 1.3, size_m);
  }
}

void add_clipped_shrub(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  const Material leaves = draw_clipped_material(rng);
  const double radius_m = rng.uniform(0.35, 1.3);
  const double height_m = rng.squared_uniform(1.2, 4) * radius_m;
  if (rng.bernoulli(0.25)) {
    object.add(leaves, Frustum{{}, make_z_offset(1.3 * height_m), radius_m, 0.2 * radius_m});
  } else {
    object.add(leaves, Box{make_z_offset(0.4 * height_m),
                           {rng.uniform(1, 1.6) * radius_m, radius_m, 0.6 * height_m},
                           {1, 0},
                           rng.squared_uniform(1, 1.4)});
  }
}

void add_shrub(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  const double radius_m = rng.squared_uniform(0.4, 2.2);
  const double height_m = rng.uniform(0.9, 2.3) * radius_m;
  const Material leaves = draw_leaf_material(rng, rng.squared_uniform(1, 22), 0.15 + 0.35 * radius_m);
  add_lobes(object, rng, leaves, {}, radius_m, height_m);
  add_twigs(object, rng, {}, 1.1 * height_m, rng.uniform_int(0, 5));
}

void add_stems(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  const double height_m = rng.squared_uniform(0.6, 3);
  add_twigs(object, rng, {}, 1.2 * height_m, rng.uniform_int(2, 10));
  const Material leaves = draw_leaf_material(rng, rng.squared_uniform(0.3, 4), 0.3);
  object.add(leaves, Ellipsoid{make_z_offset(0.6 * height_m), height_m * Vec3{0.45, 0.45, 0.45}});
}

void add_grass_patch(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement, HeightReference::kLocalGround);
  const Material blades = draw_blade_material(rng);
  const double radius_m = rng.squared_uniform(0.2, 3.5);
  add_mounds(object, rng, blades, radius_m, rng.squared_uniform(0.35, 1.7), static_cast<int>(2 + 7 * radius_m));
}

void add_ground_cover(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement, HeightReference::kLocalGround);
  const Material leaves = draw_leaf_material(rng, rng.squared_uniform(6, 35), 0.4);
  const double radius_m = rng.uniform(0.7, 3);
  add_mounds(object, rng, leaves, radius_m, rng.uniform(0.3, 1), static_cast<int>(3 + 6 * radius_m));
}

}  // namespace tussock::sim::training
