// Frames on the caller's streams and in the caller's device memory.
#include <cstddef>
#include <cstring>

#include "cuda/backend_test.h"
#include "cuda/call_spy.h"
#include "kernels/frame_workspace.h"
#include "runtime/block_layout.h"
#include "sim/scenes.h"

namespace tussock::test {
namespace {

class Streams : public BackendTest {
 protected:
  const Result& process_on_cpu() { return cpu_.process({scan_.view()}); }

  /// Queues the cloud's upload, the frame and the labels' download on `stream`, without synchronizing between them.
  void expect_stream_order(cudaStream_t stream) {
    Pipeline pipeline(make_backend_config(Backend::kCuda));
    pipeline.reserve({make_small_scan({}, 6).view()});
    cpu_.reserve({make_small_scan({}, 6).view()});
    const std::size_t point_count = scan_.points.size();
    const gpu::PinnedBytes labels = gpu::make_pinned_bytes(point_count);
    const DeviceCloud cloud(scan_.view(), stream);

    const ResultArrays& queued = pipeline.submit({cloud.view()}, {stream, Memory::kDevice});
    ASSERT_EQ(cudaMemcpyAsync(labels.get(), queued.label.data(), point_count, cudaMemcpyDeviceToHost, stream),
              cudaSuccess);
    ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);

    const Result& expected = process_on_cpu();
    EXPECT_EQ(std::memcmp(labels.get(), expected.label.data(), point_count), 0);
    const Result& result = pipeline.wait();
    EXPECT_EQ(result.memory, Memory::kDevice);
    expect_same_results(result, expected);
  }

  sim::Scan scan_ = make_small_scan();
  Pipeline cpu_{make_backend_config(Backend::kCpu)};
};

TEST_F(Streams, KeepOrderOnTheCallersStream) { expect_stream_order(gpu::make_stream().get()); }
TEST_F(Streams, KeepOrderOnTheLegacyStream) { expect_stream_order(cudaStreamLegacy); }
TEST_F(Streams, KeepOrderOnThePerThreadStream) { expect_stream_order(cudaStreamPerThread); }

TEST_F(Streams, FirstCloudMayHaveAPendingUpload) {
  Pipeline pipeline(make_backend_config(Backend::kCuda));
  const gpu::Stream stream = gpu::make_stream();
  const DeviceCloud cloud(scan_.view(), stream.get());
  pipeline.submit({cloud.view()}, {stream.get()});
  expect_same_results(pipeline.wait(), process_on_cpu());

  // The first cloud in host memory makes the staging buffer grow.
  expect_same_results(pipeline.process({scan_.view()}), process_on_cpu());
}

TEST_F(Streams, DeviceCloudsAndResultsStayOnTheDevice) {
  Pipeline pipeline(make_backend_config(Backend::kCuda));
  const gpu::Stream stream = gpu::make_stream();
  const DeviceCloud cloud(scan_.view(), stream.get());
  pipeline.reserve({scan_.view()});
  get_call_spy() = {};
  pipeline.submit({cloud.view()}, {stream.get(), Memory::kDevice});
  pipeline.wait();
  EXPECT_EQ(get_call_spy().uploaded_bytes, BlockLayout::align_up(sizeof(FrameInput)));
  // The tracker runs on the host, so the counters include its list of cells.
  EXPECT_LE(get_call_spy().downloaded_bytes, 1024 + sizeof(MapCounters::appeared_cells));
}

/// Has 13,200 points, so its sample is every third point.
sim::Scan make_subsampled_scan() {
  const sim::Scene scene = sim::demo_scene();
  return sim::scan(scene, sim::make_uniform_lidar(11, -4, -24, 1200), sim::pose_above(scene.ground));
}

/// Expects a repeated frame of `scan` in device memory to equal the CPU's, without an allocation or a full download.
void expect_only_sample_downloaded(const sim::Scan& scan, const Config& config, Status expected_status) {
  BackendPair backends(config);
  const gpu::Stream stream = gpu::make_stream();
  const DeviceCloud cloud(scan.view(), stream.get());
  // The layout search backs off from its second failure on.
  const int warm_up_count = expected_status == Status::kWrongHeight ? 1 : 2;
  const auto process_on_device = [&]() -> const Result& {
    backends.gpu.submit({cloud.view()}, {stream.get(), Memory::kDevice});
    return backends.gpu.wait();
  };
  for (int frame = 0; frame < warm_up_count; ++frame) process_on_device();
  get_call_spy() = {};
  const Result& result = process_on_device();
  const CallSpy calls = get_call_spy();
  EXPECT_EQ(calls.heap_allocation_count, 0);
  EXPECT_EQ(calls.cuda_allocation_count, 0);
  EXPECT_LT(calls.downloaded_bytes, bytes_of(cloud.view()) / 2);
  const Result& expected = backends.cpu.process({scan.view()});
  EXPECT_EQ(result.status, expected_status);
  EXPECT_EQ(result.lidar_height_m, expected.lidar_height_m);
  expect_same_results(result, expected);
}

TEST_F(Streams, FailingMountingCheckDownloadsOnlyASampleAndDoesNotAllocate) {
  Config config;
  config.lidar.height_m = 2.5F;
  expect_only_sample_downloaded(make_subsampled_scan(), config, Status::kWrongHeight);
}

TEST_F(Streams, ReusedLayoutFailureDownloadsOnlyASampleAndDoesNotAllocate) {
  sim::Scan scan = make_subsampled_scan();
  for (sim::Point& point : scan.points) {
    for (float* coordinate : {&point.x, &point.y, &point.z}) *coordinate *= 1000;
  }
  expect_only_sample_downloaded(scan, {}, Status::kWrongUnits);
}

TEST_F(Streams, PinnedMemoryIsAcceptedAsHostOrDeviceMemory) {
  CloudView cloud = scan_.view();
  const gpu::PinnedBytes pinned = gpu::make_pinned_bytes(bytes_of(cloud));
  cloud.data = std::memcpy(pinned.get(), cloud.data, bytes_of(cloud));
  Pipeline pipeline(make_backend_config(Backend::kCuda));
  for (const Memory memory : {Memory::kDevice, Memory::kHost}) {
    cloud.memory = memory;
    expect_same_results(pipeline.process({cloud}), process_on_cpu());
  }
}

TEST_F(Streams, WrongMemoryDeclarationIsAnError) {
  Pipeline pipeline(make_backend_config(Backend::kCuda));
  const gpu::Stream stream = gpu::make_stream();
  const DeviceCloud device_cloud(scan_.view(), stream.get());
  CloudView mislabelled_cloud = scan_.view();
  mislabelled_cloud.memory = Memory::kDevice;
  expect_error([&] { pipeline.process({mislabelled_cloud}); }, "is in host memory");
  mislabelled_cloud = device_cloud.view();
  mislabelled_cloud.memory = Memory::kHost;
  expect_error([&] { pipeline.process({mislabelled_cloud}); }, "is in device memory");
  expect_same_results(pipeline.process({scan_.view()}), process_on_cpu());
}

TEST_F(Streams, CapturingStreamIsAnErrorAndTheCaptureStaysValid) {
  Pipeline pipeline(make_backend_config(Backend::kCuda));
  const gpu::Stream stream = gpu::make_stream();
  ASSERT_EQ(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal), cudaSuccess);
  expect_error([&] { pipeline.submit({scan_.view()}, {stream.get()}); }, "being captured");
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(stream.get(), &graph), cudaSuccess);
  cudaGraphDestroy(graph);
}

}  // namespace
}  // namespace tussock::test
