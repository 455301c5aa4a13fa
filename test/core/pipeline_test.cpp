#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "support/capture_error.h"
#include "support/scans.h"
#include "tussock/details.h"

namespace tussock::test {
namespace {

sim::Scan scale_scan(sim::Scan scan, float factor) {
  for (sim::Point& point : scan.points) {
    for (float* coordinate : {&point.x, &point.y, &point.z}) *coordinate *= factor;
  }
  return scan;
}

TEST(Pipeline, LabelsAreConsistentWithScoresAndCounts) {
  Pipeline pipeline(make_cpu_config(Method::kLearned));
  const Result& result = pipeline.process({get_small_scan().view()});
  ASSERT_EQ(result.status, Status::kOk);
  ASSERT_EQ(result.label.size(), get_small_scan().points.size());
  std::array<std::size_t, kLabelCount> counts{};
  for (std::size_t i = 0; i < result.label.size(); ++i) {
    ++counts.at(static_cast<int>(result.label[i]));
    ASSERT_TRUE(result.score[i] >= 0 && result.score[i] <= 1);
    if (result.label[i] == Label::kUnknown) continue;
    ASSERT_EQ(is_obstacle(result.label[i]), result.score[i] >= ObstacleConfig{}.solid_above_probability);
  }
  EXPECT_EQ(result.label_counts, counts);
  EXPECT_GT(*std::min_element(counts.begin(), counts.end()), 0);
  EXPECT_EQ(result.beams.elevations_deg.size(), 32);
  EXPECT_NEAR(result.lidar_height_m.value_or(0), 1.5, 0.15);
}

TEST(Pipeline, ResultsAreIdenticalAcrossThreadCountsAndInstructionSets) {
  for (const Method method : {Method::kLearned, Method::kPaper, Method::kScatter}) {
    Config config = make_cpu_config(method);
    Pipeline first(config);
    const Result& expected = first.process({get_small_scan().view()});
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      config.threads = config.threads % 3 + 1;
      Pipeline other(config);
      EXPECT_PRED_FORMAT2(testing::IsSubstring, hwy::TargetName(target), other.backend_description());
      EXPECT_TRUE(have_equal_bytes(other.process({get_small_scan().view()}), expected)) << other.backend_description();
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Pipeline, LabelsDoNotDependOnEarlierFrames) {
  Pipeline fresh(make_cpu_config(Method::kLearned));
  const Result& expected = fresh.process({get_small_scan().view()});
  Pipeline used(make_cpu_config(Method::kLearned));
  used.process({get_small_scan().view()});
  used.process({make_scan(sim::forest_scene(), sim::make_uniform_lidar(32, 10, -25, 720)).view()});
  EXPECT_TRUE(have_equal_bytes(used.process({get_small_scan().view()}), expected));
}

TEST(Pipeline, LabelsCollidingPointsByTheirPosition) {
  sim::Scene scene;
  sim::add_wall(scene, {9, -4}, {9, 4}, 3);
  sim::Scan scan = make_scan(scene, sim::hdl32e());
  const std::size_t first_return_count = scan.points.size();
  for (std::size_t i = 0; i < first_return_count; i += 40) {  // Second returns, half way along the beam.
    sim::Point second_return = scale_scan({{scan.points[i]}}, 0.5F).points[0];
    second_return.class_id = sim::ClassId::kVegetation;
    scan.points.push_back(second_return);
  }
  Pipeline pipeline(make_cpu_config(Method::kLearned));
  const Result& result = pipeline.process({scan.view()});
  int wall_point_count = 0;
  int ground_point_count = 0;
  for (std::size_t i = 0; i < first_return_count; i += 40) {
    const sim::Point& occluded = scan.points[i];
    if (occluded.object_id != 0 && std::abs(occluded.z) < 1.2F) {
      ++wall_point_count;
      EXPECT_TRUE(is_obstacle(result.label[i]));
    } else if (occluded.object_id == 0 && std::hypot(occluded.x, occluded.y) < 8) {
      ++ground_point_count;
      EXPECT_EQ(result.label[i], Label::kGround);
    }
  }
  EXPECT_GT(std::min(wall_point_count, ground_point_count), 20);
}

TEST(Pipeline, DegradedFrameReportsStatusAndNextFrameSucceeds) {
  Pipeline fresh(make_cpu_config(Method::kLearned));
  const Result& expected = fresh.process({get_small_scan().view()});
  const std::vector<sim::Point>& points = get_small_scan().points;
  const std::array<std::pair<sim::Scan, Status>, 5> degraded_frames{{
      {{}, Status::kEmpty},
      {scale_scan(get_small_scan(), 0), Status::kEmpty},
      {scale_scan(get_small_scan(), std::numeric_limits<float>::quiet_NaN()), Status::kEmpty},
      {{{points[0], points[999], points[4999]}}, Status::kTooFewPoints},
      {scale_scan(get_small_scan(), 1000), Status::kWrongUnits},
  }};
  for (const auto& [scan, status] : degraded_frames) {
    Pipeline pipeline(make_cpu_config(Method::kLearned));
    for (const char* when : {"as the first frame", "after a good frame"}) {
      const Result& result = pipeline.process({scan.view()});
      EXPECT_STREQ(name_of(result.status), name_of(status)) << when;
      EXPECT_EQ(std::count(result.label.begin(), result.label.end(), Label::kUnknown), scan.points.size()) << when;
      EXPECT_TRUE(pipeline.details().pixels.empty());
      EXPECT_TRUE(have_equal_bytes(pipeline.process({get_small_scan().view()}), expected))
          << name_of(status) << ' ' << when;
    }
  }
}

TEST(Pipeline, ReestimatesTheLayoutWhenTheLidarChanges) {
  Pipeline pipeline(make_cpu_config(Method::kLearned));
  for (const sim::RingField ring : {sim::RingField::kPresent, sim::RingField::kAbsent}) {
    for (const sim::Lidar& lidar :
         {sim::make_uniform_lidar(16, 15, -15, 400), sim::make_uniform_lidar(40, 5, -22, 900)}) {
      const sim::Scan scan = make_scan(sim::demo_scene(), lidar);
      Pipeline fresh(make_cpu_config(Method::kLearned));
      const Result& result = pipeline.process({scan.view(ring)});
      EXPECT_EQ(result.beams.elevations_deg.size(), lidar.beams.size());
      EXPECT_TRUE(have_equal_bytes(result, fresh.process({scan.view(ring)})));
    }
  }
}

TEST(Pipeline, FrameWithAnotherLayoutIsUnknownUntilWait) {
  Pipeline pipeline(make_cpu_config(Method::kLearned));
  pipeline.process({get_small_scan().view()});
  const sim::Scan other = make_scan(sim::demo_scene(), sim::make_uniform_lidar(16, 15, -15, 300));
  const ResultArrays& queued = pipeline.submit({other.view()});
  EXPECT_EQ(std::count(queued.label.begin(), queued.label.end(), Label::kUnknown), other.points.size());
  EXPECT_LT(pipeline.wait().label_counts[0], other.points.size() / 2);
}

TEST(Pipeline, UsesAtMost64MegabytesForA64By2048Scan) {
  sim::Scene scene;
  sim::add_wall(scene, {10, -20}, {10, 20}, 3);  // So that every beam returns.
  Pipeline pipeline(make_cpu_config(Method::kLearned));
  const sim::Scan scan = sim::scan(scene, sim::hdl64(), {}, {sim::PointOrder::kRowMajor, true});
  ASSERT_EQ(scan.points.size(), 64 * 2048);
  ASSERT_EQ(pipeline.process({scan.view()}).beams.elevations_deg.size(), 64);
  EXPECT_GT(pipeline.memory_bytes(), scan.points.size() * 16);
  EXPECT_LE(pipeline.memory_bytes(), 64'000'000);
}

TEST(Pipeline, RejectsInvalidViewsAndCalls) {
  Pipeline pipeline(make_cpu_config(Method::kLearned));
  const auto process_modified = [&](const auto& modify) {
    CloudView cloud = get_small_scan().view();
    modify(cloud);
    pipeline.process({cloud});
  };
  EXPECT_THAT(capture_error([&] { process_modified([](CloudView& cloud) { cloud.data = nullptr; }); }),
              testing::HasSubstr("cloud.data is null"));
  EXPECT_THAT(capture_error([&] { process_modified([](CloudView& cloud) { cloud.stride_bytes = 8; }); }),
              testing::HasSubstr("cloud.z ends at byte 12"));
  EXPECT_THAT(capture_error([&] { process_modified([](CloudView& cloud) { cloud.y.type = FieldType::kUint16; }); }),
              testing::HasSubstr("cloud.y must be"));
  EXPECT_THAT(capture_error([&] { process_modified([](CloudView& cloud) { cloud.size = kMaxPoints + 1; }); }),
              testing::HasSubstr("the limit is"));
  EXPECT_THAT(capture_error([&] { process_modified([](CloudView& cloud) { cloud.memory = Memory::kDevice; }); }),
              testing::HasSubstr("needs the CUDA back end"));
  EXPECT_THAT(capture_error([&] { pipeline.wait(); }), testing::HasSubstr("submit()"));
  EXPECT_THAT(capture_error([&] { pipeline.reserve({}); }), testing::HasSubstr("usable scan"));
  EXPECT_EQ(pipeline.process({get_small_scan().view()}).status, Status::kOk);
}

}  // namespace
}  // namespace tussock::test
