// The map stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/map/align_ground-inl.h"
#include "kernels/map/clear-inl.h"
#include "kernels/map/detect_depressions-inl.h"
#include "kernels/map/mark_ground-inl.h"
#include "kernels/map/mark_non_ground-inl.h"
#include "kernels/map/review_foliage-inl.h"
#include "kernels/map/stage.h"
#include "kernels/map/update_cells-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void prepare_map(Executor& executor, const MapArgs& args) {
  executor.begin_stage(Stage::kMap);
  launch<map::ClearMapKernel, map::DetectDepressionsKernel>(executor, args);
}

void update_map(Executor& executor, const MapArgs& args) {
  executor.begin_stage(Stage::kMap);
  launch<map::MarkGroundKernel, map::MarkNonGroundPixelsKernel, map::MarkOccludedPointsKernel>(executor, args);
  launch<map::AlignGroundKernel>(executor, args);
  launch<map::UpdateCellsKernel>(executor, args);
  if (args.buffers.opacity_marks != nullptr) launch<map::ReviewFoliageKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(prepare_map, MapArgs)
TUSSOCK_EXPORT_ENTRY(update_map, MapArgs)
