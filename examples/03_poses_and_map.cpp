// Accumulates the scans of a moving robot in a cost map, and queries the map at two positions.
#include <cmath>
#include <cstdio>
#include <limits>
#include <optional>
#include <vector>

#include <tussock/pipeline.h>
#include <Eigen/Geometry>

constexpr float kLidarHeightM = 1.5F;
constexpr double kWallXM = 10.1;  // In the odometry frame.

/// Stands in for a lidar driver: scans flat ground and a wall that is 4 m wide, with 32 beams, from x = `robot_x_m`.
/// Returns x, y, z and intensity for each point.
std::vector<float> scan_wall(double robot_x_m) {
  constexpr double kMaxRangeM = 50;
  constexpr int kColumnCount = 1800;
  std::vector<float> xyzi;
  for (int ring = 0; ring < 32; ++ring) {
    const double elevation = (5 - ring) * EIGEN_PI / 180;
    for (int column = 0; column < kColumnCount; ++column) {
      const double azimuth = 2 * EIGEN_PI * (column + 0.5) / kColumnCount;
      const Eigen::Vector3d direction(std::cos(elevation) * std::cos(azimuth), std::cos(elevation) * std::sin(azimuth),
                                      std::sin(elevation));
      double range_m = elevation < 0 ? -kLidarHeightM / direction.z() : std::numeric_limits<double>::infinity();
      const double wall_range_m = (kWallXM - robot_x_m) / direction.x();
      if (wall_range_m > 0 && wall_range_m < range_m && std::abs(wall_range_m * direction.y()) < 2) {
        range_m = wall_range_m;
      }
      if (range_m > kMaxRangeM) continue;
      const Eigen::Vector3f point = (range_m * direction).cast<float>();
      xyzi.insert(xyzi.end(), {point.x(), point.y(), point.z(), 0});
    }
  }
  return xyzi;
}

/// Takes a position in the world frame. Unknown cells and positions outside the map are not traversable.
bool is_traversable(const tussock::Map& map, const Eigen::Vector3d& position_m) {
  const Eigen::Matrix<double, 3, 4, Eigen::RowMajor> T_map_world(&map.T_map_world.rows[0][0]);
  const Eigen::Vector3d map_position_m = T_map_world * position_m.homogeneous();
  const std::optional<std::size_t> cell = map.index_at(map_position_m.x(), map_position_m.y());
  return cell && tussock::is_free(map.cost[*cell]);
}

int main() try {
  tussock::Config config;
  config.lidar.position_m = {0, 0, kLidarHeightM};  // In the robot's frame.
  config.robot.max_step_m = 0.1F;
  tussock::Pipeline pipeline{config};

  for (int step = 0; step < 5; ++step) {
    const double stamp_s = 0.1 * step;
    const double x_m = 2 * stamp_s;
    const Eigen::Isometry3d T_odom_base{Eigen::Translation3d(x_m, 0, 0)};
    const std::vector<float> xyzi = scan_wall(x_m);
    const tussock::CloudView cloud = tussock::CloudView::xyzi(xyzi.data(), xyzi.size() / 4);

    tussock::Frame frame{cloud};
    frame.T_world_robot = T_odom_base;  // Any Eigen transform. Doubles keep UTM coordinates exact enough.
    frame.time_s = stamp_s;             // On any clock. Without it, frames count as 0.1 s apart.
    const tussock::Map& map = pipeline.process(frame).map;

    std::printf("%.1f s: the ground is %s, the wall is %s\n", stamp_s,
                is_traversable(map, {5, 0, 0}) ? "free" : "blocked",
                is_traversable(map, {kWallXM, 0, 0}) ? "free" : "blocked");
  }
} catch (const tussock::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
