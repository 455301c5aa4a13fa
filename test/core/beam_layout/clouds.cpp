#include "core/beam_layout/clouds.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "common/angles.h"
#include "kernels/range_image/stage.h"
#include "sim/objects.h"
#include "support/real_data.h"

namespace tussock::test {

CloudView make_view(const Cloud& cloud, sim::RingField ring) {
  CloudView view;
  view.data = cloud.data();
  view.size = cloud.size();
  view.stride_bytes = sizeof(reference::LidarPoint);
  if (ring == sim::RingField::kPresent) view.ring = {FieldType::kUint32, offsetof(reference::LidarPoint, ring)};
  return view;
}

sim::Lidar reduce_columns(sim::Lidar lidar, int column_count) {
  lidar.column_count = column_count;
  return lidar;
}

Cloud scan_yard(const sim::Lidar& lidar, const sim::ScanOptions& options, const sim::Pose& pose) {
  sim::Scene yard;
  const std::vector<sim::Vec2> corners{{28, 5}, {-4, 14}, {-9, -2}, {2, -3}, {28, 5}};
  for (std::size_t i = 1; i < corners.size(); ++i) sim::add_wall(yard, corners[i - 1], corners[i], 30);
  sim::add_trunk(yard, {3, 3});
  Cloud cloud;
  for (const sim::Point& point : sim::scan(yard, lidar, pose, options).points) {
    cloud.push_back({{point.x, point.y, point.z}, point.ring});
  }
  return cloud;
}

Cloud scan_with_offset_beams() {
  Cloud cloud = scan_yard(reduce_columns(sim::make_uniform_lidar(32, 2, -13.5, 0), 720));
  for (reference::LidarPoint& point : cloud) point.position_m[2] += 0.1F;
  return cloud;
}

Cloud read_cloud(const std::string& path, int floats_per_point) {
  const std::vector<float> values = read_data<float>(path);
  Cloud cloud;
  for (std::size_t i = 0; i < values.size(); i += floats_per_point) {
    cloud.push_back(
        {{values[i], values[i + 1], values[i + 2]}, floats_per_point > 4 ? static_cast<int>(values[i + 4]) : -1});
  }
  return cloud;
}

Cloud shuffle_points(Cloud cloud) {
  std::shuffle(cloud.begin(), cloud.end(), std::mt19937(1));
  return cloud;
}

Cloud rotate_about_z(Cloud cloud, double yaw_deg) {
  const auto cosine = static_cast<float>(std::cos(radians(yaw_deg)));
  const auto sine = static_cast<float>(std::sin(radians(yaw_deg)));
  for (reference::LidarPoint& point : cloud) {
    const auto [x, y, z] = point.position_m;
    point.position_m = {cosine * x - sine * y, sine * x + cosine * y, z};
  }
  return cloud;
}

Cloud scale_points(Cloud cloud, float factor) {
  for (reference::LidarPoint& point : cloud) {
    for (float& coordinate : point.position_m) coordinate *= factor;
  }
  return cloud;
}

Cloud add_second_returns(Cloud cloud) {
  const Cloud second_returns = scale_points(cloud, 1.01F);
  cloud.insert(cloud.end(), second_returns.begin(), second_returns.end());
  return cloud;
}

Cloud insert_no_returns(const Cloud& cloud) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const Cloud no_returns{
      {{0, 0, 0}, 0},     {{kNan, kNan, kNan}, 0},     {{1, 2, kNan}, 0},  {{-kInfinity, kInfinity, 0}, 0},
      {{3e38F, 1, 1}, 0}, {{1e12F, -1e12F, 1e12F}, 0}, {{1e-40F, 0, 0}, 0}};
  Cloud padded;
  for (std::size_t i = 0; i < cloud.size(); ++i) {
    padded.push_back(cloud[i]);
    padded.insert(padded.end(), i == cloud.size() / 2 ? 3 * kChunkPointCount : 1, no_returns[i % no_returns.size()]);
  }
  return padded;
}

}  // namespace tussock::test
