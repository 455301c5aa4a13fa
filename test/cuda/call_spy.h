// Counts CUDA calls and heap allocations, and injects failures. The linker's --wrap option routes the calls here.
#pragma once

#include <cstddef>

namespace tussock::test {

struct GraphShape {
  std::size_t node_count = 0;
  std::size_t critical_path_length = 0;  ///< The number of nodes on the longest dependency chain.
};

struct CallSpy {
  int heap_allocation_count = 0;  ///< Excludes allocations inside the intercepted CUDA calls.
  int cuda_allocation_count = 0;
  int cuda_free_count = 0;
  int upload_count = 0;
  int download_count = 0;
  int graph_instantiation_count = 0;
  int graph_launch_count = 0;
  std::size_t uploaded_bytes = 0;
  std::size_t downloaded_bytes = 0;
  GraphShape last_graph;

  /// If positive, each allocation, copy, graph call and event call decrements it, and the call that reaches 0 fails.
  int failure_countdown = 0;
};

/// Returns the calling thread's spy.
CallSpy& get_call_spy();

}  // namespace tussock::test
