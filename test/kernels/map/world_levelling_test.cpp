// Tests `Map::T_map_world` for world frames whose z axis does not point up.
#include <gtest/gtest.h>

#include <Eigen/Geometry>
#include <cmath>
#include <numbers>

#include "support/mapper.h"

namespace tussock::test {
namespace {

Eigen::Isometry3d to_eigen_pose(const WorldPose& pose) {
  Eigen::Isometry3d result = Eigen::Isometry3d::Identity();
  result.affine() = Eigen::Map<const Eigen::Matrix<double, 3, 4, Eigen::RowMajor>>(&pose.rows[0][0]);
  return result;
}

Eigen::Isometry3d to_eigen_pose(const sim::Pose& pose) { return to_eigen_pose(to_world_pose(pose)); }

/// Drives towards a wall on level ground, and expects a level map. `world` is the world frame's pose in the scene. If
/// not `is_configured`, the robot's frame is the lidar's.
void expect_level_map(const sim::Pose& world, double roll_deg, double pitch_deg, bool is_configured) {
  Config config = make_mapping_config();
  config.robot.max_slope_deg = 8;
  if (is_configured) {
    config.lidar.roll_deg = static_cast<float>(roll_deg);
    config.lidar.pitch_deg = static_cast<float>(pitch_deg);
  }
  Mapper mapper = make_small_mapper(config);
  mapper.lidar = sim::make_uniform_lidar(48, 30, -30, 360);
  mapper.lidar.max_range_m = 25;
  sim::Scene scene;
  sim::add_wall(scene, {7, -2}, {7, 2});
  const Eigen::Isometry3d T_world_scene = to_eigen_pose(world).inverse();
  MapStatus status = MapStatus::kOff;
  for (int frame = 0; frame < 6; ++frame) {
    const sim::Pose lidar_pose{{0.2 * frame, 0, 1.2}, roll_deg, pitch_deg};
    const sim::Pose robot_pose = is_configured ? sim::Pose{lidar_pose.position_m} : lidar_pose;
    status =
        mapper.process_scan(mapper.scan_scene(scene, lidar_pose), T_world_scene * to_eigen_pose(robot_pose)).map_status;
  }
  EXPECT_EQ(status, MapStatus::kUpdated);
  const Eigen::Isometry3d T_map_scene = to_eigen_pose(mapper.map().T_map_world) * T_world_scene;
  EXPECT_LT(T_map_scene.linear().col(2).head<2>().norm(), 0.01);
  EXPECT_GT(T_map_scene.linear()(2, 2), 0);
  const auto get_area = [&](double x_m) {
    const Eigen::Vector3d center = T_map_scene * Eigen::Vector3d(x_m, 0, 0);
    return Area::make_square({center.x(), center.y()}, 0.4);
  };
  EXPECT_EQ(mapper.compute_free_fraction(get_area(4)), 1);
  EXPECT_GE(mapper.compute_lethal_fraction(get_area(6.9)), 0.25);
}

TEST(WorldLevelling, UndoesPitchedMounting) { expect_level_map({{0, 0, 1.2}, 0, 25}, 0, 25, true); }

TEST(WorldLevelling, UndoesInvertedMounting) { expect_level_map({{0, 0, 1.2}, 180}, 180, 0, true); }

TEST(WorldLevelling, UndoesNorthEastDown) { expect_level_map({{-30, 20, 0}, 180, 0, 90}, 0, 0, true); }

TEST(WorldLevelling, UsesGroundForUnconfiguredTiltedLidar) { expect_level_map({{0, 0, 1.2}, 0, 12}, 0, 12, false); }

TEST(WorldLevelling, RestartsMapOnlyOnceForStationaryTiltedLidar) {
  Mapper mapper = make_small_mapper();
  const sim::Scan scan = mapper.scan_scene({}, {{0, 0, mapper.lidar_height_m}, 0, 8});
  for (int frame = 0; frame < 2; ++frame) mapper.process_scan(scan, {});
  EXPECT_EQ(mapper.process_scan(scan, {}).map_status, MapStatus::kUpdated);
}

TEST(WorldLevelling, KeepsLevelWorldForRobotOnSlope) {
  constexpr double kSlopeDeg = 15;
  sim::Scene scene;
  scene.ground.slope = {std::tan(kSlopeDeg * std::numbers::pi / 180), 0};
  Mapper mapper = make_small_mapper();
  for (int frame = 0; frame < 3; ++frame) {
    sim::Pose pose = sim::pose_above(scene.ground, {0.2 * frame, 0}, mapper.lidar_height_m);
    pose.pitch_deg = -kSlopeDeg;
    const sim::Scan scan = mapper.scan_scene(scene, pose);
    pose.position_m.z -= mapper.lidar_height_m;  // The odometry starts at the origin.
    mapper.process_scan(scan, to_world_pose(pose));
  }
  EXPECT_TRUE(to_eigen_pose(mapper.map().T_map_world).matrix().isIdentity());
  EXPECT_NEAR(mapper.map().slope_deg[mapper.get_cell_index({3.5, 0.1})], kSlopeDeg, 2);
}

}  // namespace
}  // namespace tussock::test
