// The edge stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/obstacles/edges/extend_edges-inl.h"
#include "kernels/obstacles/edges/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void extend_edges(Executor& executor, const EdgeArgs& args) {
  executor.begin_stage(Stage::kEdges);
  launch<edges::TestEdgeSpansKernel>(executor, args);
  launch<edges::ExtendEdgesKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(extend_edges, EdgeArgs)
