#include "sim/scan.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numbers>

#include "sim/objects.h"
#include "sim/scenes.h"
#include "tussock/error.h"

namespace tussock::sim {
namespace {

Vec3 get_position(const Point& point) { return {point.x, point.y, point.z}; }

TEST(SimScan, GroundReturnsLieOnGroundForTiltedPose) {
  Scene scene;
  scene.ground.slope = {0.1, -0.2};
  scene.ground.hill_amplitude_m = 0.6;
  scene.ground.bump_amplitude_m = 0.08;
  Lidar lidar = make_uniform_lidar(16, 15, -15, 90);
  lidar.range_noise_m = 0;
  const Pose pose{scene.ground.compute_point({3, 4}) + make_z_offset(1.2), 170, 12, -40};
  const Scan result = scan(scene, lidar, pose);
  EXPECT_GT(result.points.size(), 500U);
  for (const Point& point : result.points) {
    const Vec3 position = pose.position_m + Axes(pose).to_world(get_position(point));
    EXPECT_NEAR(position.z, scene.ground.compute_height_m(xy(position)), 1e-3);
    EXPECT_EQ(point.class_id, ClassId::kTerrain);
  }
}

TEST(SimScan, DirectionsMatchBeamTableAndSector) {
  Lidar lidar;
  lidar.beams = {{-5, 3}, {-20, -1}};
  lidar.column_count = 36;
  lidar.sector_deg = 120;
  const Scan result = scan({}, lidar);
  ASSERT_EQ(result.points.size(), 24U);
  for (int i = 0; i < 24; ++i) {
    const Point& point = result.points[i];
    ASSERT_EQ(point.ring, i / 12);
    const Beam& beam = lidar.beams[point.ring];
    EXPECT_NEAR(std::asin(point.z / length(get_position(point))) * 180 / std::numbers::pi, beam.elevation_deg, 1e-4);
    EXPECT_NEAR(std::atan2(point.y, point.x) * 180 / std::numbers::pi, -55 + 10 * (i % 12) + beam.azimuth_offset_deg,
                1e-4);
  }
}

TEST(SimScan, OrderAndNoReturnOptionsChangeOnlyLayout) {
  const Scene scene = open_road_scene();
  const Pose pose = pose_above(scene.ground);
  const Lidar lidar = make_uniform_lidar(8, 10, -20, 100);
  const Scan row_major = scan(scene, lidar, pose, {PointOrder::kRowMajor, true});
  const Scan column_major = scan(scene, lidar, pose, {PointOrder::kFiring, true});
  ASSERT_EQ(row_major.points.size(), 800U);
  std::size_t return_count = 0;
  for (int i = 0; i < 800; ++i) {
    const Point& point = row_major.points[i];
    EXPECT_EQ(length(get_position(point) - get_position(column_major.points[i % 100 * 8 + i / 100])), 0);
    EXPECT_EQ(length(get_position(point)) == 0, point.class_id == ClassId::kNoReturn);
    return_count += point.class_id == ClassId::kNoReturn ? 0 : 1;
  }
  EXPECT_LT(return_count, 800U);
  EXPECT_EQ(scan(scene, lidar, pose).points.size(), return_count);
}

TEST(SimScan, NoiseAndDropoutMatchParameters) {
  Lidar lidar = make_uniform_lidar(1, -30, -30, 10000);
  lidar.range_noise_m = 0.03;
  lidar.dropout_probability = 0.2;
  const Scan result = scan({}, lidar);
  const auto return_count = static_cast<double>(result.points.size());
  EXPECT_NEAR(return_count, 8000, 150);
  double squared_error_sum = 0;
  for (const Point& point : result.points) squared_error_sum += std::pow(length(get_position(point)) - 3, 2);
  EXPECT_NEAR(std::sqrt(squared_error_sum / return_count), 0.03, 0.001);
}

TEST(SimScan, ViewHasRingFieldOnlyIfRequested) {
  const Scan result = scan({}, make_uniform_lidar(4, -10, -20, 8));
  const CloudView view = result.view();
  std::uint16_t last_ring = 0;
  const char* last_point = static_cast<const char*>(view.data) + (view.size - 1) * view.stride_bytes;
  std::memcpy(&last_ring, last_point + view.ring.offset_bytes, sizeof(last_ring));
  EXPECT_EQ(last_ring, 3);
  EXPECT_EQ(view.ring.type, FieldType::kUint16);
  EXPECT_EQ(result.view(RingField::kAbsent).ring.type, FieldType::kAbsent);
}

TEST(SimScan, MovingLidarMeasuresEachColumnFromPoseAtItsTime) {
  Scene scene;
  for (int i = 0; i < 12; ++i) add_trunk(scene, 5 * make_unit_vector(30 * i), 0.3);
  Lidar lidar = make_uniform_lidar(4, 5, -20, 90);
  lidar.range_noise_m = 0;
  ScanOptions options{PointOrder::kFiring, true};
  options.velocity = Twist{{10, 0, 0}, {0, 0, 2}};  // A circle of radius 5 m.
  const Scan moving = scan(scene, lidar, {}, options);
  EXPECT_EQ(moving.view().time.offset_bytes, offsetof(Point, time_s));
  int trunk_return_count = 0;
  for (int i = 0; i < 360; ++i) {
    const Point& point = moving.points[i];
    const int column = i / 4;
    ASSERT_NEAR(point.time_s, 0.1 * (column + 0.5) / 90 - 0.05, 1e-7);
    const double yaw_rad = 2.0 * point.time_s;
    const Pose column_pose{
        {5 * std::sin(yaw_rad), 5 - 5 * std::cos(yaw_rad), 1.5}, 0, 0, yaw_rad * 180 / std::numbers::pi};
    const Point expected = scan(scene, lidar, column_pose, {PointOrder::kFiring, true}).points[i];
    EXPECT_LT(length(get_position(point) - get_position(expected)), 1e-4);
    EXPECT_EQ(expected.time_s, 0);
    trunk_return_count += point.class_id == ClassId::kTrunk ? 1 : 0;
  }
  EXPECT_GT(trunk_return_count, 30);
}

TEST(SimScan, RejectsInvalidLidarAndPose) {
  EXPECT_THROW(scan({}, Lidar{}), Error);
  EXPECT_THROW(scan({}, make_uniform_lidar(16, 15, -15, 0)), Error);
  EXPECT_THROW(scan({}, vlp16(), {make_z_offset(-1)}), Error);
}

}  // namespace
}  // namespace tussock::sim
