// Tests with clouds that were transformed into the robot's frame.
#include <gtest/gtest.h>

#include <Eigen/Geometry>

#include "common/angles.h"
#include "support/real_data.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

using sim::RingField;

Config make_mounted_config(std::array<float, 3> position_m, float roll_deg = 0, float pitch_deg = 0,
                           float yaw_deg = 0) {
  Config config = make_cpu_config(Method::kLearned);
  config.lidar.position_m = position_m;
  config.lidar.roll_deg = roll_deg;
  config.lidar.pitch_deg = pitch_deg;
  config.lidar.yaw_deg = yaw_deg;
  return config;
}

sim::Scan transform_to_robot_frame(sim::Scan scan, const LidarConfig& lidar) {
  const auto make_rotation = [](float deg, int axis) {
    return Eigen::AngleAxisf(static_cast<float>(radians(deg)), Eigen::Vector3f::Unit(axis));
  };
  const Eigen::Isometry3f T_robot_lidar = Eigen::Translation3f(Eigen::Vector3f(lidar.position_m.data())) *
                                          make_rotation(lidar.yaw_deg, 2) * make_rotation(lidar.pitch_deg, 1) *
                                          make_rotation(lidar.roll_deg, 0);
  for (sim::Point& point : scan.points) {
    const Eigen::Vector3f moved = T_robot_lidar * Eigen::Vector3f(point.x, point.y, point.z);
    point.x = moved.x();
    point.y = moved.y();
    point.z = moved.z();
  }
  return scan;
}

template <class T>
double compute_agreement(Span<T> a, Span<T> b) {
  double equal_count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) equal_count += a[i] == b[i] ? 1 : 0;
  return equal_count / static_cast<double>(a.size());
}

void expect_mounting(const Result& result, const LidarConfig& truth, float tolerance_m) {
  const Mounting found = result.found_mounting.value_or(Mounting{});
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(found.position_m[i], truth.position_m[i], tolerance_m) << "axis " << i;
  EXPECT_NEAR(found.roll_deg, truth.roll_deg, 2 * tolerance_m);
  EXPECT_NEAR(found.pitch_deg, truth.pitch_deg, 2 * tolerance_m);
}

/// Compares `scan` in the lidar's frame with the mounting configured, and in the robot's frame with none configured.
void expect_mounting_detected(const sim::Scan& scan, RingField ring, const Config& truth, float tolerance_m,
                              double min_agreement) {
  Pipeline configured(truth);
  Pipeline unconfigured(make_cpu_config(Method::kLearned));
  const Result& expected = configured.process({scan.view(ring)});
  const Result& result = unconfigured.process({transform_to_robot_frame(scan, truth.lidar).view(ring)});
  ASSERT_EQ(result.status, Status::kOk);
  expect_mounting(result, truth.lidar, tolerance_m);
  EXPECT_GT(compute_agreement(result.label, expected.label), min_agreement);
  EXPECT_GT(compute_agreement(result.map.cost, expected.map.cost), min_agreement);
}

TEST(RobotFrame, ConfiguredMountingIsUndone) {
  Config config = make_mounted_config({0.8F, -0.3F, 1.5F}, 2, -3, 120);
  Pipeline lidar_frame_pipeline(config);
  config.lidar.points_in_robot_frame = true;
  Pipeline pipeline(config);
  const Result& expected = lidar_frame_pipeline.process({get_small_scan().view()});
  const Result& result = pipeline.process({transform_to_robot_frame(get_small_scan(), config.lidar).view()});
  ASSERT_EQ(result.status, Status::kOk);
  EXPECT_FALSE(result.found_mounting);
  EXPECT_GT(compute_agreement(result.label, expected.label), 0.995);
  EXPECT_GT(compute_agreement(result.map.cost, expected.map.cost), 0.995);
  const auto& row = result.T_lidar_cloud.rows[0];
  EXPECT_NEAR(0.8 * row[0] - 0.3 * row[1] + 1.5 * row[2] + row[3], 0, 1e-5);
}

TEST(RobotFrame, NoReturnsStayUnknownWhetherTransformedOrNot) {
  Config config = make_mounted_config({1, 0, 1.5F});
  config.lidar.points_in_robot_frame = true;
  sim::Scan scan = transform_to_robot_frame(get_small_scan(), config.lidar);
  scan.points[0] = {0, 0, 0};
  scan.points[1] = {1.05F, 0, 1.5F};
  Pipeline pipeline(config);
  const Result& result = pipeline.process({scan.view()});
  ASSERT_EQ(result.status, Status::kOk);
  EXPECT_EQ(result.label[0], Label::kUnknown);
  EXPECT_EQ(result.label[1], Label::kUnknown);
}

TEST(RobotFrame, PositionAndTiltAreEstimatedFromRings) {
  expect_mounting_detected(get_small_scan(), RingField::kPresent, make_mounted_config({1.2F, -0.4F, 1.5F}, 2, -4),
                           0.01F, 0.98);
  expect_mounting_detected(get_small_scan(), RingField::kPresent, make_mounted_config({0.6F, 0, 0}), 0.01F, 0.98);
}

