// Drivers and device_count that only the emulator can provide.
#include <string>

#include "cuda/backend_test.h"
#include "cuda/call_spy.h"
#include "emulator/machine.h"
#include "kernels/frame_workspace.h"
#include "runtime/block_layout.h"
#include "support/camera_frames.h"
#include "support/poses.h"

namespace tussock::test {
namespace {

class Machines : public BackendTest {
 protected:
  void TearDown() override {
    emulator::get_machine() = {};
    cudaSetDevice(0);
  }

  static void expect_cuda_error_and_cpu_fallback(const std::string& substring) {
    expect_error([] { const Pipeline pipeline(make_backend_config(Backend::kCuda)); }, substring);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    const Pipeline fallback(make_backend_config(Backend::kAuto));
    EXPECT_EQ(fallback.backend(), Backend::kCpu);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, substring, fallback.backend_description());
  }
};

TEST_F(Machines, MissingDriverIsReported) {
  emulator::get_machine().driver_version = 0;
  expect_cuda_error_and_cpu_fallback("no NVIDIA driver");
}

TEST_F(Machines, OldDriverIsReported) {
  emulator::get_machine().driver_version = 11040;
  expect_cuda_error_and_cpu_fallback("supports CUDA 11.4, but this build needs CUDA 12.6");
}

TEST_F(Machines, MissingGpuIsReported) {
  emulator::get_machine().device_count = 0;
  expect_cuda_error_and_cpu_fallback("no usable GPU");
}

TEST_F(Machines, UnsupportedArchitectureIsReported) {
  emulator::get_machine().has_code_for_device = false;
  expect_cuda_error_and_cpu_fallback("Emulated GPU has architecture 87, but this build has code for emulator");
  expect_cuda_error_and_cpu_fallback("-DCMAKE_CUDA_ARCHITECTURES=87");
}

TEST_F(Machines, PipelineStaysOnItsDevice) {
  const sim::Scan scan = make_small_scan();
  ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
  BackendPair backends;
  ASSERT_EQ(cudaSetDevice(0), cudaSuccess);
  backends.process_and_compare(scan.view());
  EXPECT_EQ(emulator::get_current_device(), 0);

  const gpu::Stream stream = gpu::make_stream();
  const DeviceCloud other_device_cloud(scan.view(), stream.get());
  expect_error([&] { backends.gpu.process({other_device_cloud.view()}); },
               "on device 0, but the pipeline is on device 1");
}

TEST_F(Machines, IntegratedGpuCopiesOnlyTheHeaders) {
  emulator::get_machine().is_integrated = true;
  Config config;
  config.cameras = {sim::pinhole_camera(96, 64, 80)};
  config.map.size_m = 16;
  BackendPair backends(config);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "mapped memory", backends.gpu.backend_description());

  for (const Memory result_memory : {Memory::kHost, Memory::kDevice}) {
    const double x_m = result_memory == Memory::kHost ? 0 : 1;
    const CameraFrame input(sim::make_uniform_lidar(12, 2, -20, 360), config.cameras, x_m);
    Frame frame = input.view();
    frame.T_world_robot = to_world_pose({{x_m, 0, 1.5}});
    backends.gpu.reserve(frame);
    backends.cpu.reserve(frame);
    get_call_spy() = {};
    backends.gpu.submit(frame, {nullptr, result_memory});
    const Result& result = backends.gpu.wait();
    EXPECT_EQ(get_call_spy().uploaded_bytes, BlockLayout::align_up(sizeof(FrameInput)));
    EXPECT_LE(get_call_spy().downloaded_bytes, BlockLayout::align_up(sizeof(FrameCounters)));
    EXPECT_EQ(result.status, Status::kOk);
    EXPECT_EQ(result.cameras[0], CameraStatus::kOk);
    expect_same_results(result, backends.cpu.process(frame));
  }
}

TEST_F(Machines, IntegratedGpuReturnsZerosForDisabledStages) {
  emulator::get_machine().is_integrated = true;
  Config config;
  config.terrain.enabled = false;
  config.map.enabled = false;
  BackendPair(config).process_and_compare(make_small_scan().view());
}

}  // namespace
}  // namespace tussock::test
