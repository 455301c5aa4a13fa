// Clouds that are not one clean revolution of a spinning lidar.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "sim/random.h"
#include "support/mapper.h"
#include "support/scan_variants.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

constexpr auto kNoRingField = sim::RingField::kAbsent;

sim::Scan scan_demo_scene(const sim::Lidar& lidar, sim::Vec2 position = {}, double height_m = 1.5, double yaw_deg = 0) {
  static const sim::Scene kScene = sim::demo_scene();
  sim::Pose pose = sim::pose_above(kScene.ground, position, height_m);
  pose.yaw_deg = yaw_deg;
  return sim::scan(kScene, lidar, pose);
}

const sim::Scan& get_dense_scan() {
  static const sim::Scan kScan = scan_demo_scene(sim::make_uniform_lidar(64, 5, -25, 720));
  return kScan;
}

sim::Scan thin_scan(sim::Scan scan, double kept_fraction) {
  sim::RandomGenerator rng(1);
  std::erase_if(scan.points, [&](const sim::Point&) { return !rng.bernoulli(kept_fraction); });
  return scan;
}

sim::Scan translate_scan(sim::Scan scan, float x_m, float z_m) {
  for (sim::Point& point : scan.points) {
    point.x += x_m;
    point.z += z_m;
  }
  return scan;
}

Config make_labelling_config() {
  Config config = make_mapping_config();
  config.map.enabled = false;
  return config;
}

void expect_ground_on_grid(const sim::Scan& scan, const Result& result) {
  ASSERT_EQ(result.status, Status::kOk);
  EXPECT_EQ(result.beams.row_source, RowSource::kGrid);
  const auto compute_ground_fraction = [&](bool is_ground) {
    return compute_label_fraction(
        scan, result, [&](const sim::Point& point) { return (point.object_id == 0) == is_ground; },
        [](Label label) { return label == Label::kGround; });
  };
  EXPECT_GT(compute_ground_fraction(true), 0.9);
  EXPECT_LT(compute_ground_fraction(false), 0.15);
}

void expect_ground_on_grid(const sim::Scan& scan, sim::RingField ring = kNoRingField) {
  expect_ground_on_grid(scan, Pipeline(make_labelling_config()).process(Frame{scan.view(ring)}));
}

TEST(PointPatterns, NonRepeatingPatternsGetGround) {
  for (const sim::Lidar& lidar : {sim::mid360(), sim::mid70(), sim::avia()}) {
    for (const double height_m : {0.4, 0.8}) {
      SCOPED_TRACE(testing::Message() << lidar.pattern.value().points_per_s << " points/s at " << height_m << " m");
      expect_ground_on_grid(scan_demo_scene(lidar, {}, height_m));
    }
  }
}

TEST(PointPatterns, LaserIndexOfARosetteIsNotARing) {
  sim::Scan scan = scan_demo_scene(sim::avia());
  scan.has_rings = true;
  for (std::size_t i = 0; i < scan.points.size(); ++i) scan.points[i].ring = static_cast<std::uint16_t>(i % 6);
  expect_ground_on_grid(scan, sim::RingField::kPresent);
}

TEST(PointPatterns, ThinnedScanKeepsItsRingsUntilHalfIsLost) {
  for (const sim::RingField ring : {kNoRingField, sim::RingField::kPresent}) {
    const sim::Scan scan = thin_scan(get_dense_scan(), 0.7);
    EXPECT_EQ(Pipeline(make_labelling_config()).process(Frame{scan.view(ring)}).beams.elevations_deg.size(), 64U);
    expect_ground_on_grid(thin_scan(get_dense_scan(), 0.3), ring);
  }
}

TEST(PointPatterns, VoxelFilteredScanGetsGround) { expect_ground_on_grid(filter_by_voxels(get_dense_scan(), 0.2F)); }

TEST(PointPatterns, TwoRevolutionsGetGround) {
  sim::Scan scan = get_dense_scan();
  scan.points.append_range(scan_demo_scene(sim::make_uniform_lidar(64, 5, -25, 700), {0.2, 0}).points);
  expect_ground_on_grid(scan, sim::RingField::kPresent);
}

TEST(PointPatterns, MergedLidarsInTheRobotFrameGetAViewpoint) {
  sim::Scan scan = translate_scan(scan_demo_scene(sim::mid360(), {}, 1), 0, 1);
  scan.points.append_range(translate_scan(scan_demo_scene(sim::avia(), {0.5, 0}, 0.8), 0.5F, 0.8F).points);
  Pipeline pipeline(make_labelling_config());
  const Result& result = pipeline.process(Frame{scan.view(kNoRingField)});
  expect_ground_on_grid(scan, result);
  EXPECT_NEAR(result.lidar_height_m.value_or(0), result.found_mounting.value_or(Mounting{}).position_m[2], 0.1);

  Config config = make_labelling_config();
  config.lidar.position_m = {0, 0, 1};
  EXPECT_EQ(Pipeline(config).process(Frame{scan.view(kNoRingField)}).status, Status::kOffCentre);
}

