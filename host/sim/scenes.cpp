#include "sim/scenes.h"

#include <cstdint>

#include "sim/objects.h"
#include "sim/random.h"

namespace tussock::sim {
namespace {

constexpr double kHalfLengthM = 60;

/// Adds objects of random size beside a scene's track. Each add_random_* method adds one at `position`.
class TracksideObjectPlacer {
 public:
  explicit TracksideObjectPlacer(Scene& scene) : scene_(scene), rng_(RandomGenerator(scene.ground.seed).next_bits()) {}

  /// Draws a position within 0.5 m per axis of the point `lateral_offset_m` to the left of the track's center line.
  Vec2 draw_position_near(double x_m, double lateral_offset_m) {
    return scene_.ground.get_track_center(x_m) +
           Vec2{rng_.uniform(-0.5, 0.5), lateral_offset_m + rng_.uniform(-0.5, 0.5)};
  }

  /// Draws a position on either side of the track, `min_distance_m` to `max_distance_m` from its edge.
  Vec2 draw_position(double min_distance_m, double max_distance_m) {
    const Vec2 track_center = scene_.ground.get_track_center(rng_.uniform(-kHalfLengthM, kHalfLengthM));
    const double lateral_offset_m = scene_.ground.track_width_m / 2 + rng_.uniform(min_distance_m, max_distance_m);
    return track_center + Vec2{0, rng_.bernoulli(0.5) ? lateral_offset_m : -lateral_offset_m};
  }

  void add_random_tree(Vec2 position) {
    const double height_m = rng_.uniform(5, 11);
    add_tree(scene_, position, height_m * rng_.uniform(0.015, 0.035), height_m);
  }

  void add_random_bush(Vec2 position) {
    const double radius_m = rng_.uniform(0.7, 1.6);
    const double height_m = radius_m * rng_.uniform(1, 1.6);
    add_bush(scene_, position, radius_m, height_m, rng_.uniform(2.5, 10));
  }

  void add_random_grass(Vec2 position) {
    const double radius_m = rng_.uniform(1.8, 3);
    const double height_m = rng_.uniform(0.6, 1.1);
    add_tall_grass(scene_, position, radius_m, height_m, rng_.uniform(1.5, 3.5));
  }

  void add_random_rock(Vec2 position) {
    const double radius_m = rng_.uniform(0.35, 0.7);
    add_rock(scene_, position, radius_m, radius_m * rng_.uniform(0.9, 1.3));
  }

  void add_random_log(Vec2 position) {
    const Vec2 half_segment = 1.4 * make_unit_vector(rng_.uniform(0, 180));
    add_log(scene_, position - half_segment, position + half_segment, rng_.uniform(0.14, 0.25));
  }

  void add_random_person(Vec2 position) {
    const double heading_deg = rng_.uniform(0, 360);
    add_person(scene_, position, heading_deg, rng_.uniform(1.55, 1.9));
  }

  void add_random_lamp_post(Vec2 position) { add_pole(scene_, position, rng_.uniform(0.05, 0.1), 5); }
  void add_random_car(Vec2 position) { add_car(scene_, position, rng_.uniform(-5, 5)); }

  void scatter_objects(void (TracksideObjectPlacer::*add_object)(Vec2), int count, double min_distance_m,
                       double max_distance_m) {
    for (int i = 0; i < count; ++i) (this->*add_object)(draw_position(min_distance_m, max_distance_m));
  }

