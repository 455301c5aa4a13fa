#include "sim/disturbances.h"

#include <vector>

namespace tussock::sim {

Pose add_pose_noise(const Pose& pose, RandomGenerator& rng) {
  return {pose.position_m + Vec3{0.01 * rng.normal(), 0.01 * rng.normal(), 0.02 * rng.normal()},
          pose.roll_deg + 0.5 * rng.normal(), pose.pitch_deg + 0.5 * rng.normal(), pose.yaw_deg + 0.2 * rng.normal()};
}

void drop_returns(Scan& scan, RandomGenerator& rng) {
  constexpr double kPointProbability = 0.1;
  constexpr double kSectorProbability = 0.2;
  constexpr double kSectorDeg = 60;
  std::erase_if(scan.points, [&rng](const Point&) { return rng.bernoulli(kPointProbability); });
  if (!rng.bernoulli(kSectorProbability)) return;
  const Vec2 rotation = make_unit_vector(rng.uniform(0, 360));
  const double min_cosine = make_unit_vector(kSectorDeg / 2).x;
  std::erase_if(scan.points, [&](const Point& point) {
    const Vec2 rotated = rotate_2d({point.x, point.y}, rotation);
    return rotated.x > min_cosine * length(rotated);
  });
}

}  // namespace tussock::sim
