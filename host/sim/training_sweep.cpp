#include "sim/training_sweep.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "sim/random.h"
#include "sim/training/layouts.h"
#include "sim/training/people.h"

namespace tussock::sim {
namespace {

constexpr double kMinHeightM = 0.3;
constexpr double kMaxHeightM = 2.3;
constexpr double kMaxRayCount = 135'000;

/// Returns whether `part` may touch a robot that stands at `base`.
bool overlaps_robot(const Part& part, Vec3 base) {
  constexpr double kRobotRadiusM = 0.6;
  const Box box = compute_bounding_box(part.shape);
  const Vec2 local = rotate_2d(xy(box.center - base), {box.heading.x, -box.heading.y});
  return std::abs(local.x) < box.half_size_m.x + kRobotRadiusM &&
         std::abs(local.y) < box.half_size_m.y + kRobotRadiusM &&
         box.center.z - box.half_size_m.z < base.z + kMaxHeightM + 0.2;
}

Lidar draw_spinning_lidar(RandomGenerator& rng) {
  Lidar lidar = rng.choose(std::array{vlp16(), vlp16(), vlp16(), hdl32e(), vlp32c(), hdl64(), hdl64(), hdl64(),
                                      os1_128(), make_uniform_lidar(32, 10.7, -30.7, 1080),
                                      make_uniform_lidar(40, 7, -16, 1800), make_uniform_lidar(64, 22, -22, 1024),
                                      make_uniform_lidar(64, 17, -16, 2048), make_uniform_lidar(128, 15, -25, 1800)});
  lidar.sector_deg = std::min(360.0, 360 * kMaxRayCount / static_cast<double>(lidar.beams.size() * lidar.column_count));
  return lidar;
}

Lidar draw_livox_lidar(RandomGenerator& rng) {
  Lidar lidar = rng.choose(std::array{mid360(), mid70(), avia()});
  lidar.pattern->integration_time_s = rng.uniform(0.1, std::min(0.5, kMaxRayCount / lidar.pattern->points_per_s));
  return lidar;
}

Lidar draw_lidar(RandomGenerator& rng, bool is_livox) {
  Lidar lidar = is_livox ? draw_livox_lidar(rng) : draw_spinning_lidar(rng);
  lidar.max_range_m = 35;
  lidar.range_noise_m = rng.bernoulli(0.2) ? rng.uniform(0.02, 0.04) : rng.uniform(0.003, 0.018);
  lidar.dropout_probability = rng.bernoulli(0.5) ? rng.squared_uniform(0, 0.15) : 0;
  lidar.beam_model = {.divergence_rad = rng.uniform(0.001, 0.006),
                      .aperture_m = rng.uniform(0.005, 0.03),
                      .pulse_length_m = rng.squared_uniform(0.1, 1.2),
                      .range_bias_m = lidar.pattern ? 0 : rng.uniform(0, 0.02),
                      .range_step_m = rng.choose(std::array{0.001, 0.002, 0.002, 0.004, 0.01})};
  return lidar;
}

/// Adds a deck below the lidar and a box beside it.
void add_robot_body(Scene& scene, Vec3 lidar_position_m, double lidar_height_m, RandomGenerator& rng) {
  constexpr double kHalfThicknessM = 0.04;
  const double depth_m = std::min(rng.uniform(0.15, 0.6), 0.5 * lidar_height_m);
  const Vec2 heading = make_unit_vector(rng.uniform(0, 360));
  const Vec3 center_m = lidar_position_m - make_z_offset(depth_m + kHalfThicknessM);
  const Box deck{center_m, {rng.uniform(0.5, 1.6), rng.uniform(0.3, 0.9), kHalfThicknessM}, heading};
  const double box_distance_m = rng.uniform(0.55, 1);
  const Vec3 box_offset_m = box_distance_m * make_direction(rng.uniform(0, 360), 0);
  const Box box{
      center_m + box_offset_m, {rng.uniform(0.02, 0.15), rng.uniform(0.02, 0.15), rng.uniform(0.1, 0.6)}, heading};
  const double roughness_m = rng.squared_uniform(0, 0.03);
  scene.add(ClassId::kCar, {{deck, {}, roughness_m}, {box, {}, roughness_m}});
}

/// Adds people within arm's reach, such as the robot's operators. A dense lidar resolves the folds of their clothes.
void add_nearby_people(Scene& scene, RandomGenerator& rng) {
  for (int count = rng.uniform_int(1, 3); count > 0; --count) {
    const Vec2 direction = make_unit_vector(rng.uniform(0, 360));
    training::add_random_person(scene, rng, {rng.uniform(0.9, 2.5) * direction, rng.uniform(0, 360)});
  }
}

}  // namespace

Scene make_training_scene(std::uint64_t seed) {
  using namespace training;
  constexpr std::array kFamilies{make_street, make_orchard, make_farmland, make_street,   make_park,
                                 make_crowd,  make_street,  make_forest,   make_farmland, make_orchard};
  RandomGenerator rng(RandomGenerator(seed, 4, 4).next_bits());
  Scene scene = kFamilies[seed % kFamilies.size()](rng);
  std::erase_if(scene.parts,
                [base = scene.ground.compute_point({})](const Part& part) { return overlaps_robot(part, base); });
  return scene;
}

Scan simulate_training_sweep(std::uint64_t seed) {
  Scene scene = make_training_scene(seed);
  RandomGenerator rng(RandomGenerator(seed, 5, 5).next_bits());
  // The second term pairs every scene family with both kinds of lidar.
  const Lidar lidar = draw_lidar(rng, (seed + seed / 10) % 4 == 3);
  // A lidar that looks only downwards needs a high mounting to see objects, and one that looks upwards needs a low
  // mounting to see the ground.
  const bool looks_down = !lidar.pattern && lidar.beams.front().elevation_deg < 5;
  const bool looks_up = lidar.pattern && lidar.pattern->min_elevation_deg > -10;
  const double min_height_m = looks_down ? 1.3 : kMinHeightM;
  const double max_height_m = looks_up ? 1.2 : kMaxHeightM;
  const double height_m =
      rng.bernoulli(0.3) ? rng.squared_uniform(min_height_m, max_height_m) : rng.uniform(min_height_m, max_height_m);
  Pose pose = pose_above(scene.ground, {}, height_m);
  pose.roll_deg = 1.5 * rng.normal();
  pose.pitch_deg = 1.5 * rng.normal();
  pose.yaw_deg = rng.uniform(0, 360);
  if (rng.bernoulli(0.25)) add_robot_body(scene, pose.position_m, height_m, rng);
  if (rng.bernoulli(0.3)) add_nearby_people(scene, rng);
  return scan(scene, lidar, pose, {.seed = seed});
}

}  // namespace tussock::sim
