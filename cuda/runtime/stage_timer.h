#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <vector>

#include "runtime/handles.h"
#include "tussock/stage.h"

namespace tussock::gpu {

/// Times the stages of a graph, with events that it records while the graph is captured.
class StageTimer {
 public:
  void begin_stage(Stage stage, cudaStream_t stream) {
    if (!stages_.empty() && stages_.back() == stage) return;
    stages_.push_back(stage);
    record_event(stream);
  }

  void end_last_stage(cudaStream_t stream) { record_event(stream); }

  /// Returns the times of the graph's last launch, which must be complete. Zeros if no stage was recorded.
  StageTimes get_elapsed_ms() const {
    StageTimes stage_ms{};
    for (std::size_t i = 0; i + 1 < events_.size(); ++i) {
      float elapsed_ms = 0;
      check_cuda(cudaEventElapsedTime(&elapsed_ms, events_[i].get(), events_[i + 1].get()), "time a stage");
      stage_ms[static_cast<int>(stages_[i])] += elapsed_ms;
    }
    return stage_ms;
  }

 private:
  void record_event(cudaStream_t stream) {
    const Event& event = events_.emplace_back(make_event(cudaEventDefault));
    // Without the flag, a captured event only orders nodes and holds no time.
    check_cuda(cudaEventRecordWithFlags(event.get(), stream, cudaEventRecordExternal), "record a stage event");
  }

  std::vector<Stage> stages_;
  std::vector<Event> events_;  ///< One before each stage, and one after the last.
};

}  // namespace tussock::gpu
