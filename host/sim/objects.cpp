#include "sim/objects.h"

#include <algorithm>
#include <vector>

#include "sim/random.h"

namespace tussock::sim {
namespace {

constexpr double kBuriedDepthM = 0.5;  // Vertical objects extend this far below ground, to leave no gap on slopes.
constexpr double kBarkRoughnessM = 0.006;
constexpr double kClothRoughnessM = 0.008;
constexpr double kStoneRoughnessM = 0.012;

Part make_solid_part(const Shape& shape, double roughness_m = 0) { return {shape, {}, roughness_m}; }

Frustum make_post(const Scene& scene, Vec2 position, double radius_m, double height_m) {
  const Vec3 base = scene.ground.compute_point(position);
  return {base - make_z_offset(kBuriedDepthM), base + make_z_offset(height_m), radius_m, radius_m};
}

/// Returns the generator for an object's shape. It is seeded by `position`, so adding one object changes no other.
RandomGenerator make_shape_generator(const Scene& scene, Vec2 position) {
  return {scene.ground.seed, floor_to_int64(position.x * 1000), floor_to_int64(position.y * 1000)};
}

Vec2 draw_offset(RandomGenerator& rng, double min_m, double max_m) {
  const Vec2 direction = make_unit_vector(rng.uniform(0, 360));
  return rng.uniform(min_m, max_m) * direction;
}

constexpr Vec3 to_horizontal(Vec2 a) { return {a.x, a.y, 0}; }

/// `spine` is the vector from the feet to the top of the head. `left` is the lateral axis, with the same length.
std::vector<Part> make_person_parts(Vec3 feet, Vec3 spine, Vec3 left) {
  const double height_m = length(spine);
  const auto make_limb = [&](Vec2 from, Vec2 to, double from_radius, double to_radius) {
    return make_solid_part(Frustum{feet + from.x * left + from.y * spine, feet + to.x * left + to.y * spine,
                                   from_radius * height_m, to_radius * height_m},
                           kClothRoughnessM);
  };
  std::vector<Part> parts{make_solid_part(Ellipsoid{feet + 0.93 * spine, height_m * Vec3{0.055, 0.055, 0.07}}),
                          make_limb({0, 0.8}, {0, 0.9}, 0.04, 0.03)};
  for (const double side : {-1.0, 1.0}) {
    parts.push_back(make_limb({0.07 * side, 0}, {0.048 * side, 0.5}, 0.03, 0.053));      // Leg.
    parts.push_back(make_limb({0.03 * side, 0.48}, {0.04 * side, 0.83}, 0.068, 0.07));   // Half of the torso.
    parts.push_back(make_limb({0.15 * side, 0.45}, {0.115 * side, 0.81}, 0.022, 0.03));  // Arm.
  }
  return parts;
}

}  // namespace

ObjectId add_wall(Scene& scene, Vec2 from, Vec2 to, double height_m, double thickness_m) {
  const double length_m = length(to - from);
  const Vec2 center = 0.5 * (from + to);
  const double bottom_m =
      std::min(scene.ground.compute_height_m(from), scene.ground.compute_height_m(to)) - kBuriedDepthM;
  const double top_m = scene.ground.compute_height_m(center) + height_m;
  const Box wall{{center.x, center.y, (top_m + bottom_m) / 2},
                 0.5 * Vec3{length_m, thickness_m, top_m - bottom_m},
                 (1 / length_m) * (to - from)};
  return scene.add(ClassId::kBuilding, {make_solid_part(wall)});
}

ObjectId add_pole(Scene& scene, Vec2 position, double radius_m, double height_m) {
  return scene.add(ClassId::kPole, {make_solid_part(make_post(scene, position, radius_m, height_m))});
}

ObjectId add_trunk(Scene& scene, Vec2 position, double radius_m, double height_m) {
  return scene.add(ClassId::kTrunk, {make_solid_part(make_post(scene, position, radius_m, height_m))});
}

ObjectId add_cone(Scene& scene, Vec2 position, double radius_m, double height_m) {
  const Vec3 base = scene.ground.compute_point(position);
  return scene.add(ClassId::kOtherObject,
                   {make_solid_part(Frustum{base, base + make_z_offset(height_m), radius_m, radius_m / 8})});
}

ObjectId add_rock(Scene& scene, Vec2 position, double radius_m, double height_m) {
  RandomGenerator rng = make_shape_generator(scene, position);
  std::vector<Part> parts;
  for (const double scale : {1.0, 0.8, 0.65}) {
    const Vec3 center = scene.ground.compute_point(position + draw_offset(rng, 0, 1.5 * (1 - scale) * radius_m));
    const Vec3 radii_m = scale * Vec3{radius_m, rng.uniform(0.65, 1) * radius_m, 0.8 * height_m};
    parts.push_back(make_solid_part(
        Ellipsoid{center + make_z_offset(0.2 * height_m), radii_m, make_unit_vector(rng.uniform(0, 180))},
        kStoneRoughnessM));
  }
  return scene.add(ClassId::kOtherObject, parts);
}

ObjectId add_log(Scene& scene, Vec2 from, Vec2 to, double radius_m) {
  const Frustum log{scene.ground.compute_point(from) + make_z_offset(radius_m),
                    scene.ground.compute_point(to) + make_z_offset(radius_m), radius_m, radius_m};
  return scene.add(ClassId::kTrunk, {make_solid_part(log, kBarkRoughnessM)});
}

ObjectId add_limb(Scene& scene, Vec2 from, Vec2 to, double height_m, double radius_m) {
  const Vec3 root = scene.ground.compute_point(from) + make_z_offset(height_m);
  return scene.add(
      ClassId::kTrunk,
      {make_solid_part(Frustum{root, root + to_horizontal(to - from), radius_m, 0.6 * radius_m}, kBarkRoughnessM)});
}

ObjectId add_wire_fence(Scene& scene, Vec2 from, Vec2 to, double height_m) {
  // Simulated beams have no width, so the wire is thicker than real wire to get a realistic hit rate.
  constexpr double kWireRadiusM = 0.005;
  constexpr double kStakeRadiusM = 0.04;
  const int segment_count = static_cast<int>(length(to - from) / 2.5) + 1;
  const Vec2 segment = (1.0 / segment_count) * (to - from);
  std::vector<Part> parts{make_solid_part(make_post(scene, from, kStakeRadiusM, height_m))};
  for (int i = 0; i < segment_count; ++i) {
    const Vec3 start = scene.ground.compute_point(from + i * segment);
    const Vec3 end = scene.ground.compute_point(xy(start) + segment);
    parts.push_back(make_solid_part(make_post(scene, xy(end), kStakeRadiusM, height_m)));
    for (const double fraction : {0.2, 0.45, 0.7, 0.95}) {
      parts.push_back(make_solid_part(Frustum{start + make_z_offset(fraction * height_m),
                                              end + make_z_offset(fraction * height_m), kWireRadiusM, kWireRadiusM}));
    }
  }
  return scene.add(ClassId::kFence, parts);
}

ObjectId add_car(Scene& scene, Vec2 position, double heading_deg) {
  const Vec2 forward = make_unit_vector(heading_deg);
  const auto to_world = [&, origin = scene.ground.compute_point(position)](Vec3 a) {
    return origin + to_horizontal(rotate_2d(xy(a), forward)) + make_z_offset(a.z);
  };
  std::vector<Part> parts{make_solid_part(Box{to_world({0, 0, 0.6}), {2.1, 0.87, 0.35}, forward}),
                          make_solid_part(Ellipsoid{to_world({-0.3, 0, 0.9}), {1.6, 0.85, 0.6}, forward})};
  for (const Vec2 hub : {Vec2{1.3, 0.9}, Vec2{1.3, -0.9}, Vec2{-1.3, 0.9}, Vec2{-1.3, -0.9}}) {
    parts.push_back(
        make_solid_part(Frustum{to_world({hub.x, hub.y, 0.32}), to_world({hub.x, 0.75 * hub.y, 0.32}), 0.32, 0.32}));
  }
  return scene.add(ClassId::kCar, parts);
}

ObjectId add_person(Scene& scene, Vec2 position, double heading_deg, double height_m) {
  const Vec3 left = height_m * to_horizontal(make_unit_vector(heading_deg + 90));
  return scene.add(ClassId::kPerson,
                   make_person_parts(scene.ground.compute_point(position), make_z_offset(height_m), left));
}

ObjectId add_lying_person(Scene& scene, Vec2 position, double heading_deg, double height_m) {
  const Vec3 feet = scene.ground.compute_point(position);
  const Vec3 spine = scene.ground.compute_point(position + height_m * make_unit_vector(heading_deg)) - feet;
  const Vec3 left = height_m * to_horizontal(make_unit_vector(heading_deg + 90));
  return scene.add(ClassId::kPerson, make_person_parts(feet + make_z_offset(0.07 * height_m), spine, left));
}

ObjectId add_bush(Scene& scene, Vec2 position, double radius_m, double height_m, double hits_per_m) {
  RandomGenerator rng = make_shape_generator(scene, position);
  const Leaves leaves{hits_per_m, 0.06, 0.06};
  const Vec3 radii_m{radius_m, radius_m, height_m};
  const Vec3 base = scene.ground.compute_point(position);
  std::vector<Part> lobes{
      {Ellipsoid{base + make_z_offset(0.4 * height_m), {0.8 * radius_m, 0.8 * radius_m, 0.6 * height_m}}, leaves}};
  for (int lobe = 0; lobe < 5; ++lobe) {
    const Vec3 lobe_base = base + to_horizontal(draw_offset(rng, 0.4 * radius_m, 0.6 * radius_m));
    const Vec3 center = lobe_base + make_z_offset(rng.uniform(0.2, 0.6) * height_m);
    lobes.push_back({Ellipsoid{center, rng.uniform(0.3, 0.4) * radii_m}, leaves});
  }
  return scene.add(ClassId::kVegetation, lobes);
}

ObjectId add_tall_grass(Scene& scene, Vec2 position, double radius_m, double height_m, double hits_per_m) {
  RandomGenerator rng = make_shape_generator(scene, position);
  const Leaves blades{hits_per_m, 0.025, 0.2};
  // Many small ellipsoids follow the ground's height and give the patch an irregular top.
  const double spacing_m = std::min(0.9, radius_m / 2);
  const int max_index = static_cast<int>(radius_m / spacing_m);
  std::vector<Part> tussocks;
  for (int i = -max_index; i <= max_index; ++i) {
    for (int j = -max_index; j <= max_index; ++j) {
      const Vec2 offset = spacing_m * Vec2{i + rng.uniform(-0.3, 0.3), j + rng.uniform(-0.3, 0.3)};
      if (length(offset) > radius_m - 0.7 * spacing_m) continue;
      const double top_m = rng.uniform(0.7, 1) * height_m;
      const Vec3 center = scene.ground.compute_point(position + offset) + make_z_offset(0.3 * top_m);
      tussocks.push_back({Ellipsoid{center, {0.7 * spacing_m, 0.7 * spacing_m, 0.7 * top_m}}, blades});
    }
  }
  return scene.add(ClassId::kVegetation, tussocks);
}

ObjectId add_tree(Scene& scene, Vec2 position, double trunk_radius_m, double height_m) {
  RandomGenerator rng = make_shape_generator(scene, position);
  const Leaves leaves{rng.uniform(1.5, 3.5), 0.08, 0.08};
  const Vec3 base = scene.ground.compute_point(position);
  const Vec3 stem = height_m * (make_z_offset(1) + to_horizontal(draw_offset(rng, 0, 0.1)));
  std::vector<Part> parts{make_solid_part(Frustum{base - (kBuriedDepthM / height_m) * stem, base + 0.85 * stem,
                                                  trunk_radius_m, trunk_radius_m / 2},
                                          kBarkRoughnessM),
                          {Ellipsoid{base + 0.75 * stem, height_m * Vec3{0.2, 0.2, 0.25}}, leaves}};
  for (int limb = 0; limb < 5; ++limb) {
    const Vec3 fork = base + rng.uniform(0.3, 0.6) * stem;
    const Vec3 tip = fork + height_m * (to_horizontal(draw_offset(rng, 0.15, 0.28)) + make_z_offset(0.12));
    parts.push_back(make_solid_part(Frustum{fork, tip, 0.3 * trunk_radius_m, 0.1 * trunk_radius_m}, kBarkRoughnessM));
    parts.push_back({Ellipsoid{tip, rng.uniform(0.12, 0.18) * height_m * Vec3{1, 1, 0.8}}, leaves});
  }
  return scene.add(ClassId::kTrunk, parts);
}

}  // namespace tussock::sim
