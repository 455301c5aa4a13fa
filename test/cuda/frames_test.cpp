// The CUDA calls that a frame makes, and the state after a failed call.
#include <cstddef>
#include <format>

#include "cuda/backend_test.h"
#include "cuda/call_spy.h"
#include "support/obstacle_models.h"
#include "support/poses.h"

namespace tussock::test {
namespace {

using Frames = BackendTest;

TEST_F(Frames, TwoLidarsOnATiltingRobotReuseTheirGraphs) {
  const sim::Scan scan = make_small_scan();
  Config config;
  config.map.size_m = 16;
  config.more_lidars.emplace_back().yaw_deg = 180;
  BackendPair backends(config);
  Frame frame{scan.view()};
  CallSpy& spy = get_call_spy();
  for (int i = 0; i < 4; ++i) {
    frame.lidar = i % 2;
    frame.T_world_robot = to_world_pose({{0.5 * i, 0, 1.5}, 2.0 * i, -1.0 * i, 5.0 * i});
    spy = {};
    EXPECT_EQ(backends.process_and_compare(frame).map_status, i == 0 ? MapStatus::kStarted : MapStatus::kUpdated);
    EXPECT_EQ(spy.graph_instantiation_count, i < 2 ? 1 : 0);
    EXPECT_EQ(spy.cuda_allocation_count > 0, i < 2);
  }
}

TEST_F(Frames, SteadyStateFrameIsOneUploadOneLaunchAndOneDownload) {
  const sim::Scan first_scan = make_small_scan();
  const sim::Scan second_scan = make_small_scan({}, 2);
  Pipeline pipeline(make_backend_config(Backend::kCuda));
  pipeline.reserve({first_scan.view()});
  CallSpy& spy = get_call_spy();
  EXPECT_GT(spy.heap_allocation_count, 0);
  EXPECT_GT(spy.cuda_allocation_count, 0);
  EXPECT_GE(spy.last_graph.node_count, static_cast<std::size_t>(kStageCount));
  expect_graph_within_limits(spy.last_graph);

  spy = {};
  const Result& result = pipeline.process({second_scan.view()});
  const CallSpy frame_calls = spy;
  EXPECT_EQ(result.status, Status::kOk);
  EXPECT_EQ(frame_calls.upload_count, 1);
  EXPECT_EQ(frame_calls.graph_launch_count, 1);
  EXPECT_EQ(frame_calls.download_count, 1);
  EXPECT_EQ(frame_calls.graph_instantiation_count, 0);
  EXPECT_EQ(frame_calls.cuda_allocation_count, 0);
  EXPECT_EQ(frame_calls.heap_allocation_count, 0);
  EXPECT_EQ(result.stage_ms, StageTimes{});
}

TEST_F(Frames, TimeGpuStagesTimesEveryStageInAGraphWithoutBranches) {
  Config config;
  config.time_gpu_stages = true;
  config.obstacles.model = make_all_features_model();
  BackendPair backends(config);
  const StageTimes stage_ms = backends.process_and_compare(make_small_scan().view()).stage_ms;
  for (int stage = 0; stage < kStageCount; ++stage) EXPECT_GT(stage_ms[stage], 0) << kStageNames[stage];
  const GraphShape graph = get_call_spy().last_graph;
  EXPECT_GT(graph.node_count, 0U);
  EXPECT_EQ(graph.critical_path_length, graph.node_count);
}

// The `check` script runs this test by name.
TEST_F(Frames, APipelineMayEndWithOneInFlight) {
  const sim::Scan scan = make_small_scan();
  Pipeline(make_backend_config(Backend::kCuda)).submit({scan.view()});
  EXPECT_EQ(get_call_spy().cuda_free_count, get_call_spy().cuda_allocation_count);
}

TEST_F(Frames, FailedCallInTheFirstFrameLeaksNoMemory) {
  const sim::Scan scan = make_small_scan();
  CloudView cloud = scan.view();
  cloud.size = 8;
  CallSpy& spy = get_call_spy();
  int failure_count = 0;
  for (bool has_failed = true; has_failed;) {
    SCOPED_TRACE(std::format("failure injected into call {}", failure_count + 1));
    spy = {};
    spy.failure_countdown = failure_count + 1;
    try {
      Pipeline(make_backend_config(Backend::kCuda)).process({cloud});
      has_failed = false;
      EXPECT_GT(spy.failure_countdown, 0) << "the injected failure was not reported";
    } catch (const Error&) {
      ++failure_count;
      ASSERT_EQ(spy.failure_countdown, 0) << "a call failed without an injected failure";
    }
    EXPECT_EQ(spy.cuda_free_count, spy.cuda_allocation_count);
  }
  EXPECT_GT(failure_count, spy.cuda_allocation_count);
}

TEST_F(Frames, FailedFrameHasNoResultAndTheNextIsCorrect) {
  constexpr int kCallsPerFrame = 5;  // Upload, launch, download, event record and event wait.
  const sim::Scan scan = make_small_scan();
  BackendPair backends;
  backends.process_and_compare(scan.view());
  for (int call = 1; call <= kCallsPerFrame; ++call) {
    get_call_spy().failure_countdown = call;
    expect_error([&] { backends.gpu.process({scan.view()}); }, "cudaErrorMemoryAllocation");
    expect_error([&] { backends.gpu.wait(); }, "submit()");
    backends.process_and_compare(scan.view());
  }
}

}  // namespace
}  // namespace tussock::test
