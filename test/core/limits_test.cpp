// Tests of size limits, buffer growth and concurrent pipelines. The stress benchmark runs the largest inputs.
#include "tussock/limits.h"

#include <gmock/gmock.h>

#include <random>
#include <thread>
#include <vector>

#include "core/beam_layout/estimator.h"
#include "support/camera_frames.h"
#include "support/capture_error.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

using testing::HasSubstr;

Config make_compact_config() {
  Config config = make_cpu_config(Method::kLearned);
  config.terrain.grid.reach_m = 6;
  config.map.size_m = 12;
  return config;
}

const sim::Scan& get_compact_scan() {
  static const sim::Scan kScan = make_scan(sim::demo_scene(), sim::make_uniform_lidar(12, 2, -20, 240));
  return kScan;
}

TEST(Limits, OversizedFrameIsRejectedWithoutBeingRead) {
  Pipeline pipeline(make_compact_config());
  const std::size_t bytes = pipeline.memory_bytes();
  const float single_value = 0;  // Much smaller than the views declare.
  const auto capture_cloud_error = [&](std::size_t size, std::size_t stride_bytes, FieldType intensity) {
    CloudView cloud = CloudView::xyzi(&single_value, size);
    cloud.stride_bytes = stride_bytes;
    cloud.intensity.type = intensity;
    return capture_error([&] { pipeline.process({cloud}); });
  };
  EXPECT_THAT(capture_cloud_error(kMaxPoints + 1, 16, FieldType::kUint8), HasSubstr("the limit is 16777216"));
  EXPECT_THAT(capture_cloud_error((std::size_t{1} << 32) + 1, 16, FieldType::kUint8), HasSubstr("4294967297 points"));
  EXPECT_THAT(capture_cloud_error(9, -16, FieldType::kUint8), HasSubstr("cannot be negative"));
  EXPECT_THAT(capture_cloud_error(9, 16, static_cast<FieldType>(11)),
              HasSubstr("cloud.intensity.type is not a FieldType"));

  const auto capture_image_error = [&](int width, int height, std::size_t stride_bytes) {
    return capture_error(
        [&] { pipeline.classify_image({&single_value, width, height, stride_bytes, PixelFormat::kGrey}); });
  };
  EXPECT_THAT(capture_image_error(kMaxImageSide + 1, 1, 1 << 16), HasSubstr("1 to 16384"));
  EXPECT_THAT(capture_image_error(8192, 8193, 1 << 16), HasSubstr("up to 67108864"));
  EXPECT_THAT(capture_image_error(64, 64, -64), HasSubstr("cannot be negative"));
  EXPECT_EQ(pipeline.memory_bytes(), bytes);
}

TEST(Limits, OversizedConfigIsRejected) {
  Config config = make_compact_config();
  const auto capture_constructor_error = [&] { return capture_error([&] { const Pipeline pipeline(config); }); };
  config.more_lidars.resize(kMaxLidars - 1);
  config.cameras.assign(kMaxCameras, sim::pinhole_camera(64, 48, 90));
  EXPECT_EQ(capture_constructor_error(), "no error");
  config.map.cell_size_m = 0.125F;
  config.map.size_m = 0.125F * (kMaxMapSide + 1);
  EXPECT_THAT(capture_constructor_error(), HasSubstr("cells wide, but the limit is 2048"));
  config.cameras.push_back(config.cameras[0]);
  EXPECT_THAT(capture_constructor_error(), HasSubstr("7 cameras, and the limit is 6"));
  config.more_lidars.emplace_back();
  EXPECT_THAT(capture_constructor_error(), HasSubstr("17 lidars, and the limit is 16"));
}

