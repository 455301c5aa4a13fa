// The range noise stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/range_noise/estimate_noise-inl.h"
#include "kernels/range_noise/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void estimate_range_noise(Executor& executor, const RangeNoiseArgs& args) {
  executor.begin_stage(Stage::kRangeImage);
  launch<range_noise::MeasureRunsKernel>(executor, args);
  launch<range_noise::SelectQuantileKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(estimate_range_noise, RangeNoiseArgs)
