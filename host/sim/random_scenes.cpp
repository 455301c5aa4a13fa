#include "sim/random_scenes.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "sim/objects.h"
#include "sim/random.h"
#include "sim/structures.h"

namespace tussock::sim {
namespace {

/// Builds a scene from objects of random size and orientation. Each add_random_* method adds one at `position`.
class RandomObjectPlacer {
 public:
  using AddFunction = void (RandomObjectPlacer::*)(Vec2);

  explicit RandomObjectPlacer(std::uint64_t seed) : rng_(RandomGenerator(seed, 1, 1).next_bits()) {
    scene_.ground.seed = seed;
    scene_.ground.hill_amplitude_m = rng_.uniform(0, 0.6);
    scene_.ground.bump_amplitude_m = rng_.uniform(0, 0.06);
    scene_.ground.turf_height_m = rng_.uniform(0, 0.04);
  }

  RandomGenerator& rng() { return rng_; }

  /// Draws a position at a distance of `min_distance_m` to `max_distance_m` from the origin.
  Vec2 draw_position(double min_distance_m, double max_distance_m) {
    const Vec2 direction = make_unit_vector(rng_.uniform(0, 360));
    return rng_.uniform(min_distance_m, max_distance_m) * direction;
  }

  /// Adds `count` objects, rounded down. If `add_cover` is given, it adds foliage within 0.7 m of each.
  void scatter_objects(AddFunction add_object, double count, double min_distance_m, double max_distance_m,
                       AddFunction add_cover = nullptr) {
    for (int i = static_cast<int>(count); i > 0; --i) {
      const Vec2 position = draw_position(min_distance_m, max_distance_m);
      (this->*add_object)(position);
      if (add_cover != nullptr) (this->*add_cover)(position + draw_position(0, 0.7));
    }
  }

  void add_random_pole(Vec2 position) {
    add_point_object(add_pole, position, rng_.squared_uniform(0.02, 0.12), 0.9, 5);
  }
  void add_random_trunk(Vec2 position) {
    add_point_object(add_trunk, position, rng_.squared_uniform(0.06, 0.45), 1, 5);
  }
  void add_random_tree(Vec2 position) { add_point_object(add_tree, position, rng_.squared_uniform(0.05, 0.4), 4, 11); }
  void add_random_cone(Vec2 position) { add_point_object(add_cone, position, rng_.uniform(0.12, 0.25), 0.5, 1); }
  void add_random_rock(Vec2 position) { add_point_object(add_rock, position, rng_.uniform(0.25, 0.8), 0.35, 0.9); }
  void add_random_car(Vec2 position) { add_car(scene_, position, rng_.uniform(0, 360)); }
  void add_random_bicycle(Vec2 position) { add_bicycle(scene_, position, rng_.uniform(0, 360)); }
  void add_random_person(Vec2 position) { add_point_object(add_person, position, rng_.uniform(0, 360), 1.1, 1.95); }
  void add_random_lying_person(Vec2 position) {
    add_point_object(add_lying_person, position, rng_.uniform(0, 360), 1.5, 1.95);
  }
  void add_random_log(Vec2 position) { add_linear_object(add_log, position, rng_.uniform(1.5, 5), 0.12, 0.35); }
  void add_random_wire_fence(Vec2 position) {
    add_linear_object(add_wire_fence, position, rng_.uniform(4, 12), 1, 1.6);
  }
  void add_random_guard_rail(Vec2 position) {
    add_linear_object(add_guard_rail, position, rng_.uniform(4, 12), 0.6, 1);
  }
  void add_random_scaffold(Vec2 position) { add_linear_object(add_scaffold, position, rng_.uniform(4, 10), 3, 6); }

  void add_random_wall(Vec2 position) {
    const Vec2 half_segment = draw_half_segment(position, rng_.uniform(2, 12));
    add_wall(scene_, position - half_segment, position + half_segment, rng_.squared_uniform(0.5, 6));
  }
  void add_random_picket_fence(Vec2 position) {
    const Vec2 half_segment = draw_half_segment(position, rng_.uniform(3, 10));
    const std::array size{rng_.uniform(0.8, 2), rng_.squared_uniform(0.015, 0.12), rng_.squared_uniform(0.03, 0.14)};
    add_picket_fence(scene_, position - half_segment, position + half_segment, size[0], size[1], size[2]);
  }
  void add_random_hedge(Vec2 position) {
    const Vec2 half_segment = draw_half_segment(position, rng_.uniform(2, 10));
    const std::array size{rng_.uniform(0.6, 2.5), rng_.uniform(10, 30)};
    add_hedge(scene_, position - half_segment, position + half_segment, size[0], size[1]);
  }
  void add_random_bush(Vec2 position) {
    const std::array size{rng_.squared_uniform(0.3, 1.8), rng_.uniform(0.8, 1.8), rng_.squared_uniform(1.5, 20)};
    add_bush(scene_, position, size[0], size[0] * size[1], size[2]);
  }
  void add_random_sparse_bush(Vec2 position) {
    const std::array size{rng_.uniform(0.8, 1.6), rng_.uniform(1, 2.2), rng_.uniform(0.7, 3)};
    add_bush(scene_, position, size[0], size[1], size[2]);
  }
  void add_random_grass(Vec2 position) {
    const std::array size{rng_.uniform(1, 3), rng_.uniform(0.4, 1.3), rng_.squared_uniform(0.7, 6)};
    add_tall_grass(scene_, position, size[0], size[1], size[2]);
  }

