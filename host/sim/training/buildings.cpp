#include "sim/training/buildings.h"

#include "sim/training/foliage.h"

namespace tussock::sim::training {
namespace {

constexpr double kStoreyHeightM = 2.9;
constexpr double kFoundationDepthM = 2;
constexpr double kRoomDepthM = 2.5;

/// The dimensions and materials that all bays of a facade have in common.
struct Facade {
  Material wall;
  double bay_m;
  double pier_fraction;  ///< The fraction of a bay's width that is wall, on each side of the window.
  double sill_m;
  double recess_m;
  double balcony_probability;
};

/// Adds one window with the wall above and below it. `corner` is the bay's lower left corner.
void add_bay(ObjectBuilder& object, RandomGenerator& rng, const Facade& facade, Vec3 corner) {
  constexpr double kLintelM = 2.3;
  const auto add_cuboid = [&](const Material& material, Vec3 from, Vec3 to) {
    object.add_cuboid(material, corner + from, corner + to);
  };
  const double left_m = facade.pier_fraction * facade.bay_m;
  const double right_m = facade.bay_m - left_m;
  const double sill_m = rng.bernoulli(0.15) ? 0.1 : facade.sill_m;
  add_cuboid(facade.wall, {left_m, 0, 0}, {right_m, 0.35, sill_m});
  add_cuboid(facade.wall, {left_m, 0, kLintelM}, {right_m, 0.35, kStoreyHeightM});
  add_cuboid(facade.wall, {left_m, -0.06, sill_m}, {right_m, 0.1, sill_m + 0.05});
  Material pane = draw_solid_material(rng, ClassId::kBuilding, 0.02);  // A shutter or a curtain, unless it is clear.
  if (rng.bernoulli(0.6)) pane.surface = {.transmittance = rng.uniform(0.3, 1), .absorptance = rng.uniform(0, 0.8)};
  add_cuboid(pane, {left_m, facade.recess_m, sill_m}, {right_m, facade.recess_m + 0.02, kLintelM});
  add_cuboid(facade.wall, {facade.bay_m / 2 - 0.05, facade.recess_m - 0.04, sill_m},
             {facade.bay_m / 2 + 0.05, 0.35, kLintelM});
  if (!rng.bernoulli(facade.balcony_probability)) return;
  Material railing = facade.wall;
  railing.surface.transmittance = rng.bernoulli(0.6) ? rng.uniform(0.3, 0.8) : 0;
  add_cuboid(facade.wall, {0, -1.2, 0}, {facade.bay_m, 0, 0.18});
  add_cuboid(railing, {0, -1.2, 0.18}, {facade.bay_m, -1.16, 1.1});
}

}  // namespace

void add_building(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  ObjectBuilder object(scene, placement);
  const int bay_count = static_cast<int>(length_m / rng.uniform(2, 4.5)) + 1;
  const int storey_count = rng.uniform_int(1, 3);
  const Facade facade{draw_solid_material(rng, ClassId::kBuilding, 0.01),
                      length_m / bay_count,
                      rng.uniform(0.12, 0.38),
                      rng.uniform(0.6, 1.3),
                      rng.uniform(0.08, 0.3),
                      rng.squared_uniform(0, 0.5)};
  const double floor_m = rng.uniform(0, 0.9);
  const double height_m = floor_m + storey_count * kStoreyHeightM;
  const double depth_m = rng.uniform(5, 11);
  const double pier_m = facade.pier_fraction * facade.bay_m;
  object.add_cuboid(facade.wall, {0, -0.04, -kFoundationDepthM}, {length_m, depth_m, floor_m + 0.01});
  object.add_cuboid(facade.wall, {0, kRoomDepthM, floor_m}, {length_m, depth_m, height_m});
  object.add_cuboid(facade.wall, {-0.4, -0.5, height_m}, {length_m + 0.4, depth_m + 0.5, height_m + 0.25});
  for (int pier = 0; pier <= bay_count; ++pier) {
    const bool is_corner = pier == 0 || pier == bay_count;
    const double x_m = pier * facade.bay_m;
    object.add_cuboid(facade.wall, {x_m - (pier > 0 ? pier_m : 0), 0, floor_m},
                      {x_m + (pier < bay_count ? pier_m : 0), is_corner ? kRoomDepthM : 0.35, height_m});
    if (rng.bernoulli(is_corner ? 0.6 : 0.1))
      object.add_post(facade.wall, {x_m, -0.1}, 0.055, height_m);  // A downpipe.
  }
  for (int storey = 0; storey < storey_count; ++storey) {
    for (int bay = 0; bay < bay_count; ++bay)
      add_bay(object, rng, facade, {bay * facade.bay_m, 0, floor_m + storey * kStoreyHeightM});
  }
  const double door_x_m = rng.uniform(0, length_m);
  for (int step = 0; step * 0.18 < floor_m; ++step) {
    object.add_cuboid(facade.wall, {door_x_m - 0.8, -0.6 - 0.3 * step, -0.5},
                      {door_x_m + 0.8, 0, floor_m - 0.18 * step});
  }
  if (rng.bernoulli(0.15)) {
    const Material ivy = draw_leaf_material(rng, rng.uniform(6, 25), 0.3);
    object.add(ivy, Ellipsoid{{rng.uniform(0, length_m), 0, 1},
                              {rng.uniform(1, 3), rng.uniform(0.3, 0.7), rng.uniform(1, 4)}});
  }
}

}  // namespace tussock::sim::training