TEST(RobotFrame, LevelGroundAtTheOriginIsNotMistakenForABeam) {
  sim::Scene yard;
  sim::add_wall(yard, {6, -3}, {6, 3});
  const sim::Scan scan = make_scan(yard, sim::make_uniform_lidar(32, 8, -30, 360));
  for (const RingField ring : {RingField::kPresent, RingField::kAbsent}) {
    expect_mounting_detected(scan, ring, make_mounted_config({0.9F, 0, 1.5F}), 0.05F, 0.95);
  }
}

TEST(RobotFrame, PositionIsEstimatedFromElevations) {
  expect_mounting_detected(get_small_scan(), RingField::kAbsent, make_mounted_config({0, 0, 1.5F}), 0.03F, 0.95);
  expect_mounting_detected(get_small_scan(), RingField::kAbsent, make_mounted_config({1.1F, 0.35F, 1.9F}), 0.03F, 0.95);
}

TEST(RobotFrame, ConflictWithConfigurationReportsOffCentreAndRecovers) {
  const Config config = make_mounted_config({1, 0, 1.5F});
  Pipeline pipeline(config);
  for (int round = 0; round < 2; ++round) {
    const Result& moved = pipeline.process({transform_to_robot_frame(get_small_scan(), config.lidar).view()});
    EXPECT_EQ(moved.status, Status::kOffCentre);
    EXPECT_EQ(moved.label_counts[0], get_small_scan().points.size());
    expect_mounting(moved, config.lidar, 0.01F);
    const Result& in_lidar_frame = pipeline.process({get_small_scan().view()});
    EXPECT_EQ(in_lidar_frame.status, Status::kOk);
    EXPECT_FALSE(in_lidar_frame.found_mounting);
  }
}

TEST(RobotFrame, DetectedMountingIsDiscardedWhenTheCloudFrameChanges) {
  Pipeline fresh(make_cpu_config());
  Pipeline pipeline(make_cpu_config());
  EXPECT_TRUE(
      pipeline.process({transform_to_robot_frame(get_small_scan(), make_mounted_config({0, 0, 1.5F}).lidar).view()})
          .found_mounting);
  const Result& result = pipeline.process({get_small_scan().view()});
  EXPECT_FALSE(result.found_mounting);
  EXPECT_TRUE(have_equal_bytes(result, fresh.process({get_small_scan().view()})));
}

TEST(SmallRoom, ReportsConfinedUnlessHeightIsConfigured) {
  constexpr float kWallM = 1.6F;
  constexpr float kFloorM = 0.4F;
  sim::Scan room;
  for (int beam = 0; beam < 16; ++beam) {
    for (int column = 0; column < 720; ++column) {
      const double azimuth = radians(column / 2.0);
      const Eigen::Vector3f ray =
          Eigen::Vector3d(std::cos(azimuth), std::sin(azimuth), std::tan(radians(15 - 2 * beam))).cast<float>();
      const Eigen::Vector3f hit = ray / std::max(ray.head<2>().cwiseAbs().maxCoeff() / kWallM, -ray.z() / kFloorM);
      room.points.push_back({hit.x(), hit.y(), hit.z(), 0, static_cast<std::uint16_t>(beam)});
    }
  }
  Config config = make_cpu_config();
  Pipeline pipeline(config);
  const Result& result = pipeline.process({room.view()});
  EXPECT_EQ(result.status, Status::kConfined);
  EXPECT_EQ(result.label_counts[0], 0U);
  config.lidar.height_m = kFloorM;
  EXPECT_EQ(Pipeline(config).process({room.view()}).status, Status::kOk);
}

TEST(RobotFrame, MountingIsEstimatedFromRealScans) {
  REQUIRE_REAL_DATA();
  const auto read_scan = [](const char* path, std::size_t floats_per_point) {
    const std::vector<float> values = read_data<float>(path);
    sim::Scan scan;
    for (const float* record = values.data(); record < values.data() + values.size(); record += floats_per_point) {
      scan.points.push_back({record[0], record[1], record[2], record[3],
                             static_cast<std::uint16_t>(floats_per_point > 4 ? record[4] : 0)});
    }
    return scan;
  };
  const Config car = make_mounted_config({0.9F, 0, 1.8F});
  expect_mounting_detected(read_scan("kitti/07/velodyne/000000.bin", 4), RingField::kAbsent, car, 0.3F, 0.9);
  expect_mounting_detected(read_scan("rellis/field/velodyne/000104.bin", 4), RingField::kAbsent, car, 0.1F, 0.9);
  expect_mounting_detected(read_scan("formats/nuscenes_hdl32e.pcd.bin", 5), RingField::kPresent, car, 0.5F, 0.8);
}

}  // namespace
}  // namespace tussock::test
