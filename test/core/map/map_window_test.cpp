// Tests the placement of frames in the map, the conditions that reset it, and the inputs of deskewing.
#include "kernels/common/scalar_target.h"

#include <gtest/gtest.h>

#include <cmath>
#include <optional>
#include <utility>

#include "common/angles.h"
#include "core/map/map_window.h"
#include "core/map/poses.h"
#include "kernels/common/cloud_reader-inl.h"
#include "support/poses.h"

namespace tussock::test {
namespace {

constexpr int kDefaultMapSide = 304;

Frame make_pose_frame(const sim::Pose& pose, std::optional<double> time_s = {}, int lidar = 0) {
  Frame frame;
  frame.T_world_robot = to_world_pose(pose);
  frame.time_s = time_s;
  frame.lidar = lidar;
  return frame;
}

Frame add_point_times(Frame frame) {
  frame.cloud.time = {FieldType::kFloat32, 12};
  return frame;
}

MapStep commit_frame(MapWindow& window, const Frame& frame) {
  const MapStep step = window.compute_step(frame);
  window.commit_step(step);
  return step;
}

TEST(MapWindow, FollowsRobotInIntegerCellShiftsAtUtmCoordinates) {
  MapWindow window({});
  const sim::Vec3 start{412345.678, 5812345.321, 310};
  MapStep previous = commit_frame(window, make_pose_frame({start}));
  EXPECT_EQ(previous.placement.column_shift, kDefaultMapSide);
  for (int i = 1; i < 200; ++i) {
    const sim::Vec3 position = start + sim::Vec3{0.37 * i, -1.13 * i, 0};
    const MapStep step = commit_frame(window, make_pose_frame({position}));
    const MapPlacement& placement = step.placement;
    ASSERT_EQ(step.status, MapStatus::kUpdated);
    ASSERT_EQ(placement.previous_buffer, 1 - previous.placement.previous_buffer);
    ASSERT_NEAR(step.origin_x_m + placement.robot_x_m, position.x, 1e-5);
    ASSERT_NEAR(step.origin_y_m + placement.robot_y_m, position.y, 1e-5);
    ASSERT_NEAR(placement.robot_x_m, 0.1 * kDefaultMapSide, 0.101);
    ASSERT_NEAR(placement.robot_y_m, 0.1 * kDefaultMapSide, 0.101);
    ASSERT_NEAR(step.origin_x_m - previous.origin_x_m, 0.2 * placement.column_shift, 1e-6);
    ASSERT_NEAR(step.origin_y_m - previous.origin_y_m, 0.2 * placement.row_shift, 1e-6);
    ASSERT_FLOAT_EQ(placement.elapsed_s, 0.1F);
    previous = step;
  }
}

TEST(MapWindow, UncommittedStepChangesNoState) {
  MapWindow window({});
  const int buffer = commit_frame(window, make_pose_frame({{0, 0, 0}}, 1)).placement.previous_buffer;
  EXPECT_EQ(window.compute_step(make_pose_frame({{500, 0, 0}}, 1.1)).status, MapStatus::kPoseJumped);
  const MapStep step = window.compute_step(make_pose_frame({{1, 0, 0}}, 1.25));
  EXPECT_EQ(step.status, MapStatus::kUpdated);
  EXPECT_EQ(step.placement.previous_buffer, 1 - buffer);
  EXPECT_EQ(step.placement.column_shift, 5);
  EXPECT_EQ(step.placement.elapsed_s, 0.25F);
}

TEST(MapWindow, StatusDeterminesResetAndClearRadius) {
  Config config;
  config.map.clear_start_radius_m = 3;
  MapWindow window(config);
  const auto expect_status = [&](const Frame& frame, MapStatus expected) {
    const MapStep step = commit_frame(window, frame);
    EXPECT_STREQ(name_of(step.status), name_of(expected));
    EXPECT_EQ(step.placement.row_shift == kDefaultMapSide, expected != MapStatus::kUpdated) << name_of(expected);
    EXPECT_EQ(step.placement.clear_radius_m, expected == MapStatus::kStarted ? 3 : 0) << name_of(expected);
  };
  expect_status(make_pose_frame({{0, 0, 0}}, 10), MapStatus::kStarted);
  expect_status(make_pose_frame({{3.9, 0, 0}, 0, 0, 35}, 10.1), MapStatus::kUpdated);
  expect_status(make_pose_frame({{9, 0, 0}, 0, 0, 35}, 10.2), MapStatus::kPoseJumped);
  expect_status(make_pose_frame({{9, 0, 0}, 0, 0, 80}, 10.3), MapStatus::kPoseJumped);
  expect_status(make_pose_frame({{9, 0, 5}, 0, 0, 80}, 10.4), MapStatus::kPoseJumped);
  expect_status(make_pose_frame({{9.1, 0, 5}, 0, 0, 81}, 10.4), MapStatus::kUpdated);
  expect_status(make_pose_frame({{9.1, 0, 5}, 0, 0, 81}, 10.39), MapStatus::kTimeRanBack);
  expect_status(make_pose_frame({{9.1, 0, 5}, 0, 0, 81}, 10.5), MapStatus::kUpdated);
  expect_status({}, MapStatus::kSingleFrame);
  expect_status(make_pose_frame({{0, 0, 0}}, 2), MapStatus::kStarted);
  window.reset();
  expect_status(make_pose_frame({{0, 0, 0}}, 1), MapStatus::kStarted);
}

TEST(MapWindow, ClampsShiftAndElapsedTimeAfterLongPause) {
  MapWindow window({});
  commit_frame(window, make_pose_frame({{0, 0, 0}}, 0));
  const MapStep step = commit_frame(window, make_pose_frame({{-9e8, 0, 0}}, 1e300));
  EXPECT_EQ(step.placement.column_shift, kDefaultMapSide);
  EXPECT_TRUE(std::isfinite(step.placement.elapsed_s));
}

TEST(MapWindow, CountsElapsedTimeOnceForOutOfOrderLidars) {
  Config config;
  config.more_lidars.resize(1);
  MapWindow window(config);
  commit_frame(window, make_pose_frame({{0, 0, 0}}, 1.7e9));
  double total_elapsed_s = 0;
  for (const auto& [time_s, lidar] : {std::pair{0.0, 1}, {0.1, 0}, {0.08, 1}, {0.2, 1}, {0.19, 0}}) {
    const MapStep step =
        commit_frame(window, make_pose_frame({{20 * time_s + 0.1 * lidar, 0, 0}}, 1.7e9 + time_s, lidar));
    EXPECT_EQ(step.status, MapStatus::kUpdated) << time_s;
    EXPECT_GE(step.placement.elapsed_s, 0);
    total_elapsed_s += step.placement.elapsed_s;
  }
  EXPECT_NEAR(total_elapsed_s, 0.2, 1e-5);
  EXPECT_EQ(commit_frame(window, make_pose_frame({{4, 0, 0}}, 1.7e9 + 0.195, 1)).status, MapStatus::kTimeRanBack);
}

TEST(MapPlacement, ComposesRobotPoseAndLidarMounting) {
  const sim::Vec3 point{7, -3, 2};
  for (const sim::Pose& mounting : {sim::Pose{{0, 0, 0}}, {{1, -0.5, 1.25}, 170, 15, 120}, {{0, 0, 2}, 0, 90, -90}}) {
    for (const sim::Pose& robot : {sim::Pose{{5, 6, 7}}, {{-50, 9, 3}, 12, -25, 200}, {{0, 0, 0}, 180, 0, 0}}) {
      Config config;
      config.lidar.roll_deg = mounting.roll_deg;
      config.lidar.pitch_deg = mounting.pitch_deg;
      config.lidar.yaw_deg = mounting.yaw_deg;
      const auto [x, y, z] = mounting.position_m;
      config.lidar.position_m = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
      MapWindow window(config);
      commit_frame(window, make_pose_frame({}, 0));  // A map that starts at an inverted pose would be levelled.
      const MapStep step = window.compute_step(make_pose_frame(robot, 10));
      const MapPlacement& placement = step.placement;
      const auto level =
          scalar::to_level_frame(compute_levelling(config.lidar, to_world_pose(robot)), {7, -3, 2}, true);

      const sim::Vec3 in_robot_frame = mounting.position_m + sim::Axes(mounting).to_world(point);
      const sim::Vec3 expected = robot.position_m + sim::Axes(robot).to_world(in_robot_frame);
      EXPECT_NEAR(step.origin_x_m + placement.lidar_x_m + placement.level_cos * level.x - placement.level_sin * level.y,
                  expected.x, 1e-4);
      EXPECT_NEAR(step.origin_y_m + placement.lidar_y_m + placement.level_sin * level.x + placement.level_cos * level.y,
                  expected.y, 1e-4);
      EXPECT_NEAR(placement.lidar_z_m + level.z, expected.z, 1e-4);
      EXPECT_NEAR(placement.heading_cos, sim::make_unit_vector(robot.yaw_deg).x, 1e-6);
      EXPECT_NEAR(placement.heading_sin, sim::make_unit_vector(robot.yaw_deg).y, 1e-6);
    }
  }
}

TEST(Deskew, EstimatesLidarVelocityFromPosesOnArc) {
  Config config;
  config.lidar.position_m = {2, 0, 1};
  config.lidar.yaw_deg = 90;
  MapWindow window(config);
  // The robot drives counter-clockwise on a circle with a radius of 5 m, at 1 rad/s.
  const auto make_arc_frame = [](double time_s) {
    return make_pose_frame({{5 * std::sin(time_s), -5 * std::cos(time_s), 0}, 0, 0, degrees(time_s)}, time_s);
  };
  EXPECT_FALSE(commit_frame(window, add_point_times(make_arc_frame(3))).placement.needs_deskew);
  EXPECT_FALSE(commit_frame(window, make_arc_frame(3.1)).placement.needs_deskew);
  const MapPlacement placement = commit_frame(window, add_point_times(make_arc_frame(3.2))).placement;
  EXPECT_TRUE(placement.needs_deskew);
  // The lidar's x axis points to the robot's left, and its lever arm of 2 m moves it that way.
  EXPECT_NEAR(placement.linear_velocity_m_per_s[0], 2, 0.01);
  EXPECT_NEAR(placement.linear_velocity_m_per_s[1], -5, 0.01);
  EXPECT_NEAR(placement.angular_velocity_rad_per_s[2], 1, 1e-5);
  for (const double time_s : {3.2, 5.0}) {
    EXPECT_FALSE(commit_frame(window, add_point_times(make_arc_frame(time_s))).placement.needs_deskew) << time_s;
  }
}

TEST(Deskew, UsesGivenVelocityWithoutPose) {
  Frame frame = add_point_times({});
  frame.velocity = Twist{{2, 0, 0}, {}};
  EXPECT_TRUE(MapWindow({}).compute_step(frame).placement.needs_deskew);
}

TEST(Deskew, RotatesGivenVelocityIntoLevelFrame) {
  Frame frame = add_point_times(make_pose_frame({{}, 0, -30, 77}));
  frame.velocity = Twist{{2, 0, 0}, {}};
  const MapPlacement placement = MapWindow({}).compute_step(frame).placement;
  EXPECT_NEAR(placement.linear_velocity_m_per_s[0], std::sqrt(3), 1e-5);
  EXPECT_NEAR(placement.linear_velocity_m_per_s[2], 1, 1e-5);
}

template <class Timestamp>
float read_point_time_s(Timestamp timestamp, FieldType type, double origin, double unit_s) {
  CloudView cloud;
  cloud.data = &timestamp;
  cloud.size = 1;
  cloud.time = {type, 0};
  cloud.time_origin = origin;
  cloud.time_unit_s = unit_s;
  const CloudFrame identity;
  const scalar::CloudReader reader(cloud, identity);
  EXPECT_EQ(reader.gather_times_s(kNoPoint), 0);
  return reader.gather_times_s(0);
}

TEST(PointTimes, KeepPrecisionOfLargeTimestamps) {
  EXPECT_NEAR(read_point_time_s(1.7e9 + 0.0123, FieldType::kFloat64, 1.7e9 + 0.05, 1), -0.0377, 1e-6);
  EXPECT_FLOAT_EQ(read_point_time_s(4'000'000'123U, FieldType::kUint32, 4e9, 1e-9), 123e-9F);
}

TEST(PointTimes, AreZeroIfOutOfRangeOrAbsent) {
  for (const float out_of_range : {NAN, INFINITY, 1.5F, -1e30F})
    EXPECT_EQ(read_point_time_s(out_of_range, FieldType::kFloat32, 0, 1), 0);
  EXPECT_EQ(read_point_time_s(0.5F, FieldType::kAbsent, 0.25, 1), 0);
}

}  // namespace
}  // namespace tussock::test
