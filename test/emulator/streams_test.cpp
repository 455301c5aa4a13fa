// The emulator's rules for events and stream capture, and the graphs that `CudaExecutor` captures with them.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <string>

#include "backend/cuda_executor.h"
#include "emulator/machine.h"
#include "runtime/handles.h"

namespace tussock::gpu {
namespace {

using emulator::NodeOrder;

class EmulatedStreams : public testing::Test {
 protected:
  void TearDown() override {
    emulator::get_machine() = {};
    cudaGetLastError();
  }

  /// Queues work that appends `name` to `trace_`.
  void queue_marker(const Stream& stream, char name) {
    ASSERT_EQ(emulator::enqueue_work(stream.get(), [this, name] { trace_ += name; }), cudaSuccess);
  }

  /// Makes the later work of `waiting` depend on the earlier work of `source`.
  void add_dependency(const Stream& source, const Stream& waiting) const {
    ASSERT_EQ(cudaEventRecord(event_.get(), source.get()), cudaSuccess);
    ASSERT_EQ(cudaStreamWaitEvent(waiting.get(), event_.get(), 0), cudaSuccess);
  }

  static void begin_capture(const Stream& stream) {
    ASSERT_EQ(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal), cudaSuccess);
  }

  cudaError_t end_capture(const Stream& stream) {
    cudaGraph_t graph = nullptr;
    const cudaError_t status = cudaStreamEndCapture(stream.get(), &graph);
    graph_.reset(graph);
    return status;
  }

  static cudaStreamCaptureStatus get_capture_status(const Stream& stream) {
    cudaStreamCaptureStatus status{};
    check_cuda(cudaStreamIsCapturing(stream.get(), &status), "query a capture");
    return status;
  }

  /// Captures a -> {b -> c, d -> e} -> f.
  void capture_diamond() {
    begin_capture(origin_);
    queue_marker(origin_, 'a');
    add_dependency(origin_, side_);
    queue_marker(origin_, 'b');
    queue_marker(origin_, 'c');
    queue_marker(side_, 'd');
    queue_marker(side_, 'e');
    add_dependency(side_, origin_);
    queue_marker(origin_, 'f');
    ASSERT_EQ(end_capture(origin_), cudaSuccess);
  }

  /// Returns the trace of two launches of `graph_`.
  std::string launch_twice(NodeOrder order) {
    emulator::get_machine().node_order = order;
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiateWithFlags(&executable, graph_.get(), 0), "instantiate a graph");
    const GraphExec handle(executable);
    trace_.clear();
    for (int i = 0; i < 2; ++i) check_cuda(cudaGraphLaunch(executable, origin_.get()), "launch a graph");
    check_cuda(cudaStreamSynchronize(origin_.get()), "run a graph");
    return trace_;
  }

  Stream origin_ = make_stream();
  Stream side_ = make_stream();
  Event event_ = make_event(cudaEventDisableTiming);
  Graph graph_;
  std::string trace_;
};

TEST_F(EmulatedStreams, WaitRunsTheOtherStreamOnlyUpToTheRecordedEvent) {
  queue_marker(side_, 'a');
  add_dependency(side_, origin_);
  queue_marker(side_, 'c');
  ASSERT_EQ(cudaEventRecord(event_.get(), side_.get()), cudaSuccess);  // It does not affect the queued wait.
  queue_marker(origin_, 'b');
  EXPECT_EQ(trace_, "");
  ASSERT_EQ(cudaStreamSynchronize(origin_.get()), cudaSuccess);
  EXPECT_EQ(trace_, "ab");
  ASSERT_EQ(cudaStreamSynchronize(side_.get()), cudaSuccess);
  EXPECT_EQ(trace_, "abc");
}

TEST_F(EmulatedStreams, DestroyedStreamStillRunsItsWork) {
  queue_marker(side_, 'a');
  add_dependency(side_, origin_);
  side_.reset();
  ASSERT_EQ(cudaStreamSynchronize(origin_.get()), cudaSuccess);
  EXPECT_EQ(trace_, "a");
}

TEST_F(EmulatedStreams, CapturedEventsBecomeEdges) {
  capture_diamond();
  std::size_t node_count = 0;
  std::size_t edge_count = 0;
  ASSERT_EQ(cudaGraphGetNodes(graph_.get(), nullptr, &node_count), cudaSuccess);
  ASSERT_EQ(cudaGraphGetEdges(graph_.get(), nullptr, nullptr, &edge_count), cudaSuccess);
  EXPECT_EQ(node_count, 6U);
  EXPECT_EQ(edge_count, 6U);
  EXPECT_EQ(trace_, "");
  EXPECT_EQ(get_capture_status(side_), cudaStreamCaptureStatusNone);
}

