// The emulator's representation of a CUDA graph.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <set>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): CUDA prescribes these names.
struct CUgraphNode_st {
  std::function<void()> work;
  std::set<std::size_t> dependencies;  ///< Indices of earlier nodes.
};

struct CUgraph_st {
  std::vector<CUgraphNode_st> nodes;  ///< In capture order.
};
// NOLINTEND(readability-identifier-naming)
