// The CUDA back end's obstacle results are bit-identical to the CPU back end's.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <vector>

#include "cuda/backend_test.h"
#include "sim/objects.h"
#include "sim/scenes.h"
#include "support/obstacle_models.h"
#include "support/poses.h"
#include "support/random_network.h"
#include "support/scan_variants.h"
#include "support/scans.h"
#include "tussock/details.h"
#include "tussock/obstacle_samples.h"

namespace tussock::test {
namespace {

using SameBytes = BackendTest;

/// Guards against a comparison of trivial results.
void expect_varied_labels(const Result& result) {
  const auto get_count = [&](Label label) { return result.label_counts[static_cast<int>(label)]; };
  EXPECT_EQ(result.status, Status::kOk);
  EXPECT_GT(get_count(Label::kGround), 100U);
  EXPECT_GT(get_count(Label::kFoliage), 0U);
  EXPECT_GT(get_count(Label::kCurvedObstacle) + get_count(Label::kFlatObstacle), 0U);
}

TEST_F(SameBytes, WithRowsFromTheRingField) {
  BackendPair backends;
  const Result& result = backends.process_and_compare(make_small_scan({sim::PointOrder::kFiring, true}).view());
  EXPECT_EQ(result.beams.row_source, RowSource::kRingField);
  EXPECT_GT(backends.gpu.details().cells.size(), 50U);
  expect_varied_labels(result);
}

TEST_F(SameBytes, WithACloudInTheRobotFrame) {
  sim::Scan scan = make_small_scan({sim::PointOrder::kFiring});
  for (sim::Point& point : scan.points) point.z += 1.5F;
  BackendPair backends;
  const Result& result = backends.process_and_compare(scan.view());
  EXPECT_TRUE(result.found_mounting);
  expect_varied_labels(result);
}

TEST_F(SameBytes, WithABodyBoxAndThenABlockedLidar) {
  Config config;
  config.robot.body_boxes = {{{2, -3, -2}, {6, 1, 1}}};
  BackendPair backends(config);
  sim::Scan scan = make_small_scan();
  Frame frame{scan.view()};
  frame.T_world_robot = WorldPose{};
  expect_varied_labels(backends.process_and_compare(frame));
  for (sim::Point& point : scan.points) point = {point.x / 100, point.y / 100, point.z / 100, 0, point.ring};
  EXPECT_EQ(backends.process_and_compare(frame).status, Status::kBlocked);
}

TEST_F(SameBytes, WithRowsFromElevation) {
  BackendPair backends;
  const Result& result =
      backends.process_and_compare(make_small_scan({sim::PointOrder::kFiring}).view(sim::RingField::kAbsent));
  EXPECT_EQ(result.beams.row_source, RowSource::kElevation);
  expect_varied_labels(result);
}

TEST_F(SameBytes, WithRowsFromSweepOrder) {
  const sim::Scene scene = sim::demo_scene();
  sim::Scan scan = sim::scan(scene, sim::make_uniform_lidar(24, -2, -13.5, 360), sim::pose_above(scene.ground));
  for (sim::Point& point : scan.points) point.z += 0.2F;  // Offset beams overlap in elevation.
  BackendPair backends;
  const Result& result = backends.process_and_compare(scan.view(sim::RingField::kAbsent));
  EXPECT_EQ(result.beams.row_source, RowSource::kSweepOrder);
  expect_varied_labels(result);
}

TEST_F(SameBytes, WithEachMethod) {
  for (const Method method : {Method::kLearned, Method::kPaper, Method::kScatter}) {
    Config config;
    config.obstacles.method = method;
    BackendPair backends(config);
    expect_varied_labels(backends.process_and_compare(make_small_scan().view()));
  }
}

TEST_F(SameBytes, InObstacleSamplesOfSuccessiveFrames) {
  Config config;
  config.obstacles.keep_samples = true;
  BackendPair backends(config);
  Pipeline without_samples(make_backend_config(Backend::kCuda));
  for (const double x_m : {0, 6}) {
    const sim::Scan scan = make_small_scan({}, x_m);
    const Result& result = backends.process_and_compare(scan.view());
    expect_same_results(without_samples.process({scan.view()}), result);
    const auto pixels = backends.gpu.obstacle_samples().pixels;
    EXPECT_GT(std::ranges::count_if(pixels, &ObstacleSamples::Pixel::refined), 100);
  }
}

TEST_F(SameBytes, WithAModelThatUsesEveryFeature) {
  Config config;
  config.obstacles.keep_samples = true;
  config.obstacles.model = make_all_features_model();
  BackendPair backends(config);
  expect_varied_labels(backends.process_and_compare(make_small_scan().view()));
}

TEST_F(SameBytes, WithAVersion1Model) {
  Config config;
  config.obstacles.keep_samples = true;
  config.obstacles.model = load_obstacle_model(kReleasedModelPath);
  BackendPair backends(config);
  expect_varied_labels(backends.process_and_compare(make_small_scan().view()));
}

TEST_F(SameBytes, WithAGridLayoutOccludedSeedsAndAHistory) {
  constexpr int kHistoryFrameCount = 2;
  sim::Scene scene;
  const sim::ObjectId wall_id = sim::add_wall(scene, {4, -2}, {5, 2}, 2);
  sim::add_bush(scene, {3, 1.2}, 0.5, 1);
  sim::Lidar lidar = sim::mid70();
  lidar.pattern.value().points_per_s = 50'000;
  const auto has_dust = [&](const sim::Point& point) { return point.object_id == wall_id && point.y < -1; };

  Config config;
  config.lidar.history_frames = kHistoryFrameCount;
  config.obstacles.keep_samples = true;
  config.obstacles.model = std::make_shared<ObstacleModel>(make_network_only_model());
  config.map.size_m = 12;
  BackendPair backends(config);
  config.lidar.history_frames = 0;
  Pipeline without_history(make_backend_config(Backend::kCpu, config));

  // The last frame reuses the first frame's slot of the history.
  for (int index = 0; index < kHistoryFrameCount + 2; ++index) {
    SCOPED_TRACE(testing::Message() << "frame " << index);
    const sim::Pose pose{{0.1 * index, 0.03 * index, 0.8}, 0.5 * index, -0.5 * index, 2.0 * index};
    const sim::Scan scan =
        add_dust_returns(sim::scan(scene, lidar, pose, {.seed = static_cast<std::uint64_t>(index)}), has_dust);
    const Frame frame{
        .cloud = scan.view(), .T_world_robot = to_world_pose(pose), .time_s = 0.1 * index, .velocity = Twist{}};
    const Result& result = backends.process_and_compare(frame);
    EXPECT_EQ(result.status, Status::kOk);
    EXPECT_EQ(result.beams.row_source, RowSource::kGrid);
    EXPECT_TRUE(result.range_noise_m);
    const ObstacleSamples samples = backends.gpu.obstacle_samples();
    EXPECT_GT(std::ranges::count_if(samples.occluded_points, [](int point) { return point >= 0; }), 3);
    without_history.process(frame);
    EXPECT_EQ(samples.shape_values != without_history.obstacle_samples().shape_values, index > 0);
  }
}

TEST_F(SameBytes, WhenTheCellsExceedTheirCapacity) {
  const sim::Scan scan = make_yard_scan();
  Config config;
  config.terrain.enabled = false;
  config.map.enabled = false;
  BackendPair backends(config);
  EXPECT_LE(std::ranges::max(backends.process_and_compare(randomize_ranges(scan).view()).label), Label::kGround);
  EXPECT_TRUE(std::ranges::any_of(backends.process_and_compare(scan.view()).label, is_obstacle));
}

TEST_F(SameBytes, WithPixelCollisions) {
  Config config;
  config.lidar.columns = 128;
  config.lidar.pitch_deg = 2;
  sim::Scan scan = make_small_scan();
  const std::vector<sim::Point> duplicates(scan.points.begin(), scan.points.begin() + 1000);
  scan.points.insert(scan.points.end(), duplicates.begin(), duplicates.end());
  BackendPair backends(config);
  EXPECT_EQ(backends.process_and_compare(scan.view()).status, Status::kOk);
}

TEST_F(SameBytes, WithSpecialFloatingPointValues) {
  using Limits = std::numeric_limits<float>;
  const std::vector<float> special_values{Limits::quiet_NaN(), Limits::infinity(), Limits::lowest(),
                                          Limits::denorm_min(), -0.0F};
  sim::Scan scan = make_small_scan();
  for (std::size_t i = 0; i < 100; ++i) {
    sim::Point& point = scan.points[i * 31];
    (i % 3 == 0 ? point.x : i % 3 == 1 ? point.y : point.z) = special_values[i % special_values.size()];
  }
  BackendPair backends;
  expect_varied_labels(backends.process_and_compare(scan.view()));
}

// A GPU faults on a misaligned load, and lidar drivers use any point stride.
TEST_F(SameBytes, WithUnalignedRecords) {
  constexpr std::size_t kStrideBytes = 19;
  const sim::Scan scan = make_small_scan();
  std::vector<char> records(scan.points.size() * kStrideBytes);
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const sim::Point& point = scan.points[i];
    const double z = point.z;
    std::memcpy(&records[i * kStrideBytes], &point.x, 4);
    std::memcpy(&records[i * kStrideBytes + 4], &point.y, 4);
    std::memcpy(&records[i * kStrideBytes + 9], &z, 8);
    std::memcpy(&records[i * kStrideBytes + 17], &point.ring, 2);
  }
  CloudView cloud;
  cloud.data = records.data();
  cloud.size = scan.points.size();
  cloud.stride_bytes = kStrideBytes;
  cloud.z = {FieldType::kFloat64, 9};
  cloud.ring = {FieldType::kUint16, 17};
  BackendPair backends;
  expect_varied_labels(backends.process_and_compare(cloud));
}

TEST_F(SameBytes, WithVaryingPointCounts) {
  const sim::Scan scan = make_small_scan();
  const auto make_prefix = [&](std::size_t point_count) {
    CloudView cloud = scan.view();
    cloud.size = point_count;
    return cloud;
  };
  BackendPair backends;
  EXPECT_EQ(backends.process_and_compare(make_prefix(0)).status, Status::kEmpty);
  EXPECT_EQ(backends.process_and_compare(make_prefix(7)).status, Status::kTooFewPoints);
  backends.process_and_compare(make_prefix(scan.points.size() / 2));
  expect_varied_labels(backends.process_and_compare(scan.view()));
  EXPECT_EQ(backends.process_and_compare(make_prefix(0)).status, Status::kEmpty);
  backends.process_and_compare(make_prefix(scan.points.size() - 301));
  expect_varied_labels(backends.process_and_compare(make_small_scan({}, 6).view()));
}

}  // namespace
}  // namespace tussock::test
