// The connectivity stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/obstacles/connectivity/connect_pixels-inl.h"
#include "kernels/obstacles/connectivity/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void connect_pixels(Executor& executor, const ConnectivityArgs& args) {
  executor.begin_stage(Stage::kConnectivity);
  launch<connectivity::ConnectPixelsKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(connect_pixels, ConnectivityArgs)