TEST(PointPatterns, LowLidarKeepsItsViewpoint) {
  const sim::Scan scan = scan_demo_scene(sim::avia(), {}, 0.3);
  Pipeline pipeline(make_labelling_config());
  const Result& result = pipeline.process(Frame{scan.view()});
  EXPECT_FALSE(result.found_mounting);
  EXPECT_NEAR(result.lidar_height_m.value_or(0), 0.3, 0.1);
}

TEST(PointPatterns, CloudFarFromItsOriginGetsNoLabels) {
  for (const float x_m : {50.0F, 120.0F}) {
    const sim::Scan scan = translate_scan(filter_by_voxels(get_dense_scan(), 0.1F), x_m, 1.5F);
    Pipeline pipeline(make_labelling_config());
    const Result& result = pipeline.process(Frame{scan.view(kNoRingField)});
    EXPECT_EQ(result.status, Status::kNoBeamPattern) << x_m;
    EXPECT_EQ(result.label_counts[0], scan.points.size());
  }
}

TEST(PointPatterns, OpticalAxesGiveTheSameLabels) {
  Config config = make_labelling_config();
  config.robot.body_boxes = {{{2, -1, -2}, {4, 0, 0}}};
  sim::Scan scan = get_small_scan();
  Pipeline reference(config);
  const Result& expected = reference.process(Frame{scan.view()});

  for (sim::Point& point : scan.points) point = {-point.y, -point.z, point.x, point.intensity, point.ring};
  config.lidar.roll_deg = -90;
  config.lidar.yaw_deg = -90;
  Pipeline pipeline(config);
  const Result& result = pipeline.process(Frame{scan.view()});
  ASSERT_EQ(result.status, Status::kOk);
  EXPECT_EQ(result.beams.row_source, RowSource::kRingField);
  std::size_t changed_count = 0;
  for (std::size_t i = 0; i < scan.points.size(); ++i) changed_count += result.label[i] != expected.label[i] ? 1 : 0;
  EXPECT_LT(changed_count, scan.points.size() * 3 / 100);
  EXPECT_NEAR(result.label_counts[0], expected.label_counts[0], 50) << "the body box covers other points";
}

TEST(PointPatterns, IgnoreRingsForcesSquarePixels) {
  Config config = make_labelling_config();
  config.lidar.ignore_rings = true;
  Pipeline pipeline(config);
  const Result& result = pipeline.process(Frame{get_dense_scan().view()});
  expect_ground_on_grid(get_dense_scan(), result);
  EXPECT_NEAR(result.beams.elevations_deg[0] - result.beams.elevations_deg[1], 360.0 / result.beams.columns, 1e-3);
  EXPECT_NEAR(result.beams.columns, 850, 130) << "the scan's spacing is 0.5 degrees, so its fill is 0.75 near 900";
}

TEST(PointPatterns, GridIsEstimatedAgainOnlyIfThePatternChanges) {
  Pipeline pipeline(make_labelling_config());
  const auto process = [&](const sim::Scan& scan) { return pipeline.process(Frame{scan.view(kNoRingField)}).beams; };
  const sim::Scene scene = sim::demo_scene();
  const auto scan_frame = [&](const sim::Lidar& lidar, std::uint64_t frame) {
    return sim::scan(scene, lidar, sim::pose_above(scene.ground, {0.2 * static_cast<double>(frame), 0}),
                     {.seed = frame});
  };
  const BeamLayout first = process(scan_frame(sim::avia(), 0));
  for (std::uint64_t frame = 1; frame < 4; ++frame)
    EXPECT_EQ(process(scan_frame(sim::avia(), frame)).elevations_deg, first.elevations_deg) << frame;
  EXPECT_LT(process(thin_scan(scan_frame(sim::avia(), 4), 0.15)).columns, first.columns * 3 / 4);
  EXPECT_GT(process(scan_frame(sim::avia(), 5)).columns, first.columns * 3 / 4);
  EXPECT_NEAR(process(scan_frame(sim::mid360(), 6)).elevations_deg.back(), -7, 1.5);
  EXPECT_EQ(process(get_small_scan()).row_source, RowSource::kElevation);
}

TEST(PointPatterns, NonRepeatingPatternsMapAPoleAndFreeGround) {
  sim::Scene scene;
  sim::add_pole(scene, {8.1, 1.1}, 0.05);
  for (const sim::Lidar& lidar : {sim::mid360(), sim::avia()}) {
    Mapper mapper = make_small_mapper();
    mapper.lidar = lidar;
    mapper.lidar_height_m = 0.5;
    for (int frame = 0; frame < 8; ++frame) {
      mapper.process_scene(scene, {0.1 * frame, 0});
      if (frame > 1) {
        EXPECT_EQ(mapper.get_cost({8.1, 1.1}), kLethalCost) << frame;
      }
    }
    EXPECT_EQ(mapper.compute_lethal_fraction({{-9, -9}, {7, 9}}), 0);
    EXPECT_GT(mapper.compute_free_fraction({{4.5, -1}, {6.5, 1}}), 0.7);
  }
}

}  // namespace
}  // namespace tussock::test