TEST_F(EmulatedStreams, IndependentNodesRunInTheSelectedOrder) {
  capture_diamond();
  EXPECT_EQ(launch_twice(NodeOrder::kEarliestFirst), "abcdefabcdef");
  EXPECT_EQ(launch_twice(NodeOrder::kLatestFirst), "adebcfadebcf");
  EXPECT_EQ(launch_twice(NodeOrder::kAlternating), "adebcfabcdef");
}

TEST_F(EmulatedStreams, UnjoinedStreamFailsTheCapture) {
  begin_capture(origin_);
  add_dependency(origin_, side_);
  queue_marker(side_, 'a');
  add_dependency(side_, origin_);
  queue_marker(side_, 'b');
  EXPECT_EQ(end_capture(origin_), cudaErrorStreamCaptureUnjoined);
  EXPECT_EQ(graph_, nullptr);
  capture_diamond();  // Both streams are usable again.
}

TEST_F(EmulatedStreams, CaptureMustEndOnItsOriginStream) {
  begin_capture(origin_);
  add_dependency(origin_, side_);
  EXPECT_EQ(end_capture(side_), cudaErrorStreamCaptureUnmatched);
  EXPECT_EQ(end_capture(origin_), cudaErrorStreamCaptureInvalidated);
}

TEST_F(EmulatedStreams, ErrorInASideStreamInvalidatesTheCapture) {
  begin_capture(origin_);
  add_dependency(origin_, side_);
  emulator::get_machine().failure_countdown = 1;
  EXPECT_NE(cudaEventRecord(event_.get(), side_.get()), cudaSuccess);
  EXPECT_EQ(get_capture_status(origin_), cudaStreamCaptureStatusInvalidated);
  EXPECT_EQ(cudaEventRecord(event_.get(), origin_.get()), cudaErrorStreamCaptureInvalidated);
  EXPECT_EQ(end_capture(origin_), cudaErrorStreamCaptureInvalidated);
}

TEST_F(EmulatedStreams, CaptureCannotWaitForUncapturedWork) {
  ASSERT_EQ(cudaEventRecord(event_.get(), side_.get()), cudaSuccess);
  begin_capture(origin_);
  EXPECT_EQ(cudaStreamWaitEvent(origin_.get(), event_.get(), 0), cudaErrorStreamCaptureIsolation);
  EXPECT_EQ(end_capture(origin_), cudaErrorStreamCaptureInvalidated);
}

TEST_F(EmulatedStreams, TwoCapturesCannotMerge) {
  begin_capture(origin_);
  begin_capture(side_);
  ASSERT_EQ(cudaEventRecord(event_.get(), side_.get()), cudaSuccess);
  EXPECT_EQ(cudaStreamWaitEvent(origin_.get(), event_.get(), 0), cudaErrorStreamCaptureMerge);
  EXPECT_EQ(end_capture(origin_), cudaErrorStreamCaptureInvalidated);
  EXPECT_EQ(end_capture(side_), cudaErrorStreamCaptureInvalidated);
}

TEST_F(EmulatedStreams, CapturedEventIsUnusableAfterTheCapture) {
  capture_diamond();
  EXPECT_EQ(cudaEventSynchronize(event_.get()), cudaErrorCapturedEvent);
  EXPECT_EQ(cudaStreamWaitEvent(side_.get(), event_.get(), 0), cudaErrorInvalidValue);
}

__global__ void do_nothing() {}

TEST_F(EmulatedStreams, FailedCallInNestedBranchesLeaksNothing) {
  const int resource_count = emulator::get_live_resource_count();
  int call = 0;
  for (bool has_failed = true; has_failed;) {
    {
      CudaExecutor executor(1, origin_.get());
      const auto launch_kernel = [&] { executor.launch(do_nothing, 1, emulator::kWarpSize); };
      begin_capture(origin_);
      emulator::get_machine().failure_countdown = ++call;
      try {
        executor.run_concurrently(launch_kernel, [&] { executor.run_concurrently(launch_kernel, launch_kernel); });
        has_failed = false;
      } catch (const Error&) {
        ASSERT_EQ(emulator::get_machine().failure_countdown, 0) << "call " << call;
      }
      emulator::get_machine().failure_countdown = 0;
      EXPECT_TRUE(end_capture(origin_) == cudaSuccess || has_failed);
      graph_.reset();
    }
    EXPECT_EQ(emulator::get_live_resource_count(), resource_count) << "call " << call;
  }
  EXPECT_GT(call, 20);
}

}  // namespace
}  // namespace tussock::gpu
