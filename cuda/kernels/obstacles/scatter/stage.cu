// The scatter stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/obstacles/scatter/measure_scatter-inl.h"
#include "kernels/obstacles/scatter/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void measure_scatter(Executor& executor, const ScatterArgs& args) {
  executor.begin_stage(Stage::kDetectors);
  launch<point_scatter::MeasureScatterKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(measure_scatter, ScatterArgs)
