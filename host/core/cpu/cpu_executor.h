#pragma once

#include <chrono>

#include "core/cpu/parallel_for_scheduler.h"
#include "tussock/stage.h"

namespace tussock {

/// Runs the kernels of one frame on the CPU, and measures the time of each stage. The last stage ends with the
/// executor.
class CpuExecutor {
 public:
  CpuExecutor(ParallelForScheduler& scheduler, StageTimes& stage_ms) : scheduler_(scheduler), stage_ms_(stage_ms) {
    stage_ms_.fill(0);
  }
  CpuExecutor(const CpuExecutor&) = delete;
  CpuExecutor& operator=(const CpuExecutor&) = delete;
  ~CpuExecutor() { begin_stage(current_stage_); }

  void begin_stage(Stage stage) {
    const auto now = std::chrono::steady_clock::now();
    stage_ms_[static_cast<int>(current_stage_)] += std::chrono::duration<float, std::milli>(now - stage_start_).count();
    current_stage_ = stage;
    stage_start_ = now;
  }

  /// Runs the branches in order, since each kernel already occupies every thread.
  template <class... Branches>
  void run_concurrently(const Branches&... branches) {
    (branches(), ...);
  }

  /// Calls `kLoop(args, begin, end)` on ranges that cover 0..count, and returns when all are done.
  template <auto kLoop, class Args>
  void parallel_for(int count, const Args& args) {
    scheduler_.parallel_for(count, &args, [](const void* context, int begin, int end) {
      kLoop(*static_cast<const Args*>(context), begin, end);
    });
  }

 private:
  ParallelForScheduler& scheduler_;
  StageTimes& stage_ms_;
  Stage current_stage_{};
  std::chrono::steady_clock::time_point stage_start_ = std::chrono::steady_clock::now();
};

}  // namespace tussock
