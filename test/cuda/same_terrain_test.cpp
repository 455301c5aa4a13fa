// The CUDA back end's terrain results are bit-identical to the CPU back end's.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <set>
#include <vector>

#include "cuda/backend_test.h"
#include "cuda/call_spy.h"
#include "support/camera_frames.h"
#include "support/terrain_models.h"

namespace tussock::test {
namespace {

using SameBytes = BackendTest;
using Set = TerrainFeatures::Set;

Camera make_small_camera() { return sim::pinhole_camera(200, 120, 80); }

CameraFrame make_small_frame(const Config& config, double x_m = 0) {
  return {sim::make_uniform_lidar(12, 2, -20, 360), config.cameras, x_m};
}

/// Returns a configuration whose model distinguishes `class_count` classes in the frame from `make_small_frame`.
Config make_terrain_config(const std::vector<Camera>& cameras, int class_count = 4, Set set = Set::kRich) {
  Config config;
  config.cameras = cameras;
  config.terrain.model = make_placeholder_model(class_count, set);
  Pipeline sampler_pipeline(make_backend_config(Backend::kCpu, config));
  sampler_pipeline.process(make_small_frame(config).view());
  const auto model = make_random_model(sampler_pipeline.terrain_samples(), class_count, set);
  if (set == Set::kRich) {
    model->lidar.ood_threshold = model->image.ood_threshold = 1;
    model->confidence = {0.7F, 0.3F};
  }
  config.terrain.model = model;
  return config;
}

/// Guards against a comparison of trivial results.
void expect_varied_terrain(const Result& result) {
  const TerrainGrid& grid = result.terrain_grid;
  EXPECT_GE(std::set<int>(grid.terrain.begin(), grid.terrain.end()).size(), 3U);
  EXPECT_GE(std::set<int>(grid.confidence.begin(), grid.confidence.end()).size(), 10U);
}

TEST_F(SameBytes, TerrainWithoutCameras) {
  const Config config = make_terrain_config({}, 3);
  BackendPair backends(config);
  expect_varied_terrain(backends.process_and_compare(make_small_frame(config).view()));
}

TEST_F(SameBytes, TerrainWithEachSmoothing) {
  Config config = make_terrain_config({make_small_camera()});
  for (const Smoothing smoothing : {Smoothing::kCrf, Smoothing::kMrf, Smoothing::kNone}) {
    config.terrain.field.smoothing = smoothing;
    BackendPair backends(config);
    const Result& result = backends.process_and_compare(make_small_frame(config).view());
    EXPECT_EQ(result.cameras[0], CameraStatus::kOk);
    expect_varied_terrain(result);
  }
}

TEST_F(SameBytes, TerrainWithPlaneBaseBasicFeaturesAndGibbsSampler) {
  Config config = make_terrain_config({make_small_camera()}, 4, Set::kPaper);
  config.terrain.grid.base = GridBase::kPlane;
  config.terrain.sampler = {0, 12, 0.6F, 0.05F, 4, 7};
  BackendPair backends(config);
  expect_varied_terrain(backends.process_and_compare(make_small_frame(config).view()));
}

TEST_F(SameBytes, TerrainWithSeveralCamerasAndDegradedImages) {
  Config config = make_terrain_config({make_small_camera(), sim::pinhole_camera(131, 97, 90, {{0, 0.1, 0}, 0, 20, 50}),
                                       sim::pinhole_camera(160, 100, 100, {{-0.1, 0, 0}, 5, 15, 180})});
  const CameraFrame first = make_small_frame(config);
  CameraFrame second = make_small_frame(config, 4);
  config.cameras[1].distortion = {-0.1F, 0.01F, 0.001F, 0.002F};
  config.cameras[2].lens = Lens::kFisheye;
  BackendPair backends(config);
  const Result& result = backends.process_and_compare(first.view());
  for (int camera = 0; camera < 3; ++camera) EXPECT_EQ(result.cameras[camera], CameraStatus::kOk);
  expect_varied_terrain(result);

  std::ranges::fill(second.photos[1].rgb, std::uint8_t{0});
  Frame degraded_frame = second.view();
  degraded_frame.images[0] = {};
  const auto statuses = backends.process_and_compare(degraded_frame).cameras;
  EXPECT_EQ(statuses[0], CameraStatus::kMissing);
  EXPECT_EQ(statuses[1], CameraStatus::kBlind);
  degraded_frame.cloud.size = 0;
  EXPECT_EQ(backends.process_and_compare(degraded_frame).status, Status::kEmpty);
}

TEST_F(SameBytes, TerrainWithMaxClassCountAndALidarClassSubset) {
  Config config = make_terrain_config({make_small_camera()}, kMaxTerrainClasses);
  const CameraFrame frame = make_small_frame(config);
  Pipeline sampler_pipeline(make_backend_config(Backend::kCpu, config));
  sampler_pipeline.process(frame.view());
  const auto model = std::make_shared<TerrainModel>(*config.terrain.model);
  model->lidar = make_random_classifier(sampler_pipeline.terrain_samples().lidar, {0, 9, 31});
  config.terrain.model = model;
  BackendPair backends(config);
  expect_varied_terrain(backends.process_and_compare(frame.view()));
}

TEST_F(SameBytes, TerrainOfImageOnlyFramesInEachPixelFormat) {
  const sim::Photo photo = make_textured_photo(16 * 43 + 5, 16 * 4 + 9);
  Config config;
  config.terrain.model = make_placeholder_model(4, Set::kRich);
  Pipeline sampler_pipeline(make_backend_config(Backend::kCpu, config));
  sampler_pipeline.classify_image(photo.view());
  config.terrain.model = make_random_model(sampler_pipeline.terrain_samples(), 4, Set::kRich);
  config.terrain.field.lambda = 4.0F;  // With this value, several classes remain after smoothing.
  BackendPair backends(config);
  const auto classify_and_compare = [&](const ImageView& gpu_image, const ImageView& cpu_image,
                                        Memory result_memory) -> const Result& {
    const Result& actual = backends.gpu.classify_image(gpu_image, {nullptr, result_memory});
    const Result& expected = backends.cpu.classify_image(cpu_image);
    expect_same_samples(backends.gpu.terrain_samples(), backends.cpu.terrain_samples());
    expect_same_results(actual, expected);
    return expected;
  };
  expect_varied_terrain(classify_and_compare(photo.view(), photo.view(), Memory::kHost));

  const gpu::Stream stream = gpu::make_stream();
  for (const PixelFormat format : {PixelFormat::kGrey, PixelFormat::kBgr, PixelFormat::kRgba, PixelFormat::kBgra}) {
    const ImageView crop{photo.rgb.data() + 1, 101, 50, photo.view().stride_bytes, format};
    const DeviceCopy copy(crop, stream.get());
    ASSERT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);
    classify_and_compare(copy.view(), crop, Memory::kDevice);
  }
}

TEST_F(SameBytes, TerrainFromImagesOnTheDevice) {
  const Config config = make_terrain_config({make_small_camera(), sim::pinhole_camera(131, 97, 90, {{}, 0, 20, 180})});
  const CameraFrame frame = make_small_frame(config);
  BackendPair backends(config);
  const gpu::Stream stream = gpu::make_stream();
  const DeviceCopy image(frame.photos[0].view(), stream.get());
  Frame mixed_frame = frame.view();
  mixed_frame.images[0] = image.view();
  backends.gpu.submit(mixed_frame, {stream.get(), Memory::kDevice});
  const Result& expected = backends.cpu.process(frame.view());
  expect_same_results(backends.gpu.wait(), expected);
  expect_varied_terrain(expected);
}

TEST_F(SameBytes, TerrainWithClassProbabilitiesOnTheHostAndOnTheDevice) {
  constexpr int kWidth = 13;
  constexpr int kHeight = 7;
  Config config = make_terrain_config({make_small_camera(), sim::pinhole_camera(131, 97, 90, {{}, 0, 20, 180})});
  config.terrain.field.network_weight = 0.7F;
  std::vector<float> values(std::size_t{4} * kWidth * kHeight);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i * i % 23) / 92;
  const CameraFrame camera_frame = make_small_frame(config);
  BackendPair backends(config);
  Frame frame = camera_frame.view();
  backends.process_and_compare(frame);  // The next frame's upload is larger.
  frame.class_probabilities[1] = ClassProbabilityView::planar(values.data(), kWidth, kHeight, 4);
  expect_varied_terrain(backends.process_and_compare(frame));