TEST(Limits, FrameLargerThanReservedIsLabelledCompletely) {
  const std::vector<sim::Point>& points = get_compact_scan().points;
  Pipeline pipeline(make_compact_config());
  pipeline.reserve({get_compact_scan().view()}, points.size());
  const Span<Label> labels = pipeline.process({get_compact_scan().view()}).label;
  const std::vector<Label> expected(labels.begin(), labels.end());

  sim::Scan padded{std::vector<sim::Point>(10 * points.size())};
  padded.points.insert(padded.points.end(), points.begin(), points.end());
  const Result& result = pipeline.process({padded.view()});
  ASSERT_EQ(result.label.size(), padded.points.size());
  EXPECT_TRUE(std::equal(expected.begin(), expected.end(), result.label.begin() + 10 * points.size()));
  EXPECT_GT(result.label_counts[static_cast<int>(Label::kGround)], points.size() / 4);
}

sim::Scan make_noise_scan(unsigned seed) {
  sim::Scan noise = get_compact_scan();
  std::mt19937 rng(seed);
  for (sim::Point& point : noise.points) {
    for (float* value : {&point.x, &point.y, &point.z}) *value = static_cast<float>(rng() % 20000) / 1000 - 10;
  }
  return noise;
}

TEST(Limits, ValidScanSucceedsImmediatelyAfterNoise) {
  const sim::Scan noise = make_noise_scan(0);
  const sim::Scan other = make_scan(sim::demo_scene(), sim::make_uniform_lidar(8, 0, -25, 360));
  Pipeline pipeline(make_compact_config());
  for (const sim::Scan* good : {&get_compact_scan(), &other}) {
    for (int frame = 0; frame < 2; ++frame) {
      const Result& result = pipeline.process({noise.view()});
      EXPECT_EQ(result.status, Status::kNoBeamPattern);
      EXPECT_EQ(result.label_counts[static_cast<int>(Label::kUnknown)], noise.points.size());
    }
    EXPECT_EQ(pipeline.process({good->view()}).status, Status::kOk);
  }
}

TEST(Limits, LayoutSearchBacksOffExponentiallyOnNoise) {
  BeamLayoutEstimator estimator;
  std::vector<int> searched_frames;
  for (int frame = 0; frame < 7; ++frame) {
    const sim::Scan scan = make_noise_scan(frame);
    const SampledCloud cloud{subsample_cloud(scan.view()), scan.points.size(), [&] { return scan.view(); }};
    EXPECT_EQ(estimator.estimate(cloud, {}, false).status, Status::kNoBeamPattern);
    if (!estimator.is_cached_result()) searched_frames.push_back(frame);
  }
  EXPECT_EQ(searched_frames, (std::vector{0, 1, 3}));
}

TEST(Limits, ConcurrentPipelinesMatchASinglePipeline) {
  const sim::Photo image = make_textured_photo(64, 48);
  const auto run_pipeline = [&](int thread_count) {
    Config config = make_compact_config();
    config.threads = thread_count;
    Pipeline pipeline(config);
    std::vector<float> outputs;
    for (int frame = 0; frame < 2; ++frame) {
      const Result& result = pipeline.process({get_compact_scan().view(), {}, WorldPose{}});
      outputs.insert(outputs.end(), result.score.begin(), result.score.end());
      outputs.insert(outputs.end(), result.map.cost.begin(), result.map.cost.end());
      const Span<std::uint8_t> cells = pipeline.classify_image(image.view()).terrain_grid.confidence;
      outputs.insert(outputs.end(), cells.begin(), cells.end());
    }
    return outputs;
  };
  // The threads run first, so that they also race to load the built-in models and to select the instruction set.
  std::vector<std::vector<float>> concurrent_outputs(3);
  std::vector<std::jthread> workers;
  workers.reserve(concurrent_outputs.size());
  for (std::size_t i = 0; i < concurrent_outputs.size(); ++i)
    workers.emplace_back([&, i] { concurrent_outputs[i] = run_pipeline(i == 0 ? 2 : 1); });
  workers.clear();  // Joins the threads.
  const std::vector<float> expected = run_pipeline(1);
  for (const std::vector<float>& outputs : concurrent_outputs) EXPECT_TRUE(outputs == expected);
}

}  // namespace
}  // namespace tussock::test
