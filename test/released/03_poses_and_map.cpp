// Gathers the scans of a moving robot into a cost map, and asks it about two places. The simulator stands in for the
// lidar and the odometry.
#include <cstdio>

#include <tussock/pipeline.h>
#include <Eigen/Geometry>

#include "sim/objects.h"
#include "sim/scan.h"

namespace sim = tussock::sim;

/// Unknown is never free, and neither is what lies outside the map.
bool may_drive_at(const tussock::Map& map, double x_m, double y_m) {
  const std::optional<std::size_t> cell = map.index_at(x_m, y_m);
  return cell && tussock::is_free(map.cost[*cell]);
}

int main() try {
  constexpr float kLidarHeightM = 1.5F;
  sim::Scene scene;
  sim::add_trunk(scene, {10, 0}, 0.3);

  tussock::Config config;
  config.lidar.position_m = {0, 0, kLidarHeightM};  // In the robot's frame.
  config.robot.max_step_m = 0.1F;
  tussock::Pipeline pipeline{config};

  for (int step = 0; step < 5; ++step) {
    const double stamp_s = 0.1 * step;
    const double x_m = 2 * stamp_s;
    const Eigen::Isometry3d T_odom_base{Eigen::Translation3d(x_m, 0, 0)};
    const sim::Scan scan = sim::scan(scene, sim::hdl32e(), sim::pose_above(scene.ground, {x_m, 0}, kLidarHeightM));
    const tussock::CloudView cloud = scan.view();

    tussock::Frame frame{cloud};
    frame.T_world_robot = T_odom_base;  // Any Eigen transform. Doubles keep UTM coordinates exact enough.
    frame.time_s = stamp_s;             // On any clock. Without it, frames count as 0.1 s apart.
    const tussock::Map& map = pipeline.process(frame).map;

    std::printf("%.1f s: the track is %s, the tree is %s\n", stamp_s, may_drive_at(map, 5, 0) ? "free" : "blocked",
                may_drive_at(map, 9.75, 0) ? "free" : "blocked");
  }
} catch (const tussock::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