  const gpu::Stream stream = gpu::make_stream();
  const DeviceCopy copy(frame.class_probabilities[1], stream.get());
  const Result& expected = backends.cpu.process(frame);
  frame.class_probabilities[1] = copy.view();
  backends.gpu.submit(frame, {stream.get(), Memory::kHost});
  expect_same_results(backends.gpu.wait(), expected);
}

using TerrainFrames = BackendTest;

TEST_F(TerrainFrames, SteadyStateFrameIsOneSmallGraphAndAllocatesNothing) {
  Config config = make_terrain_config({make_small_camera(), make_small_camera()});
  const CameraFrame first = make_small_frame(config);
  const CameraFrame second = make_small_frame(config, 2);
  for (const GridBase base : {GridBase::kGroundSurface, GridBase::kPlane}) {
    config.terrain.grid.base = base;
    Pipeline pipeline(make_backend_config(Backend::kCuda, config));
    pipeline.reserve(first.view());
    expect_graph_within_limits(get_call_spy().last_graph);
    get_call_spy() = {};
    pipeline.process(second.view());
    const CallSpy frame_calls = get_call_spy();
    EXPECT_EQ(frame_calls.graph_launch_count, 1);
    EXPECT_EQ(frame_calls.download_count, 1);
    EXPECT_EQ(
        frame_calls.graph_instantiation_count + frame_calls.cuda_allocation_count + frame_calls.heap_allocation_count,
        0);
  }
}

TEST_F(TerrainFrames, KittiSizeFrameMatchesTheCpuAndFitsTheMemoryBudget) {
  Config config = make_terrain_config({sim::pinhole_camera(1242, 375, 82)});
  const CameraFrame frame(sim::hdl64(), config.cameras);
  BackendPair backends(config);
  for (int repeat = 0; repeat < kRepeatCount; ++repeat)
    expect_varied_terrain(backends.process_and_compare(frame.view()));
  EXPECT_LT(backends.gpu.memory_bytes(), 128'000'000U);
}

}  // namespace
}  // namespace tussock::test
