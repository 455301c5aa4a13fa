// The shape stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/obstacles/shape/accumulate_moments-inl.h"
#include "kernels/obstacles/shape/describe_cells-inl.h"
#include "kernels/obstacles/shape/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void extract_shape_features(Executor& executor, const ShapeArgs& args) {
  executor.begin_stage(Stage::kCues);
  launch<shape::AccumulateMomentsKernel>(executor, args);
  launch<shape::DescribeCellsKernel>(executor, args);
}

void clear_voxel_moments(Executor& executor, const ShapeArgs& args) {
  executor.begin_stage(Stage::kLabels);
  launch<shape::ClearMomentsKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(extract_shape_features, ShapeArgs)
TUSSOCK_EXPORT_ENTRY(clear_voxel_moments, ShapeArgs)
