// Injects a failure into each CUDA call, one at a time.
#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "cuda/backend_test.h"
#include "emulator/machine.h"
#include "sim/scenes.h"
#include "support/camera_frames.h"
#include "support/poses.h"
#include "tussock/details.h"
#include "tussock/terrain_samples.h"

namespace tussock::test {
namespace {

class Failures : public BackendTest {
 protected:
  using Action = std::function<const Result&(Pipeline&)>;

  void TearDown() override {
    emulator::get_machine() = {};
    EXPECT_EQ(emulator::get_live_resource_count(), initial_resource_count_);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  }

  static Config make_tiny_config(Backend backend) {
    Config config = make_backend_config(backend);
    config.time_gpu_stages = true;
    config.more_lidars.resize(1);
    config.obstacles.max_range_m = 4;
    config.terrain.grid.reach_m = 2;
    config.map.size_m = 6;
    return config;
  }

  /// The action processes a scan from `x_m` along the track. It has a pose, so the map accumulates every frame.
  static Action make_frame_action(double x_m, int lidar_index = 0, int beam_count = 4, std::size_t copy_count = 1) {
    static const sim::Scene scene = sim::demo_scene();
    const sim::Pose pose = sim::pose_above(scene.ground, scene.ground.get_track_center(x_m), 1);
    const sim::Scan base_scan = sim::scan(scene, sim::make_uniform_lidar(beam_count, -15, -30, 80), pose);
    sim::Scan scan;
    while (copy_count-- > 0) scan.points.insert(scan.points.end(), base_scan.points.begin(), base_scan.points.end());
    return [=](Pipeline& pipeline) -> const Result& {
      return pipeline.process({scan.view(), {}, to_world_pose(pose), x_m, {}, lidar_index});
    };
  }

  /// Returns the message that `work` throws when its CUDA call number `call` fails, or nothing if it makes fewer calls.
  static std::optional<std::string> run_with_failure(int call, const std::function<void()>& work) {
    emulator::get_machine().failure_countdown = call;
    std::optional<std::string> message;
    try {
      work();
    } catch (const Error& error) {
      message = error.what();
    }
    EXPECT_EQ(message.has_value(), emulator::get_machine().failure_countdown == 0) << "call " << call;
    emulator::get_machine().failure_countdown = 0;
    return message;
  }

  /// `cpu` processes no failed frame, so equal results show that a failed frame changes no state, including the map.
  static void expect_same_as_cpu(const Action& action, Pipeline& gpu, Pipeline& cpu) {
    const Result& expected = action(cpu);
    EXPECT_EQ(expected.status, Status::kOk);
    expect_same_results(action(gpu), expected);
  }

  /// Fails each call of `action`, which allocates, and then lets it succeed. Returns the approximate call count.
  /// The later calls create the workspace and are similar for any scan, so a `step` above 1 samples them.
  static int fail_each_call(const Action& action, Pipeline& gpu, Pipeline& cpu, int step = 1) {
    constexpr int kCallsBeforeWorkspace = 32;
    const Result* actual = nullptr;
    int call = 1;
    for (; run_with_failure(call, [&] { actual = &action(gpu); }); call += call < kCallsBeforeWorkspace ? 1 : step) {
      expect_error([&] { gpu.wait(); }, "submit()");
    }
    const Result& expected = action(cpu);
    EXPECT_EQ(expected.status, Status::kOk);
    expect_same_results(*actual, expected);
    return call - 1;
  }

 private:
  int initial_resource_count_ = emulator::get_live_resource_count();
};

TEST_F(Failures, FailedConstructionLeaksNothing) {
  const int resource_count = emulator::get_live_resource_count();
  Config config = make_tiny_config(Backend::kCuda);
  config.more_lidars.resize(2);
  int call = 1;
  for (; run_with_failure(call, [&] { const Pipeline pipeline(config); }); ++call) {
    EXPECT_EQ(emulator::get_live_resource_count(), resource_count) << "call " << call;
  }
  EXPECT_GT(call, 50);
}

TEST_F(Failures, FramesThatAllocateRecover) {
  Pipeline gpu(make_tiny_config(Backend::kCuda));
  Pipeline cpu(make_tiny_config(Backend::kCpu));
  const sim::Photo photo = make_textured_photo(48, 32);
  const Action image = [&](Pipeline& pipeline) -> const Result& { return pipeline.classify_image(photo.view()); };
  EXPECT_GT(fail_each_call(make_frame_action(0), gpu, cpu), 300) << "the first frame";
  EXPECT_GT(fail_each_call(make_frame_action(0.5, 0, 4, 2), gpu, cpu, 11), 300) << "a larger frame";
  EXPECT_GT(fail_each_call(make_frame_action(1, 0, 6), gpu, cpu, 11), 300) << "another beam layout";
  EXPECT_GT(fail_each_call(make_frame_action(1.5, 1), gpu, cpu, 11), 300) << "lidar_index 1";
  EXPECT_GT(fail_each_call(image, gpu, cpu), 50) << "an image";
}

TEST_F(Failures, CaptureOfAGraphWithBranchesRecovers) {
  Config config = make_tiny_config(Backend::kCuda);
  config.time_gpu_stages = false;
  Pipeline gpu(config);
  Pipeline cpu(make_tiny_config(Backend::kCpu));
  EXPECT_GT(fail_each_call(make_frame_action(0), gpu, cpu), 300);
  expect_graph_within_limits(get_call_spy().last_graph);
}

TEST_F(Failures, SteadyStateFramesRecover) {
  Pipeline gpu(make_tiny_config(Backend::kCuda));
  Pipeline cpu(make_tiny_config(Backend::kCpu));
  expect_same_as_cpu(make_frame_action(0), gpu, cpu);
  std::set<std::string> messages;
  for (int call = 1; !messages.contains("CUDA could not time a stage: emulated error (cudaError)"); ++call) {
    const std::optional<std::string> message =
        run_with_failure(call, [&] { make_frame_action(0.5 * call - 0.2)(gpu); });
    ASSERT_TRUE(message);
    messages.insert(*message);
    expect_error([&] { gpu.wait(); }, "submit()");
    // The details of the last successful frame remain only if the failure preceded the launch.
    if (const Details details = gpu.details(); !details.pixels.empty()) expect_same_details(details, cpu.details());
    expect_same_as_cpu(make_frame_action(0.5 * call), gpu, cpu);
  }
  EXPECT_GE(messages.size(), 9U);
}

TEST_F(Failures, ReadingDetailsAndSamplesRecovers) {
  Pipeline gpu(make_tiny_config(Backend::kCuda));
  Pipeline cpu(make_tiny_config(Backend::kCpu));
  expect_same_as_cpu(make_frame_action(0), gpu, cpu);
  int call = 1;
  while (run_with_failure(call, [&] {
    expect_same_details(gpu.details(), cpu.details());
    expect_same_samples(gpu.terrain_samples(), cpu.terrain_samples());
  })) {
    ++call;
  }
  EXPECT_GT(call, 30);
  expect_same_as_cpu(make_frame_action(0.5), gpu, cpu);
}

}  // namespace
}  // namespace tussock::test