 private:
  Scene& scene_;
  RandomGenerator rng_;
};

Scene make_empty_scene(std::uint64_t seed, double hill_amplitude_m, double bump_amplitude_m, double track_width_m,
                       double track_max_offset_m) {
  Scene scene;
  scene.ground.seed = seed;
  scene.ground.hill_amplitude_m = hill_amplitude_m;
  scene.ground.bump_amplitude_m = bump_amplitude_m;
  scene.ground.turf_height_m = 0.025;
  scene.ground.track_width_m = track_width_m;
  scene.ground.track_max_offset_m = track_max_offset_m;
  return scene;
}

void add_visible_objects(Scene& scene, TracksideObjectPlacer& placer) {
  placer.add_random_person(placer.draw_position_near(7, 2.4));
  add_lying_person(scene, placer.draw_position_near(-6, -2.4), 260);
  placer.add_random_rock(placer.draw_position_near(4, -3.4));
  placer.add_random_log(placer.draw_position_near(-7, 4));
  placer.add_random_lamp_post(placer.draw_position_near(-3, 3));
  for (const double x_m : {8.0, 10.5, 13.0}) add_cone(scene, placer.draw_position_near(x_m, -2.2));
  for (const double x_m : {-10.0, -13.0}) add_pole(scene, placer.draw_position_near(x_m, 2.4), 0.025, 1.1);

  const Vec2 fence_start = placer.draw_position_near(-17, -4.5);
  add_wire_fence(scene, fence_start, fence_start + Vec2{12, -2.5});
  const Vec2 corner = placer.draw_position_near(-9, 9);
  add_wall(scene, corner, corner + Vec2{6, 1.5});
  add_wall(scene, corner, corner + Vec2{-1, 4});
  const Vec2 tree_position = placer.draw_position_near(13, 5);
  add_tree(scene, tree_position, 0.28, 8);
  add_limb(scene, tree_position, tree_position + Vec2{-0.5, -2.6});
}

void add_occluded_objects(Scene& scene, TracksideObjectPlacer& placer) {
  const auto add_with_cover = [&](void (TracksideObjectPlacer::*add_object)(Vec2),
                                  void (TracksideObjectPlacer::*add_cover)(Vec2), double x_m, double lateral_offset_m) {
    const Vec2 position = placer.draw_position_near(x_m, lateral_offset_m);
    (placer.*add_object)(position);
    (placer.*add_cover)(position);
  };
  add_with_cover(&TracksideObjectPlacer::add_random_person, &TracksideObjectPlacer::add_random_grass, 0, -7);
  add_with_cover(&TracksideObjectPlacer::add_random_rock, &TracksideObjectPlacer::add_random_grass, 1.5, 6);
  add_with_cover(&TracksideObjectPlacer::add_random_tree, &TracksideObjectPlacer::add_random_bush, 7, -8);
  add_with_cover(&TracksideObjectPlacer::add_random_person, &TracksideObjectPlacer::add_random_bush, 7.5, 8.5);
  add_with_cover(&TracksideObjectPlacer::add_random_lamp_post, &TracksideObjectPlacer::add_random_bush, 13, -6);
  const Vec2 person_position = placer.draw_position_near(-15, 5.5);
  add_lying_person(scene, person_position, 60);
  placer.add_random_grass(person_position);
}

}  // namespace

Scene demo_scene(std::uint64_t seed) {
  Scene scene = make_empty_scene(seed, 0.5, 0.05, 3, 2.5);
  scene.ground.surface_patches = {{Surface::kCobblestones, {2, 1.5}, {9, 4.5}},
                                  {Surface::kGravel, {5, -4.5}, {15, -1.5}}};
  TracksideObjectPlacer placer(scene);
  add_visible_objects(scene, placer);
  add_occluded_objects(scene, placer);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_tree, 80, 9, 40);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_bush, 110, 9, 35);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_grass, 50, 9, 30);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_rock, 30, 5, 25);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_log, 10, 7, 25);
  return scene;
}

Scene open_road_scene(std::uint64_t seed) {
  Scene scene = make_empty_scene(seed, 0.15, 0.02, 9, 1);
  TracksideObjectPlacer placer(scene);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_car, 6, -1, 0);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_lamp_post, 10, 1.5, 2);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_person, 4, 1.5, 3);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_bush, 20, 5, 30);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_tree, 20, 5, 40);
  return scene;
}

Scene forest_scene(std::uint64_t seed) {
  Scene scene = make_empty_scene(seed, 0.7, 0.08, 2.5, 3);
  TracksideObjectPlacer placer(scene);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_tree, 500, 1, 35);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_bush, 450, 1.6, 30);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_grass, 120, 2.5, 15);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_log, 40, 1.7, 20);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_rock, 40, 1, 20);
  placer.scatter_objects(&TracksideObjectPlacer::add_random_person, 6, 0.5, 5);
  return scene;
}

}  // namespace tussock::sim
