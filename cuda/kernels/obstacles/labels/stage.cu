// The label stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/obstacles/labels/label_points-inl.h"
#include "kernels/obstacles/labels/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void label_points(Executor& executor, const LabelArgs& args) {
  executor.begin_stage(Stage::kLabels);
  launch<labels::LabelPointsKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(label_points, LabelArgs)