  /// Returns the scene with a random roughness per object, because real surfaces deviate from the exact shapes.
  Scene finish_scene() {
    for (Part& part : scene_.parts) {
      const double max_roughness_m = part.class_id == ClassId::kPerson  ? 0.06
                                     : part.class_id == ClassId::kTrunk ? 0.02
                                                                        : 0.012;
      const double fraction = RandomGenerator(scene_.ground.seed, part.object_id, 0).uniform();
      part.roughness_m = std::max(part.roughness_m, max_roughness_m * fraction * fraction);
    }
    return scene_;
  }

 private:
  /// Calls `add` with `first` and a random second parameter. Only one argument draws, which fixes the order of draws.
  template <class Add>
  void add_point_object(Add add, Vec2 position, double first, double min_second, double max_second) {
    add(scene_, position, first, rng_.uniform(min_second, max_second));
  }

  template <class Add>
  void add_linear_object(Add add, Vec2 position, double length_m, double min_size_m, double max_size_m) {
    const Vec2 half_segment = draw_half_segment(position, length_m);
    add(scene_, position - half_segment, position + half_segment, rng_.uniform(min_size_m, max_size_m));
  }

  /// Returns half of a randomly oriented segment centered on `position`, shortened to stay 2 m from the origin.
  Vec2 draw_half_segment(Vec2 position, double length_m) {
    return std::min(length_m / 2, length(position) - 2) * make_unit_vector(rng_.uniform(0, 180));
  }

  Scene scene_;
  RandomGenerator rng_;
};

constexpr std::array<RandomObjectPlacer::AddFunction, 6> kOccludedObjectTypes{
    &RandomObjectPlacer::add_random_pole,   &RandomObjectPlacer::add_random_trunk,
    &RandomObjectPlacer::add_random_rock,   &RandomObjectPlacer::add_random_log,
    &RandomObjectPlacer::add_random_person, &RandomObjectPlacer::add_random_lying_person};

}  // namespace

Scene make_random_scene(std::uint64_t seed) {
  using Placer = RandomObjectPlacer;
  RandomObjectPlacer placer(seed);
  const double structure_density = placer.rng().squared_uniform(0, 1);
  const double vegetation_density = placer.rng().uniform(0.2, 1);
  for (const Placer::AddFunction add_object :
       {&Placer::add_random_wall, &Placer::add_random_picket_fence, &Placer::add_random_hedge,
        &Placer::add_random_hedge, &Placer::add_random_car, &Placer::add_random_bicycle, &Placer::add_random_guard_rail,
        &Placer::add_random_scaffold, &Placer::add_random_wire_fence, &Placer::add_random_cone}) {
    placer.scatter_objects(add_object, placer.rng().uniform(0, 1 + 7 * structure_density), 4, 28);
  }
  placer.scatter_objects(&Placer::add_random_person, 8, 1.2, 22);
  placer.scatter_objects(&Placer::add_random_tree, placer.rng().squared_uniform(3, 70), 3.5, 30);
  placer.scatter_objects(&Placer::add_random_bush, 60 * vegetation_density, 3, 30);
  placer.scatter_objects(&Placer::add_random_sparse_bush, 15 * vegetation_density, 3, 25);
  placer.scatter_objects(&Placer::add_random_grass, placer.rng().uniform(0, 40 * vegetation_density), 3.5, 25);
  for (const Placer::AddFunction add_object : kOccludedObjectTypes) {
    placer.scatter_objects(add_object, 3, 2.5, 25);
    placer.scatter_objects(add_object, 3 * vegetation_density, 3.5, 16, &Placer::add_random_grass);
    placer.scatter_objects(add_object, 4 * vegetation_density, 3.5, 16, &Placer::add_random_sparse_bush);
  }
  return placer.finish_scene();
}

Scene make_occluded_objects_scene(std::uint64_t seed) {
  RandomObjectPlacer placer(seed);
  for (const RandomObjectPlacer::AddFunction add_object : kOccludedObjectTypes)
    placer.scatter_objects(add_object, 3, 4, 14, &RandomObjectPlacer::add_random_grass);
  placer.scatter_objects(&RandomObjectPlacer::add_random_grass, 15, 4, 20);
  return placer.finish_scene();
}

Scene make_objects_in_bushes_scene(std::uint64_t seed) {
  using Placer = RandomObjectPlacer;
  RandomObjectPlacer placer(seed);
  for (const Placer::AddFunction add_object : kOccludedObjectTypes)
    placer.scatter_objects(add_object, 3, 3.5, 15, &Placer::add_random_sparse_bush);
  placer.scatter_objects(&Placer::add_random_trunk, 10, 3.5, 15, &Placer::add_random_sparse_bush);
  placer.scatter_objects(&Placer::add_random_sparse_bush, 10, 3.5, 18);
  placer.scatter_objects(&Placer::add_random_bush, 10, 4, 20);
  return placer.finish_scene();
}

Scan simulate_random_scan(const Scene& scene, std::uint64_t seed) {
  RandomGenerator rng(seed, 2, 2);
  std::array lidars{vlp16(),
                    hdl32e(),
                    vlp32c(),
                    hdl64(),
                    hdl64(),
                    os1_128(),
                    make_uniform_lidar(64, 22, -22, 1024),
                    make_uniform_lidar(64, 17, -16, 2048),
                    make_uniform_lidar(32, 10.7, -30.7, 1080)};
  Lidar& lidar = lidars[rng.next_bits() % lidars.size()];
  lidar.range_noise_m = rng.uniform(0.003, 0.025);
  lidar.dropout_probability = rng.bernoulli(0.5) ? rng.uniform(0, 0.1) : 0;
  lidar.max_range_m = 45;
  Pose pose = pose_above(scene.ground, {}, rng.uniform(0.6, 2.2));
  pose.roll_deg = 2 * rng.normal();
  pose.pitch_deg = 2 * rng.normal();
  return scan(scene, lidar, pose, {PointOrder::kRowMajor, false, seed});
}

}  // namespace tussock::sim
