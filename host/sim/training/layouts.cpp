#include "sim/training/layouts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "sim/training/buildings.h"
#include "sim/training/fences.h"
#include "sim/training/foliage.h"
#include "sim/training/people.h"
#include "sim/training/small_objects.h"
#include "sim/training/trees.h"
#include "sim/training/vehicles.h"

namespace tussock::sim::training {
namespace {

constexpr double kSceneDiameterM = 2 * kSceneRadiusM;

/// Object types, each with its maximum count. The actual count is uniform from 0 to that.
using Population = std::initializer_list<std::pair<AddObject, int>>;

/// Returns an empty scene. `unevenness`, from 0 to 1, scales the hills, the bumps and the turf.
Scene make_empty_scene(RandomGenerator& rng, double unevenness) {
  Scene scene;
  scene.ground.seed = rng.next_bits();
  scene.ground.hill_amplitude_m = unevenness * rng.squared_uniform(0.05, 1);
  scene.ground.bump_amplitude_m = unevenness * rng.uniform(0, 0.08);
  scene.ground.turf_height_m = unevenness * rng.squared_uniform(0.01, 0.14);
  return scene;
}

/// Raises or lowers the ground beyond `distance_m` from the x axis, independently on each side.
void add_banks(Ground& ground, RandomGenerator& rng, double distance_m) {
  const std::array slopes{rng.uniform(-0.15, 0.55), rng.uniform(-0.15, 0.55)};
  const double width_m = rng.uniform(1.5, 7);
  ground.height_variation_max_slope = std::max(std::abs(slopes[0]), std::abs(slopes[1]));
  ground.height_variation_m = [=](Vec2 position) {
    return slopes[position.y > 0 ? 1 : 0] * std::clamp(std::abs(position.y) - distance_m, 0.0, width_m);
  };
}

/// Returns the start of a line across the scene, `distance_m` from the x axis on the given `side` (1 or -1). The line's
/// left is away from the axis.
Placement make_roadside_line(double side, double distance_m) {
  return {side * Vec2{-kSceneRadiusM, distance_m}, side > 0 ? 0.0 : 180.0};
}

/// Draws a placement with a uniform distance from the origin, so near objects are denser, as they matter most.
Placement draw_placement(RandomGenerator& rng, double min_distance_m = 2, double max_distance_m = 30) {
  return {xy(draw_horizontal_offset(rng, min_distance_m, max_distance_m)), rng.uniform(0, 360)};
}

/// Scatters objects at least `clear_half_width_m` from the x axis.
void scatter_objects(Scene& scene, RandomGenerator& rng, Population population, double clear_half_width_m = 0) {
  for (const auto& [add_object, max_count] : population) {
    for (int count = rng.uniform_int(0, max_count); count > 0; --count) {
      const Placement placement = draw_placement(rng);
      if (std::abs(placement.position.y) >= clear_half_width_m) add_object(scene, rng, placement);
    }
  }
}

/// Scatters objects in the rectangle from `corner` to `size_m` in its frame.
void scatter_in_rectangle(Scene& scene, RandomGenerator& rng, Population population, Placement corner, Vec2 size_m) {
  for (const auto& [add_object, max_count] : population) {
    for (int count = rng.uniform_int(0, max_count); count > 0; --count) {
      add_object(
          scene, rng,
          {corner.translate({rng.uniform(0, size_m.x), rng.uniform(0, size_m.y)}).position, rng.uniform(0, 360)});
    }
  }
}

/// Calls `add_object(placement)` every `spacing_m` along a line across the scene, each time with `probability`.
template <class Add>
void fill_row(RandomGenerator& rng, Placement start, double spacing_m, double probability, Add add_object) {
  const double phase = rng.uniform();
  for (int index = 0; (index + phase) * spacing_m < kSceneDiameterM; ++index) {
    Placement placement = start.translate({(index + phase) * spacing_m + 0.15 * rng.normal(), 0.1 * rng.normal()});
    placement.heading_deg += 2 * rng.normal();
    if (rng.bernoulli(probability)) add_object(placement);
  }
}

/// Adds a solid object inside or next to foliage.
void add_occluded_object(Scene& scene, RandomGenerator& rng, Placement placement) {
  constexpr std::array kObjects{add_random_person, add_random_person, add_random_pole,
                                add_random_tree,   add_dead_wood,     add_small_object};
  constexpr std::array kCovers{add_grass_patch, add_grass_patch, add_shrub, add_stems, add_ground_cover};
  rng.choose(kObjects)(scene, rng, placement);
  rng.choose(kCovers)(scene, rng, placement.translate(xy(draw_horizontal_offset(rng, 0, 1.2))));
}

/// Adds a fence, a hedge, or a fence in front of a hedge. It may have weeds along it, and trunks and poles in it.
void add_boundary(Scene& scene, RandomGenerator& rng, Placement start, double length_m) {
  const double choice = rng.uniform();
  if (choice < 0.65) add_random_fence(scene, rng, start, length_m);
  if (choice > 0.88) add_garden_wall(scene, rng, start, length_m);
  if (choice > 0.4) {
    const bool is_clipped = rng.bernoulli(0.65);
    const Placement hedge_start = start.translate({0, rng.uniform(0.4, 1.1) * (is_clipped ? 1 : 2)});
    (is_clipped ? add_clipped_hedge : add_wild_hedge)(scene, rng, hedge_start, length_m);
  }
  if (rng.bernoulli(0.25)) add_plant_row(scene, rng, start.translate({0, -0.2}), length_m);
  scatter_in_rectangle(scene, rng, {{add_random_tree, 1}, {add_random_pole, 1}}, start, {length_m, 1.2});
}

/// Adds up to `max_count` linear objects with random directions, at 2 to 22 m from the origin.
void scatter_lines(Scene& scene, RandomGenerator& rng, AddLinearObject add_object, int max_count, Vec2 length_range_m) {
  for (int count = rng.uniform_int(0, max_count); count > 0; --count) {
    const double length_m = rng.uniform(length_range_m.x, length_range_m.y);
    const Placement origin{{}, rng.uniform(0, 360)};
    add_object(scene, rng, origin.translate({rng.uniform(-12, 12) - length_m / 2, rng.uniform(2, 22)}), length_m);
  }
}

void add_fence_under_trees(Scene& scene, RandomGenerator& rng, Placement start, double length_m) {
  add_wire_or_mesh_fence(scene, rng, start, length_m);
  scatter_in_rectangle(scene, rng, {{add_random_tree, 12}, {add_shrub, 8}, {add_stems, 8}, {add_grass_patch, 6}},
                       start.translate({0, 0.5}), {length_m, 4});
}

/// Adds a row of lots, each with a boundary, a front garden and a building, or with a building at the pavement.
void add_lots(Scene& scene, RandomGenerator& rng, Placement line) {
  const double garden_probability = rng.uniform(0.2, 1.3);
  double x_m = rng.uniform(-5, 0);
  while (x_m < kSceneDiameterM) {
    const double width_m = rng.uniform(7, 20);
    const Placement parcel = line.translate({x_m, 0});
    x_m += width_m;
    if (!rng.bernoulli(garden_probability)) {
      add_building(scene, rng, parcel.translate({0, rng.uniform(0, 1)}), width_m);
      continue;
    }
    const double garden_depth_m = rng.uniform(2.5, 12);
    if (rng.bernoulli(0.8)) add_boundary(scene, rng, parcel, width_m - rng.uniform(0, 4));
    if (rng.bernoulli(0.4)) add_boundary(scene, rng, {parcel.position, parcel.heading_deg + 90}, garden_depth_m);
    if (rng.bernoulli(0.8))
      add_building(scene, rng, parcel.translate({1, garden_depth_m}), rng.uniform(0.6, 0.9) * width_m);
    scatter_in_rectangle(scene, rng,
                         {{add_shrub, 4},
                          {add_clipped_shrub, 2},
                          {add_ground_cover, 1},
                          {add_random_tree, 2},
                          {add_stems, 1},
                          {add_small_object, 2}},
                         parcel.translate({0, 0.8}), {width_m, garden_depth_m - 1});
    if (rng.bernoulli(0.2))
      add_storage_area(scene, rng, {parcel.translate({width_m, 1.5}).position, parcel.heading_deg + 90});
    if (rng.bernoulli(0.25)) add_random_car(scene, rng, {parcel.translate({width_m - 1.5, 2.5}).position, 90});
  }
}

}  // namespace

Scene make_street(RandomGenerator& rng) {
  Scene scene = make_empty_scene(rng, 0.3);
  const std::array kerbs_m{rng.squared_uniform(3, 9), rng.squared_uniform(3, 9)};
  scene.ground.track_width_m = 2 * std::min(kerbs_m[0], kerbs_m[1]);
  if (rng.bernoulli(0.2)) add_banks(scene.ground, rng, std::max(kerbs_m[0], kerbs_m[1]) + 2);
  for (const double side : {-1.0, 1.0}) {
    const Placement kerb = make_roadside_line(side, kerbs_m[side > 0 ? 1 : 0]);
    const double pavement_m = rng.squared_uniform(1, 6);
    fill_row(rng, kerb.translate({0, -0.7}), 5.8, rng.uniform(-0.2, 0.9),
             [&](Placement placement) { (rng.bernoulli(0.06) ? add_truck : add_random_car)(scene, rng, placement); });
    const TreeSpecies species = rng.bernoulli(0.75) ? draw_tall_species(rng) : draw_low_species(rng);
    const double tree_probability = rng.bernoulli(0.5) ? 0.85 : 0;
    fill_row(rng, kerb.translate({0, 0.8}), rng.uniform(6, 14), tree_probability, [&](Placement placement) {
      add_tree_of_species(scene, rng, placement, species);
      if (rng.bernoulli(0.3)) add_ground_cover(scene, rng, placement);
    });
    scatter_in_rectangle(scene, rng,
                         {{add_random_pole, 8}, {add_small_object, 6}, {add_random_person, 4}, {add_cyclist, 1}}, kerb,
                         {kSceneDiameterM, pavement_m});
    add_lots(scene, rng, kerb.translate({0, pavement_m}));
  }
  scatter_objects(scene, rng, {{add_random_tree, 16}, {add_shrub, 12}, {add_random_car, 10}, {add_storage_area, 4}}, 9);
  return scene;
}

Scene make_park(RandomGenerator& rng) {
  Scene scene = make_empty_scene(rng, 0.6);
  scene.ground.track_width_m = rng.uniform(1.5, 6);
  scatter_objects(scene, rng,
                  {{add_random_tree, 45},
                   {add_shrub, 22},
                   {add_clipped_shrub, 12},
                   {add_ground_cover, 8},
                   {add_grass_patch, 6},
                   {add_stems, 6},
                   {add_random_pole, 14},
                   {add_small_object, 16},
                   {add_random_car, 5},
                   {add_storage_area, 3},
                   {add_occluded_object, 8}},
                  scene.ground.track_width_m / 2);
  scatter_objects(scene, rng, {{add_random_person, 8}, {add_group, 2}});
  scatter_lines(scene, rng, add_boundary, 5, {5, 30});
  scatter_lines(scene, rng, add_fence_under_trees, 1, {15, 45});
  if (rng.bernoulli(0.5)) add_lots(scene, rng, make_roadside_line(1, rng.uniform(8, 24)));
  return scene;
}

Scene make_forest(RandomGenerator& rng) {
  Scene scene = make_empty_scene(rng, 1);
  scene.ground.slope = {rng.uniform(-0.05, 0.05), rng.uniform(-0.08, 0.08)};
  const double path_half_width_m = rng.uniform(0.5, 3);
  const std::array species{draw_tall_species(rng), draw_tall_species(rng), draw_low_species(rng)};
  for (int count = rng.uniform_int(40, 130); count > 0; --count) {
    const Placement placement = draw_placement(rng, 2, kSceneRadiusM);
    if (std::abs(placement.position.y) > path_half_width_m)
      add_tree_of_species(scene, rng, placement, rng.choose(species));
  }
  scatter_objects(scene, rng,
                  {{add_shrub, 35},
                   {add_stems, 40},
                   {add_ground_cover, 14},
                   {add_grass_patch, 14},
                   {add_dead_wood, 20},
                   {add_occluded_object, 8}},
                  path_half_width_m);
  scatter_objects(scene, rng, {{add_random_person, 6}});
  scatter_lines(scene, rng, add_wire_or_mesh_fence, 1, {15, 50});
  return scene;
}

Scene make_orchard(RandomGenerator& rng) {
  constexpr int kRowsPerSide = 3;
  Scene scene = make_empty_scene(rng, 0.8);
  const TreeSpecies species = draw_low_species(rng);
  const double row_spacing_m = 2 * species.crown_radius_m + rng.uniform(0.8, 2.5);
  const double tree_spacing_m = std::max(1.4, rng.uniform(1.1, 2.6) * species.crown_radius_m);
  const double offset_m = rng.uniform(-0.15, 0.15) * row_spacing_m;
  const double stake_probability = rng.bernoulli(0.4) ? rng.uniform(0.1, 0.6) : 0;
  const double weed_probability = rng.uniform();
  const bool has_trellis = rng.bernoulli(0.15);
  for (int row = -kRowsPerSide; row < kRowsPerSide; ++row) {
    const Placement line = make_roadside_line(1, (row + 0.5) * row_spacing_m + offset_m);
    fill_row(rng, line, tree_spacing_m, 0.92, [&](Placement placement) {
      if (length(placement.position) > 22) return;
      add_tree_of_species(scene, rng, placement, species);
      if (rng.bernoulli(stake_probability)) add_random_pole(scene, rng, placement.translate({0.3, 0}));
    });
    if (has_trellis) add_wire_or_mesh_fence(scene, rng, line, kSceneDiameterM);
    if (rng.bernoulli(weed_probability)) add_plant_row(scene, rng, line, kSceneDiameterM);
  }
  scatter_objects(
      scene, rng,
      {{add_grass_patch, 10}, {add_stems, 12}, {add_random_person, 8}, {add_small_object, 4}, {add_random_pole, 5}});
  return scene;
}

Scene make_farmland(RandomGenerator& rng) {
  Scene scene = make_empty_scene(rng, 1);
  const double verge_m = rng.squared_uniform(1.5, 8);
  if (rng.bernoulli(0.6)) scene.ground.track_width_m = 1.6 * verge_m;
  if (rng.bernoulli(0.5)) add_banks(scene.ground, rng, verge_m);
  for (const double side : {-1.0, 1.0}) {
    constexpr std::array kBorders{add_boundary,   add_boundary,   add_random_fence, add_fence_under_trees,
                                  add_wild_hedge, add_crop_field, add_plant_row};
    const Placement verge = make_roadside_line(side, verge_m + rng.uniform(0, 1.5));
    rng.choose(kBorders)(scene, rng, verge, kSceneDiameterM);
    rng.choose(kBorders)(scene, rng, verge.translate({0, rng.uniform(2, 16)}), kSceneDiameterM);
    scatter_in_rectangle(scene, rng, {{add_ground_cover, 14}, {add_grass_patch, 14}, {add_random_pole, 5}},
                         verge.translate({0, 1}), {kSceneDiameterM, 6});
  }
  scatter_objects(scene, rng,
                  {{add_shrub, 40},
                   {add_grass_patch, 25},
                   {add_stems, 14},
                   {add_random_tree, 18},
                   {add_occluded_object, 14},
                   {add_small_object, 6}},
                  verge_m);
  scatter_objects(scene, rng, {{add_random_person, 6}, {add_random_car, 3}, {add_truck, 1}});
  if (rng.bernoulli(0.3)) add_building(scene, rng, make_roadside_line(1, rng.uniform(8, 20)).translate({25, 0}), 12);
  return scene;
}

Scene make_crowd(RandomGenerator& rng) {
  Scene scene = rng.bernoulli(0.5) ? make_street(rng) : make_park(rng);
  for (int count = rng.uniform_int(15, 35); count > 0; --count) add_random_person(scene, rng, draw_placement(rng));
  scatter_objects(scene, rng, {{add_group, 14}, {add_cyclist, 6}, {add_random_bicycle, 6}, {add_occluded_object, 10}});
  return scene;
}

}  // namespace tussock::sim::training
