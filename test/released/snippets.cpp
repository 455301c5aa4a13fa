// The docs' snippets that are part of no example, so that they are compiled. scripts/snippets.py compares them.
#include <tussock/pipeline.h>

#include "sim/objects.h"
#include "sim/scan.h"

void add_a_rear_lidar(tussock::Config& config, const tussock::LidarConfig& rear_lidar, tussock::Frame& frame) {
  config.more_lidars = {rear_lidar};  // A LidarConfig, like config.lidar.
  config.cameras[1].lidar = 1;        // Its T_camera_lidar is from that lidar, whose frames bring its images.
  frame.lidar = 1;
}

void scan_a_trunk_in_a_bush(void (*use)(const tussock::CloudView&, tussock::sim::ObjectId)) {
  namespace sim = tussock::sim;

  sim::Scene scene;
  scene.ground.slope = {0.1, 0};  // The ground comes first: objects stand on it.
  const sim::ObjectId trunk = sim::add_trunk(scene, {8, 1}, 0.3);
  sim::add_bush(scene, {8, 1});

  const sim::Scan scan = sim::scan(scene, sim::vlp32c(), sim::pose_above(scene.ground));
  const tussock::CloudView cloud = scan.view();  // scan.points[i].object_id == trunk tells the truth of point i.
  use(cloud, trunk);
}
