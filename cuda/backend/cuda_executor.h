#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "runtime/check.h"
#include "runtime/handles.h"
#include "runtime/profiler_range.h"
#include "runtime/stage_timer.h"
#include "tussock/stage.h"

namespace tussock {

/// Queues kernels on a stream. While that stream is captured, concurrent branches become branches of the graph.
/// The executor must outlive the capture, since it owns the streams and events of those branches.
class CudaExecutor {
 public:
  /// With a `timer`, branches run in order, so that the times of the stages do not overlap.
  CudaExecutor(int multiprocessor_count, cudaStream_t stream, gpu::StageTimer* timer = nullptr)
      : multiprocessor_count_(multiprocessor_count), stream_(stream), timer_(timer) {}

  void begin_stage(Stage stage) {
    stage_range_.emplace(kStageNames[static_cast<int>(stage)]);
    if (timer_ != nullptr) timer_->begin_stage(stage, stream_);
  }

  template <class First, class... Others>
  void run_concurrently(const First& first, const Others&... others) {
    if (sizeof...(Others) == 0 || timer_ != nullptr) {
      first();
      (others(), ...);
      return;
    }
    cudaStream_t parent = stream_;
    cudaEvent_t fork = record_event();
    first();
    [[maybe_unused]] const auto run_branch = [&](const auto& branch) {
      stream_ = streams_.emplace_back(gpu::make_stream()).get();
      wait_for_event(fork);
      branch();
      cudaEvent_t join = record_event();
      stream_ = parent;
      wait_for_event(join);
    };
    (run_branch(others), ...);
  }

  /// Launches a kernel whose blocks stride over their items, so that any grid size is correct.
  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), int max_block_count, int thread_count,
              const Arguments&... arguments) const {
    int resident_block_count = 0;
    gpu::check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident_block_count, kernel, thread_count, 0),
                    "query a kernel's occupancy");
    cudaLaunchConfig_t config{};
    config.gridDim =
        dim3(std::max(1, std::min(max_block_count, kWaveCount * resident_block_count * multiprocessor_count_)));
    config.blockDim = dim3(thread_count);
    config.stream = stream_;
    gpu::check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
  }

 private:
  /// A grid has up to this many times the blocks that fit at once. The hardware then balances uneven items, and few
  /// blocks start without work.
  static constexpr int kWaveCount = 4;

  cudaEvent_t record_event() {
    cudaEvent_t event = events_.emplace_back(gpu::make_event(cudaEventDisableTiming)).get();
    gpu::check_cuda(cudaEventRecord(event, stream_), "record a branch event");
    return event;
  }

  void wait_for_event(cudaEvent_t event) const {
    gpu::check_cuda(cudaStreamWaitEvent(stream_, event, 0), "wait for a branch event");
  }

  int multiprocessor_count_;
  cudaStream_t stream_;  ///< Of the current branch.
  gpu::StageTimer* timer_;
  std::optional<gpu::ProfilerRange> stage_range_;
  std::vector<gpu::Stream> streams_;
  std::vector<gpu::Event> events_;
};

}  // namespace tussock
