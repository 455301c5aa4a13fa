#include "cuda/call_spy.h"

#include <cuda_runtime.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>
#include <vector>

namespace tussock::test {

CallSpy& get_call_spy() {
  thread_local CallSpy spy;
  return spy;
}

namespace {

/// Calls `function`, unless a failure is due, and increments `success_count`, which may be null, if it succeeds.
template <class Function, class... Arguments>
cudaError_t forward_call(int* success_count, Function function, Arguments... arguments) {
  CallSpy& spy = get_call_spy();
  const bool should_fail = spy.failure_countdown == 1;
  if (spy.failure_countdown > 0) --spy.failure_countdown;
  if (should_fail) return cudaErrorMemoryAllocation;
  const int heap_allocation_count = spy.heap_allocation_count;
  const cudaError_t status = function(arguments...);
  spy.heap_allocation_count = heap_allocation_count;
  if (status == cudaSuccess && success_count != nullptr) ++*success_count;
  return status;
}

cudaError_t get_graph_edges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, std::size_t* edge_count) {
#if CUDART_VERSION >= 13000
  return cudaGraphGetEdges(graph, from, to, nullptr, edge_count);
#else
  return cudaGraphGetEdges(graph, from, to, edge_count);
#endif
}

/// Returns zeros if a query fails.
GraphShape measure_graph(cudaGraph_t graph) {
  std::size_t node_count = 0;
  std::size_t edge_count = 0;
  if (cudaGraphGetNodes(graph, nullptr, &node_count) != cudaSuccess) return {};
  if (get_graph_edges(graph, nullptr, nullptr, &edge_count) != cudaSuccess) return {};
  std::vector<cudaGraphNode_t> from(edge_count);
  std::vector<cudaGraphNode_t> to(edge_count);
  if (get_graph_edges(graph, from.data(), to.data(), &edge_count) != cudaSuccess) return {};

  // CUDA returns the edges in no particular order, so they are relaxed until no depth changes.
  std::map<cudaGraphNode_t, std::size_t> depths;
  std::size_t max_depth = 0;
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const auto [source, target] : std::views::zip(from, to)) {
      const std::size_t depth = depths[source] + 1;
      if (depth <= depths[target]) continue;
      depths[target] = depth;
      max_depth = std::max(max_depth, depth);
      has_changed = true;
    }
  }
  return {.node_count = node_count, .critical_path_length = max_depth + 1};
}

}  // namespace

// NOLINTBEGIN: the linker prescribes these names.
extern "C" {

void* __real__Znwm(std::size_t byte_count);
cudaError_t __real_cudaMalloc(void**, std::size_t);
cudaError_t __real_cudaMallocHost(void**, std::size_t);
decltype(cudaFree) __real_cudaFree;
decltype(cudaFreeHost) __real_cudaFreeHost;
decltype(cudaMemcpyAsync) __real_cudaMemcpyAsync;
decltype(cudaMemcpy2DAsync) __real_cudaMemcpy2DAsync;
decltype(cudaGraphInstantiateWithFlags) __real_cudaGraphInstantiateWithFlags;
decltype(cudaGraphLaunch) __real_cudaGraphLaunch;
decltype(cudaEventRecord) __real_cudaEventRecord;
decltype(cudaEventSynchronize) __real_cudaEventSynchronize;

void* __wrap__Znwm(std::size_t byte_count) {
  ++get_call_spy().heap_allocation_count;
  return __real__Znwm(byte_count);
}

cudaError_t __wrap_cudaMalloc(void** memory, std::size_t byte_count) {
  return forward_call(&get_call_spy().cuda_allocation_count, __real_cudaMalloc, memory, byte_count);
}

cudaError_t __wrap_cudaMallocHost(void** memory, std::size_t byte_count) {
  return forward_call(&get_call_spy().cuda_allocation_count, __real_cudaMallocHost, memory, byte_count);
}

cudaError_t __wrap_cudaFree(void* memory) {
  ++get_call_spy().cuda_free_count;
  return __real_cudaFree(memory);
}

cudaError_t __wrap_cudaFreeHost(void* memory) {
  ++get_call_spy().cuda_free_count;
  return __real_cudaFreeHost(memory);
}

cudaError_t __wrap_cudaMemcpyAsync(void* destination, const void* source, std::size_t byte_count, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  CallSpy& spy = get_call_spy();
  const bool is_upload = kind == cudaMemcpyHostToDevice;
  (is_upload ? spy.uploaded_bytes : spy.downloaded_bytes) += byte_count;
  return forward_call(is_upload ? &spy.upload_count : &spy.download_count, __real_cudaMemcpyAsync, destination, source,
                      byte_count, kind, stream);
}

cudaError_t __wrap_cudaMemcpy2DAsync(void* destination, std::size_t destination_pitch, const void* source,
                                     std::size_t source_pitch, std::size_t row_bytes, std::size_t row_count,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  CallSpy& spy = get_call_spy();
  spy.downloaded_bytes += row_bytes * row_count;
  return forward_call(&spy.download_count, __real_cudaMemcpy2DAsync, destination, destination_pitch, source,
                      source_pitch, row_bytes, row_count, kind, stream);
}

cudaError_t __wrap_cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                 unsigned long long flags) {
  return forward_call(&get_call_spy().graph_instantiation_count, [&] {
    get_call_spy().last_graph = measure_graph(graph);
    return __real_cudaGraphInstantiateWithFlags(executable, graph, flags);
  });
}

cudaError_t __wrap_cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return forward_call(&get_call_spy().graph_launch_count, __real_cudaGraphLaunch, executable, stream);
}

cudaError_t __wrap_cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return forward_call(nullptr, __real_cudaEventRecord, event, stream);
}

cudaError_t __wrap_cudaEventSynchronize(cudaEvent_t event) {
  // An injected failure is reported after the wait, as a kernel's failure is.
  const int heap_allocation_count = get_call_spy().heap_allocation_count;
  const cudaError_t status = __real_cudaEventSynchronize(event);
  get_call_spy().heap_allocation_count = heap_allocation_count;  // The runtime's allocations do not count.
  return forward_call(nullptr, [status] { return status; });
}
}
// NOLINTEND

}  // namespace tussock::test
