// Graph queries, instantiation and execution.
#include "emulator/graph.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "emulator/machine.h"

using namespace tussock::emulator;

struct CUgraphExec_st {
  std::shared_ptr<const CUgraph_st> graph;
  unsigned launch_count = 0;
};

namespace {

void run_graph(const CUgraph_st& graph, bool is_latest_first) {
  std::vector<std::size_t> pending(graph.nodes.size());  // In order of priority.
  std::iota(pending.begin(), pending.end(), std::size_t{0});
  if (is_latest_first) std::ranges::reverse(pending);
  std::vector<bool> is_complete(graph.nodes.size());
  while (!pending.empty()) {
    const auto next = std::ranges::find_if(pending, [&](std::size_t index) {
      return std::ranges::all_of(graph.nodes[index].dependencies,
                                 [&](std::size_t dependency) -> bool { return is_complete[dependency]; });
    });
    graph.nodes[*next].work();
    is_complete[*next] = true;
    pending.erase(next);
  }
}

}  // namespace

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* node_count) {
  if (nodes != nullptr) abort_with_fault("cudaGraphGetNodes is emulated only with nodes = nullptr");
  *node_count = graph->nodes.size();
  return cudaSuccess;
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, std::size_t* edge_count) {
  std::size_t index = 0;
  for (CUgraphNode_st& node : graph->nodes) {
    for (const std::size_t dependency : node.dependencies) {
      if (from != nullptr) {
        if (index == *edge_count) return cudaSuccess;
        from[index] = &graph->nodes[dependency];
        to[index] = &node;
      }
      ++index;
    }
  }
  *edge_count = index;
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  --get_live_resource_count();
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  ++get_live_resource_count();
  *executable = new CUgraphExec_st{.graph = std::make_shared<CUgraph_st>(*graph)};
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  --get_live_resource_count();
  delete executable;
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  const NodeOrder order = get_machine().node_order;
  const bool is_latest_first =
      order == NodeOrder::kAlternating ? executable->launch_count++ % 2 == 0 : order == NodeOrder::kLatestFirst;
  return enqueue_work(stream, [graph = executable->graph, is_latest_first] { run_graph(*graph, is_latest_first); });
}
