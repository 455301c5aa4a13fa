// Tests how the map corrects small errors in the poses, and detects large ones.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "support/mapper.h"

namespace tussock::test {
namespace {

TEST(PoseRefinement, ReportsCorrectionThatUndoesInjectedError) {
  for (const double yaw_deg : {0, 120}) {
    for (const auto& [roll_deg, pitch_deg] : {std::pair{1.0, 0.0}, {0.0, 1.0}, {-0.7, -1.5}}) {
      SCOPED_TRACE(testing::Message() << "roll " << roll_deg << ", pitch " << pitch_deg << ", yaw " << yaw_deg);
      Mapper mapper = make_small_mapper();
      EXPECT_FALSE(mapper.process_scene({}, {}, yaw_deg).pose_correction);
      const sim::Scan scan = mapper.scan_scene({}, {{0.1, 0, 1.2}, 0, 0, yaw_deg});
      const Result& result = mapper.process_scan(scan, to_world_pose({{0.1, 0, 1.25}, roll_deg, pitch_deg, yaw_deg}));
      ASSERT_TRUE(result.pose_correction);
      const PoseCorrection correction = result.pose_correction.value_or(PoseCorrection{});
      EXPECT_NEAR(correction.roll_deg, -roll_deg, 0.1);
      EXPECT_NEAR(correction.pitch_deg, -pitch_deg, 0.1);
      EXPECT_NEAR(correction.height_m, -0.05, 0.01);
      EXPECT_LT(correction.residual_m, 0.01);
    }
  }
}

TEST(PoseRefinement, KeepsFlatGroundFreeWithPitchNoise) {
  Mapper mapper = make_small_mapper();
  for (int frame = 0; frame < 30; ++frame) {
    const sim::Pose pose{{0.15 * frame, 0, mapper.lidar_height_m}};
    mapper.process_scan(mapper.scan_scene({}, pose), to_world_pose({pose.position_m, 0, 2 * std::sin(2.0 * frame)}));
    EXPECT_EQ(mapper.compute_lethal_fraction(Area::make_square({}, 20)), 0) << "frame " << frame;
  }
  EXPECT_EQ(mapper.compute_free_fraction({{2.5, -2}, {9, 2}}), 1);
}

TEST(PoseRefinement, KeepsHillFreeWithPlanarOdometry) {
  constexpr double kWavenumberPerM = 2 * EIGEN_PI / 24;
  constexpr double kAmplitudeM = 0.5;
  sim::Scene scene;
  scene.ground.height_variation_m = [](sim::Vec2 position) {
    return kAmplitudeM * (1 - std::cos(kWavenumberPerM * position.x));
  };
  scene.ground.height_variation_max_slope = kAmplitudeM * kWavenumberPerM;
  Mapper mapper = make_small_mapper();
  for (int frame = 0; frame < 50; ++frame) {
    const double x_m = 0.4 * frame;
    sim::Pose pose = sim::pose_above(scene.ground, {x_m, 0}, mapper.lidar_height_m);
    pose.pitch_deg = -std::atan(kAmplitudeM * kWavenumberPerM * std::sin(kWavenumberPerM * x_m)) * 180 / EIGEN_PI;
    const Result& result = mapper.process_scan(mapper.scan_scene(scene, pose), to_world_pose({{x_m, 0, 1.2}}));
    ASSERT_EQ(result.map_status, frame == 0 ? MapStatus::kStarted : MapStatus::kUpdated) << "frame " << frame;
    EXPECT_EQ(mapper.compute_lethal_fraction(Area::make_square({x_m, 0}, 20)), 0) << "frame " << frame;
  }
  EXPECT_EQ(mapper.compute_free_fraction({{12, -1}, {23, 1}}), 1);
}

TEST(PoseRefinement, HeightsDoNotDriftForStationaryRobot) {
  Mapper mapper = make_small_mapper();
  mapper.lidar.range_noise_m = 0.03;
  const auto get_height_m = [&](double x_m) { return mapper.map().ground_z_m[mapper.get_cell_index({x_m, 0.1})]; };
  for (int frame = 0; frame < 100; ++frame) mapper.process_scene({});
  EXPECT_NEAR(get_height_m(3.1), 0, 0.03);
  EXPECT_NEAR(get_height_m(-3.1), 0, 0.03);
}

TEST(PoseRefinement, ReportsMismatchForPosesInCameraFrame) {
  for (const double speed_m_per_s : {5.0, 0.7}) {
    Mapper mapper = make_small_mapper();
    const sim::Scan scan = mapper.scan_scene({}, {{0, 0, mapper.lidar_height_m}});
    bool has_mismatch = false;
    for (int frame = 0; frame < 20 && !has_mismatch; ++frame) {
      // A camera's z axis points forward.
      const WorldPose T_world_camera = to_world_pose({{0, 0, speed_m_per_s * mapper.frame_period_s * frame}});
      has_mismatch = mapper.process_scan(scan, T_world_camera).map_status == MapStatus::kPoseMismatch;
    }
    EXPECT_TRUE(has_mismatch) << speed_m_per_s << " m/s";
  }
}

TEST(PoseRefinement, StepOfOneMetreResetsMap) {
  sim::Scene scene;
  sim::add_wall(scene, {6, -1}, {6, 1});
  for (const sim::Vec3 step_m : {sim::Vec3{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {0, -1, 0}}) {
    SCOPED_TRACE(testing::Message() << "step " << step_m.x << ", " << step_m.y << ", " << step_m.z);
    Mapper mapper = make_small_mapper();
    for (int frame = 0; frame < 3; ++frame) mapper.process_scene(scene, {0.1 * frame, 0});
    const sim::Pose pose{{0.3, 0, mapper.lidar_height_m}};
    sim::Scan scan = mapper.scan_scene({}, pose);
    std::erase_if(scan.points, [](const sim::Point& point) { return point.x > 0; });  // No beam can clear the wall.
    EXPECT_THAT(mapper.process_scan(scan, to_world_pose({pose.position_m + step_m})).map_status,
                testing::AnyOf(MapStatus::kPoseJumped, MapStatus::kPoseMismatch));
    EXPECT_EQ(mapper.compute_lethal_fraction(Area::make_square({}, 20)), 0);
  }
}

}  // namespace
}  // namespace tussock::test
