#include "eval/range_noise.h"

#include <cmath>
#include <random>

#include <Eigen/Core>

namespace tussock::eval {

void add_range_noise(float sigma_m, std::uint64_t seed, const LidarConfig& lidar, io::Scan& scan) {
  std::mt19937_64 rng(seed);
  std::normal_distribution<float> unit_noise;
  Eigen::Vector3f origin_m = Eigen::Vector3f::Zero();
  if (lidar.points_in_robot_frame) origin_m = Eigen::Vector3f::Map(lidar.position_m.data());
  for (std::size_t i = 0; i < scan.values.size(); i += scan.get_floats_per_point()) {
    Eigen::Map<Eigen::Vector3f> point_m(&scan.values[i]);
    const float noise_m = sigma_m * unit_noise(rng);
    const Eigen::Vector3f ray_m = point_m - origin_m;
    const float range_m = ray_m.norm();
    if (std::isfinite(range_m) && range_m > std::abs(noise_m) && !point_m.isZero(0))
      point_m += ray_m * (noise_m / range_m);
  }
}

}  // namespace tussock::eval
