// Compiles the snippets of the docs that are not part of an example. scripts/snippets.py compares them with the docs.
#include <tussock/pipeline.h>

#include "sim/objects.h"
#include "sim/scan.h"

void add_rear_lidar(tussock::Config& config, const tussock::LidarConfig& rear_lidar, tussock::Frame& frame) {
  config.more_lidars = {rear_lidar};  // A LidarConfig, like config.lidar.
  config.cameras[1].lidar = 1;        // The camera's T_camera_lidar and images belong to that lidar.
  frame.lidar = 1;
}

void scan_trunk_in_bush(void (*consume)(const tussock::CloudView&, tussock::sim::ObjectId)) {
  namespace sim = tussock::sim;

  sim::Scene scene;
  scene.ground.slope = {0.1, 0};  // Set the ground first, because objects are positioned on it.
  const sim::ObjectId trunk = sim::add_trunk(scene, {8, 1}, 0.3);
  sim::add_bush(scene, {8, 1});

  const sim::Scan scan = sim::scan(scene, sim::vlp32c(), sim::pose_above(scene.ground));
  const tussock::CloudView cloud = scan.view();  // Point i is on the trunk if scan.points[i].object_id == trunk.
  consume(cloud, trunk);
}
