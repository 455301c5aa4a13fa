#pragma once

#include <cuda_runtime.h>

#include "kernels/frame_workspace.h"
#include "runtime/handles.h"
#include "runtime/stage_timer.h"

namespace tussock::gpu {

/// All kernels of a frame, as one CUDA graph.
class FrameGraph {
 public:
  /// Captures the graph on `idle_stream`, and runs nothing. With `times_stages`, the graph has no branches.
  FrameGraph(const FrameWorkspace& workspace, int multiprocessor_count, bool times_stages, cudaStream_t idle_stream);

  void launch(cudaStream_t stream) const { check_cuda(cudaGraphLaunch(graph_.get(), stream), "launch the frame"); }
  /// Of the last launch, which must be complete. Zeros without `times_stages`.
  StageTimes get_stage_ms() const { return timer_.get_elapsed_ms(); }

 private:
  StageTimer timer_;
  GraphExec graph_;
};

}  // namespace tussock::gpu
