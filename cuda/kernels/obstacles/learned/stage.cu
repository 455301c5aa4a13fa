// The learned classifier stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/obstacles/learned/classify_cells-inl.h"
#include "kernels/obstacles/learned/label_pixels-inl.h"
#include "kernels/obstacles/learned/refine_pixels-inl.h"
#include "kernels/obstacles/learned/smooth_cells-inl.h"
#include "kernels/obstacles/learned/stage.h"
#include "kernels/obstacles/learned/summarize_cells-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void classify_cells(Executor& executor, const LearnedArgs& args) {
  executor.begin_stage(Stage::kDetectors);
  launch<learned::SummarizeCellsKernel>(executor, args);
  executor.begin_stage(Stage::kTrees);
  launch<learned::ClassifyCellsKernel>(executor, args);
}

void classify_pixels(Executor& executor, const LearnedArgs& args) {
  executor.begin_stage(Stage::kTrees);
  launch<learned::SmoothCellsKernel>(executor, args);
  launch<learned::LabelPixelsKernel>(executor, args);
  launch<learned::RefinePixelsKernel>(executor, args);
}

void clear_region_sums(Executor& executor, const LearnedArgs& args) {
  executor.begin_stage(Stage::kLabels);
  if (args.params.uses_regions) launch<learned::ClearRegionSumsKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(classify_cells, LearnedArgs)
TUSSOCK_EXPORT_ENTRY(classify_pixels, LearnedArgs)
TUSSOCK_EXPORT_ENTRY(clear_region_sums, LearnedArgs)
