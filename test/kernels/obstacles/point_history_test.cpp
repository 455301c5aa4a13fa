// Tests that the shape features include the points of earlier frames, and only while the poses relate them.
#include <gtest/gtest.h>

#include <Eigen/Geometry>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "kernels/obstacles/features.h"
#include "support/cell_samples.h"
#include "support/poses.h"
#include "support/random_network.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

constexpr int kHistoryFrameCount = 3;
constexpr double kHistoryLidarHeightM = 0.6;

Config make_history_config(int history_frame_count) {
  Config config = make_cpu_config(Method::kLearned);
  config.lidar.history_frames = history_frame_count;
  config.obstacles.keep_samples = true;
  config.obstacles.model = std::make_shared<ObstacleModel>(make_network_only_model());
  config.obstacles.max_range_m = 12;
  config.terrain.enabled = false;
  config.map.size_m = 20;
  return config;
}

/// The wall is parallel to the y axis, so the points of a frame whose y is wrong still fall into its voxels.
sim::Scan scan_long_wall(const sim::Lidar& lidar, const sim::Pose& pose, std::uint64_t seed = 0) {
  sim::Scene scene;
  sim::add_wall(scene, {5.2, -8}, {5.2, 8}, 3);
  return sim::scan(scene, lidar, pose, {.seed = seed});
}

Frame make_timed_frame(const sim::Scan& scan, const sim::Pose& pose, double time_s) {
  return {.cloud = scan.view(), .T_world_robot = to_world_pose(pose), .time_s = time_s, .velocity = Twist{}};
}

Eigen::Isometry3d to_eigen_pose(const sim::Pose& pose) {
  Eigen::Isometry3d T_world_lidar = Eigen::Isometry3d::Identity();
  T_world_lidar.affine() = Eigen::Matrix<double, 3, 4, Eigen::RowMajor>::Map(to_world_pose(pose).rows[0]);
  return T_world_lidar;
}

void expect_features_of_merged_frames(const sim::Lidar& lidar) {
  constexpr int kFrameCount = kHistoryFrameCount + 3;  // The oldest frames must have been evicted.
  const auto get_pose = [](int index) {
    return sim::Pose{{0.12 * index, 0.05 * index, kHistoryLidarHeightM}, 0, 0, 3.0 * index};
  };
  Pipeline pipeline(make_history_config(kHistoryFrameCount));
  std::map<reference::Voxel, int> expected_counts;
  sim::Scan scan;
  for (int index = 0; index < kFrameCount; ++index) {
    scan = scan_long_wall(lidar, get_pose(index), index);
    const Result& result = pipeline.process(make_timed_frame(scan, get_pose(index), 0.1 * index));
    ASSERT_EQ(result.beams.row_source, RowSource::kGrid);
    ASSERT_EQ(result.map_status, index == 0 ? MapStatus::kStarted : MapStatus::kUpdated);
    if (index < kFrameCount - 1 - kHistoryFrameCount) continue;
    const Eigen::Isometry3f T_last_current =
        (to_eigen_pose(get_pose(kFrameCount - 1)).inverse() * to_eigen_pose(get_pose(index))).cast<float>();
    for (const sim::Point& point : scan.points)
      ++expected_counts[reference::compute_voxel(T_last_current * Eigen::Vector3f(point.x, point.y, point.z), {})];
  }

  const ObstacleSamples samples = pipeline.obstacle_samples();
  const std::vector<reference::Voxel> voxels = compute_cell_voxels(scan, samples);
  int compared_count = 0;
  for (std::size_t cell = 0; cell < voxels.size(); ++cell) {
    const int expected_count = expected_counts[voxels[cell]];
    if (voxels[cell][2] < 0 || expected_count < 30) continue;  // Low voxels may also contain ground.
    const std::uint8_t* features = &samples.shape_values[cell * ShapeFeature::kCount];
    const double point_count =
        std::exp2((features[int{ShapeFeature::kVoxel} + CovarianceFeature::kPointCount] + 0.5) / 20);
    ASSERT_NEAR(point_count / expected_count, 1, 0.1) << "cell " << cell;
    ASSERT_LT(decode_deviation_m(features[int{ShapeFeature::kCube} + CovarianceFeature::kThickness]),
              1.3 * lidar.range_noise_m)
        << "cell " << cell;
    ++compared_count;
  }
  EXPECT_GT(compared_count, 30);
}

