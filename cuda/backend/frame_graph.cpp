#include "backend/frame_graph.h"

#include "backend/cuda_executor.h"
#include "kernels/frame_schedule.h"
#include "runtime/profiler_range.h"

namespace tussock::gpu {
namespace {

/// Returns the work that `queue_work` puts on `stream`, as a graph. The stream stays usable if `queue_work` throws.
template <class QueueWork>
Graph capture_graph(cudaStream_t stream, const QueueWork& queue_work) {
  // In the global mode, an allocation on any other thread of the application would fail during the capture.
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "begin a graph capture");
  cudaGraph_t graph = nullptr;
  try {
    queue_work();
  } catch (...) {
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    cudaGetLastError();
    throw;
  }
  check_cuda(cudaStreamEndCapture(stream, &graph), "capture the frame's graph");
  return Graph(graph);
}

}  // namespace

FrameGraph::FrameGraph(const FrameWorkspace& workspace, int multiprocessor_count, bool times_stages,
                       cudaStream_t idle_stream) {
  const ProfilerRange range("tussock capture");
  CudaExecutor executor(multiprocessor_count, idle_stream, times_stages ? &timer_ : nullptr);
  const Graph graph = capture_graph(idle_stream, [&] {
    check_cuda(cudaMemsetAsync(workspace.counters, 0, sizeof(FrameCounters), idle_stream),
               "clear the frame's counters");
    run_frame(executor, workspace);
    if (times_stages) timer_.end_last_stage(idle_stream);
  });
  cudaGraphExec_t executable = nullptr;
  check_cuda(cudaGraphInstantiateWithFlags(&executable, graph.get(), 0), "instantiate the frame's graph");
  graph_.reset(executable);
}

}  // namespace tussock::gpu
