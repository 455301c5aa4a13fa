// The network stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/obstacles/network/layers-inl.h"
#include "kernels/obstacles/network/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void run_cell_network(Executor& executor, const NetworkArgs& args) {
  static_assert(kGraphLayerCount == 2);
  executor.begin_stage(Stage::kNetwork);
  launch<network::EncodeCellsKernel>(executor, args);
  launch<network::GraphLayerKernel<0>>(executor, args);
  launch<network::GraphLayerKernel<1>>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(run_cell_network, NetworkArgs)
