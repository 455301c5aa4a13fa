#include "sim/close_sweep.h"

#include "sim/courses.h"
#include "sim/random.h"

namespace tussock::sim {
namespace {

/// Returns the start of the course if no attempt finds such a position.
Vec2 draw_position_near_object(const ObstacleCourse& course, RandomGenerator& rng) {
  constexpr int kMaxAttemptCount = 500;
  const RobotBody reach{.radius_m = rng.uniform(0.9, 2.5), .height_m = 0.6};
  for (int attempt = 0; attempt < kMaxAttemptCount; ++attempt) {
    const Vec2 position{rng.uniform(0, ObstacleCourse::kMaxCorner.x), rng.uniform(-4, 4)};
    const ClassId nearby_class = course.find_contact(position, reach).class_id;
    const bool is_near = nearby_class == ClassId::kOtherObject || nearby_class == ClassId::kPole;
    if (is_near && course.check_collision(position) == Collision::kNone) return position;
  }
  return course.start;
}

}  // namespace

Scan simulate_close_sweep(std::uint64_t seed) {
  RandomGenerator rng(seed, 5, 5);
  const ObstacleCourse course =
      make_random_course(seed, rng.bernoulli(0.35) ? GrassDensity::kDense : GrassDensity::kSparse);
  const double half_angle_deg = rng.uniform(30, 50);
  Lidar lidar = make_uniform_lidar(rng.bernoulli(0.75) ? 64 : 32, half_angle_deg, -half_angle_deg, 1024);
  lidar.range_noise_m = rng.uniform(0.005, 0.02);
  lidar.dropout_probability = rng.bernoulli(0.5) ? rng.uniform(0, 0.15) : 0;
  lidar.max_range_m = 12;
  const Vec2 position = draw_position_near_object(course, rng);
  Pose pose = pose_above(course.scene.ground, position, rng.uniform(1.1, 1.8));
  pose.yaw_deg = rng.uniform(0, 360);
  return scan(course.scene, lidar, pose, {.seed = seed});
}

}  // namespace tussock::sim
