// The Hough stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/obstacles/hough/detector_bank-inl.h"
#include "kernels/obstacles/hough/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void run_hough_detectors(Executor& executor, const HoughArgs& args) {
  executor.begin_stage(Stage::kDetectors);
  launch<hough::RunDetectorsKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(run_hough_detectors, HoughArgs)
