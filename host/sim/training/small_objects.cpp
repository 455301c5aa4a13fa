#include "sim/training/small_objects.h"

#include <array>

#include "sim/training/vehicles.h"

namespace tussock::sim::training {
namespace {

void add_container(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  const Material material = draw_solid_material(rng, ClassId::kOtherObject, 0.008);
  const Vec3 half{rng.squared_uniform(0.2, 0.9), rng.uniform(0.2, 0.45), rng.uniform(0.35, 0.75)};
  const double clip_radius = rng.uniform(1.3, 1.75);
  for (int index = rng.uniform_int(0, 2); index >= 0; --index) {
    const Vec3 center{index * (2 * half.x + 0.12), rng.uniform(-0.1, 0.1), half.z};
    object.add(material, Box{center, half, {1, 0}, clip_radius});
    object.add(material, Box{center + make_z_offset(half.z), {half.x + 0.03, half.y + 0.03, 0.04}});
  }
}

void add_bench(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  const Material wood = draw_solid_material(rng, ClassId::kOtherObject, 0.006);
  const double half_length_m = rng.uniform(0.3, 1.1);
  object.add_cuboid(wood, {-half_length_m, -0.22, 0.42}, {half_length_m, 0.22, 0.47});
  for (const double height_m : {0.58, 0.75})
    object.add_cuboid(wood, {-half_length_m, 0.22, height_m}, {half_length_m, 0.26, height_m + 0.11});
  for (const double x_m : {-0.9 * half_length_m, 0.9 * half_length_m}) {
    object.add_post(wood, {x_m, -0.2}, 0.03, 0.45);
    object.add_post(wood, {x_m, 0.25}, 0.03, 0.85);
  }
}

void add_boulder(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  const Material stone = draw_solid_material(rng, ClassId::kOtherObject, 0.014);
  const double size_m = rng.squared_uniform(0.35, 1);
  for (int block = rng.uniform_int(1, 3); block > 0; --block) {
    object.add(stone, Box{draw_horizontal_offset(rng, 0, 0.6 * size_m) + make_z_offset(0.2 * size_m),
                          size_m * Vec3{rng.uniform(0.5, 1), rng.uniform(0.5, 1), rng.uniform(0.5, 0.9)},
                          make_unit_vector(rng.uniform(0, 180)), rng.uniform(1, 1.4)});
  }
}

void add_clutter(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  const Material material = draw_solid_material(rng, ClassId::kOtherObject, 0.008);
  for (int item = rng.uniform_int(2, 6); item > 0; --item) {
    const Vec3 base = draw_horizontal_offset(rng, 0, 1);
    const Vec3 half{rng.uniform(0.05, 0.5), rng.uniform(0.1, 0.4), rng.uniform(0.15, 0.6)};
    object.add(material, Box{base + make_z_offset(half.z), half, make_unit_vector(rng.uniform(0, 180))});
    if (rng.bernoulli(0.3)) object.add_cylinder(material, base, make_z_offset(rng.uniform(0.8, 2)), 0.04);
  }
}

/// Adds four posts with tiers between them, and goods on the tiers.
void add_rack(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  const Material material = draw_solid_material(rng, ClassId::kOtherObject, 0.012);
  const Vec3 size_m{rng.uniform(0.8, 2.5), rng.uniform(0.5, 1.2), rng.uniform(0.8, 3)};
  for (const double x_m : {0.0, size_m.x}) {
    for (const double y_m : {0.0, size_m.y}) object.add_post(material, {x_m, y_m}, 0.035, size_m.z);
  }
  const int tier_count = rng.uniform_int(2, 6);
  for (int tier = 1; tier <= tier_count; ++tier) {
    const double height_m = size_m.z * tier / tier_count;
    object.add_cuboid(material, make_z_offset(height_m - 0.07), {size_m.x, size_m.y, height_m});
    object.add(material, Box{{rng.uniform(0, size_m.x), rng.uniform(0, size_m.y), height_m - 0.25},
                             {rng.uniform(0.1, 0.5), rng.uniform(0.1, 0.4), rng.uniform(0.1, 0.25)}});
  }
}

constexpr std::array kSmallObjectTypes{add_container, add_bench,          add_boulder,       add_clutter,
                                       add_rack,      add_random_bicycle, add_random_bicycle};

}  // namespace

void add_random_pole(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  const Material metal = draw_solid_material(rng, ClassId::kPole, 0.005);
  const double height_m = rng.squared_uniform(0.7, 7);
  object.add_post(metal, {}, rng.squared_uniform(0.025, 0.13), height_m);
  if (height_m > 4.5) {
    object.add_cylinder(metal, make_z_offset(height_m), {rng.uniform(0.5, 2), 0, height_m + 0.3}, 0.06);
  } else if (height_m > 1.4 && rng.bernoulli(0.6)) {
    const Vec3 half{0.015, rng.squared_uniform(0.2, 0.7), rng.uniform(0.15, 0.45)};
    object.add(metal, Box{{0.06, 0, height_m - half.z}, half, {1, 0}, rng.uniform(1, 1.75)});
  }
}

void add_small_object(Scene& scene, RandomGenerator& rng, Placement placement) {
  rng.choose(kSmallObjectTypes)(scene, rng, placement);
}

void add_storage_area(Scene& scene, RandomGenerator& rng, Placement placement) {
  const AddObject add_object = rng.choose(kSmallObjectTypes);
  const double spacing_m = rng.uniform(0.5, 1.2);
  for (int index = rng.uniform_int(3, 9); index >= 0; --index) {
    add_object(scene, rng, placement.translate({0.3 * rng.normal(), index * spacing_m}));
  }
}

}  // namespace tussock::sim::training
