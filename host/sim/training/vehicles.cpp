#include "sim/training/vehicles.h"

namespace tussock::sim::training {
namespace {

/// Adds the two wheels of the axle at `x_m`.
void add_axle(ObjectBuilder& object, double x_m, double half_track_m, double radius_m) {
  const Material tire{ClassId::kCar, 0.012, {.undulation_m = 0.08, .undulation_size_m = 0.1, .absorptance = 0.2}};
  for (const double side : {-1.0, 1.0}) {
    object.add_cylinder(tire, {x_m, side * half_track_m, radius_m}, {x_m, side * (half_track_m - 0.22), radius_m},
                        radius_m);
  }
}

/// Adds the windows, the pillars, the roof and the seats inside `cabin`.
void add_cabin(ObjectBuilder& object, RandomGenerator& rng, const Material& paint, const Box& cabin) {
  const Material glass{
      ClassId::kCar, 0.004, {.transmittance = rng.uniform(0.4, 0.95), .absorptance = rng.uniform(0.2, 0.9)}};
  const Material upholstery{ClassId::kCar, 0.02, {.undulation_m = 0.1, .absorptance = rng.uniform(0.1, 0.7)}};
  const Vec3 half = cabin.half_size_m;
  const auto get_point = [&](Vec3 a) { return cabin.center + Vec3{a.x * half.x, a.y * half.y, a.z * half.z}; };
  object.add(glass, cabin);
  object.add(paint, Box{get_point({-0.05, 0, 0.92}), {0.68 * half.x, 0.85 * half.y, 0.07}, {1, 0}, 1.3});
  for (const double side : {-1.0, 1.0}) {
    for (const double x : {-1.0, -0.1, 1.0}) {
      object.add_cylinder(paint, get_point({x, 0.95 * side, 0}), get_point({0.6 * x, 0.78 * side, 0.92}),
                          x < -0.5 ? 0.09 : 0.05);
    }
    for (const double x : {-0.55, 0.1})
      object.add(upholstery, Ellipsoid{get_point({x, 0.45 * side, 0}), {0.13, 0.24, 0.75 * half.z}});
    object.add(paint, Ellipsoid{get_point({0.7, 1.15 * side, 0.15}), {0.06, 0.11, 0.07}});  // A mirror.
  }
}

}  // namespace

void add_random_car(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  Material paint = draw_solid_material(rng, ClassId::kCar, 0.014);
  paint.surface.absorptance = rng.bernoulli(0.35) ? rng.uniform(0.1, 0.7) : 0.02;
  const bool is_van = rng.bernoulli(0.15);
  const double half_length_m = rng.uniform(1.8, 2.4) + (is_van ? 0.3 : 0);
  const double half_width_m = rng.uniform(0.8, 0.95);
  const double belt_m = rng.uniform(0.85, 1.05) + (is_van ? 0.2 : 0);
  object.add(paint, Box{make_z_offset(belt_m / 2 + 0.1),
                        {half_length_m, half_width_m, belt_m / 2 - 0.1},
                        {1, 0},
                        rng.uniform(1.06, 1.4)});
  object.add(paint, Box{make_z_offset(0.42),
                        {half_length_m + 0.06, half_width_m + 0.02, 0.2},
                        {1, 0},
                        rng.uniform(1.05, 1.3)});  // Bumpers.
  const Material grille{ClassId::kCar, rng.uniform(0.01, 0.04), {.absorptance = 0.3}};
  for (const double end : {-1.0, 1.0}) {
    object.add(grille, Box{{end * (half_length_m - 0.1), 0, rng.uniform(0.3, 0.7)}, {0.14, 0.6 * half_width_m, 0.09}});
  }
  const double cabin_fraction = rng.uniform(0.58, 0.75);
  const Box cabin{{(cabin_fraction - 1) * rng.uniform(0.3, 0.9) * half_length_m, 0, belt_m - 0.05},
                  {cabin_fraction * half_length_m, half_width_m - 0.06, rng.uniform(0.5, 0.68)},
                  {1, 0},
                  1.2};
  add_cabin(object, rng, paint, cabin);
  if (is_van)
    object.add(
        paint,
        Box{{-0.3 * half_length_m, 0, 1.3}, {0.7 * half_length_m, half_width_m, rng.uniform(0.7, 1)}, {1, 0}, 1.6});
  for (const double end : {-0.62, 0.62}) add_axle(object, end * half_length_m, half_width_m + 0.02, 0.32);
}

void add_truck(Scene& scene, RandomGenerator& rng, Placement placement) {
  ObjectBuilder object(scene, placement);
  const Material panel = draw_solid_material(rng, ClassId::kCar, 0.01);
  const double half_length_m = rng.uniform(1.5, 4);
  object.add_cuboid(panel, {-half_length_m, -1.15, 1}, {half_length_m, 1.15, rng.uniform(1.4, 3.6)});
  if (rng.bernoulli(0.6)) object.add(panel, Box{{half_length_m + 1, 0, 1.5}, {0.85, 1.1, 1.05}, {1, 0}, 1.5});
  for (int component = 0; component < 8; ++component) {
    object.add(panel, Box{{rng.uniform(-0.9, 0.9) * half_length_m, rng.uniform(-0.9, 0.9), rng.uniform(0.6, 0.9)},
                          {rng.uniform(0.05, 0.6), rng.uniform(0.05, 0.25), rng.uniform(0.05, 0.25)}});
  }
  for (const double end : {-0.6, 0.7}) add_axle(object, end * half_length_m, 1.15, 0.47);
}

void add_random_bicycle(Scene& scene, RandomGenerator& rng, Placement placement) {
  constexpr int kRimSectionCount = 8;
  constexpr double kWheelRadiusM = 0.34;
  ObjectBuilder object(scene, placement);
  const Material metal{ClassId::kOtherObject, 0.008, {.absorptance = 0.1}};
  const Material spokes{ClassId::kOtherObject, 0.01, {.transmittance = rng.uniform(0.6, 0.95)}};
  const bool is_motorcycle = rng.bernoulli(0.25);
  const double tube_radius_m = is_motorcycle ? 0.06 : 0.024;
  const Vec3 rear_hub{-0.54, 0, kWheelRadiusM};
  const Vec3 front_hub{0.54, 0, kWheelRadiusM};
  for (const Vec3 hub : {rear_hub, front_hub}) {
    object.add_cylinder(spokes, hub, hub + Vec3{0, 0.02, 0}, kWheelRadiusM);
    for (int section = 0; section < kRimSectionCount; ++section) {
      const auto get_rim_point = [&](int index) {
        return hub + kWheelRadiusM * make_direction(0, 360.0 * index / kRimSectionCount);
      };
      object.add_cylinder(metal, get_rim_point(section), get_rim_point(section + 1), tube_radius_m);
    }
  }
  const Vec3 crank{-0.08, 0, 0.3};
  const Vec3 saddle{-0.25, 0, 0.92};
  const Vec3 stem{0.36, 0, 1};
  for (const Vec3 joint : {rear_hub, crank, stem}) object.add_cylinder(metal, saddle, joint, tube_radius_m);
  for (const Vec3 joint : {front_hub, crank}) object.add_cylinder(metal, stem, joint, tube_radius_m);
  object.add_cylinder(metal, stem - Vec3{0, 0.3, 0}, stem + Vec3{0, 0.3, 0}, 0.022);
  object.add(metal, Ellipsoid{saddle, {0.14, 0.09, 0.05}});
  if (is_motorcycle)
    object.add(draw_solid_material(rng, ClassId::kOtherObject, 0.03),
               Ellipsoid{make_z_offset(0.62), {0.8, 0.24, 0.33}});
}

}  // namespace tussock::sim::training