TEST(PointHistory, TurningMid360GivesTheCountsAndThinWallsOfTheMergedFrames) {
  expect_features_of_merged_frames(sim::mid360());
}

TEST(PointHistory, TurningRosetteGivesTheCountsAndThinWallsOfTheMergedFrames) {
  expect_features_of_merged_frames(sim::mid70());
}

/// Runs two pipelines on the same frames of a stationary robot: one with a history, and one without.
class PointHistoryReset : public testing::Test {
 protected:
  void start_pipelines(bool is_map_enabled) {
    pipelines_.clear();
    for (const int history_frame_count : {kHistoryFrameCount, 0}) {
      Config config = make_history_config(history_frame_count);
      config.map.enabled = is_map_enabled;
      config.more_lidars = {config.lidar};
      pipelines_.emplace_back(config);
    }
    frame_ = make_timed_frame(scan_, kPose, 0);
  }

  /// Processes `frame_` as that of `lidar_index`, and returns whether earlier frames change its features.
  bool uses_history(int lidar_index = 0) {
    frame_.lidar = lidar_index;
    for (Pipeline& pipeline : pipelines_) map_status_ = pipeline.process(frame_).map_status;
    frame_.time_s = frame_.time_s.value() + 0.05;
    return pipelines_[0].obstacle_samples().shape_values != pipelines_[1].obstacle_samples().shape_values;
  }

  /// Expects that `interrupt` discards the earlier frames of both lidars, and that the history then resumes.
  void expect_reset_by(bool is_map_enabled, const std::function<void()>& interrupt) {
    SCOPED_TRACE(testing::Message() << "map.enabled " << is_map_enabled);
    start_pipelines(is_map_enabled);
    for (const int lidar_index : {0, 1}) ASSERT_FALSE(uses_history(lidar_index));
    for (const int lidar_index : {0, 1}) ASSERT_TRUE(uses_history(lidar_index));
    interrupt();
    for (const int lidar_index : {0, 1}) EXPECT_FALSE(uses_history(lidar_index)) << "lidar " << lidar_index;
    EXPECT_TRUE(uses_history());
  }

  static constexpr sim::Pose kPose{{0, 0, kHistoryLidarHeightM}};
  const sim::Scan scan_ = scan_long_wall(sim::mid70(), kPose);
  std::vector<Pipeline> pipelines_;
  Frame frame_;
  MapStatus map_status_ = MapStatus::kOff;
};

TEST_F(PointHistoryReset, ByAFrameWithoutAPose) {
  for (const bool is_map_enabled : {true, false}) {
    expect_reset_by(is_map_enabled, [&] {
      frame_.T_world_robot.reset();
      EXPECT_FALSE(uses_history());
      frame_.T_world_robot = to_world_pose(kPose);
    });
  }
}

TEST_F(PointHistoryReset, ByAPoseJump) {
  expect_reset_by(true, [&] { frame_.T_world_robot.value().rows[1][3] += 2.8; });
  // Without a map, only the distance between the poses is checked.
  expect_reset_by(false, [&] { frame_.T_world_robot.value().rows[1][3] += 3.2; });
}

TEST_F(PointHistoryReset, ByAPoseThatContradictsTheGround) {
  start_pipelines(true);
  for (int i = 0; i < 3; ++i) uses_history();
  frame_.T_world_robot.value().rows[2][3] += 0.7;
  frame_.time_s = frame_.time_s.value() + 0.2;
  uses_history();
  ASSERT_STREQ(name_of(map_status_), name_of(MapStatus::kPoseMismatch));
  EXPECT_FALSE(uses_history());
}

TEST_F(PointHistoryReset, ByATimeGapOrADecreasingTime) {
  for (const bool is_map_enabled : {true, false}) {
    for (const double step_s : {1.0, -1.0})
      expect_reset_by(is_map_enabled, [&] { frame_.time_s = frame_.time_s.value() + step_s; });
  }
}

TEST_F(PointHistoryReset, ByResetMap) {
  for (const bool is_map_enabled : {true, false}) {
    expect_reset_by(is_map_enabled, [&] {
      for (Pipeline& pipeline : pipelines_) pipeline.reset_map();
    });
  }
}

TEST_F(PointHistoryReset, AfterTheSampleOfReserve) {
  start_pipelines(false);
  for (Pipeline& pipeline : pipelines_) pipeline.reserve(frame_);
  EXPECT_FALSE(uses_history());
}

}  // namespace
}  // namespace tussock::test
