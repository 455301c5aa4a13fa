// The terrain classifier stage's launch. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/terrain/classifier/classify_cells-inl.h"
#include "kernels/terrain/classifier/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void classify_terrain_cells(Executor& executor, const TerrainClassifierArgs& args) {
  executor.begin_stage(Stage::kForests);
  launch<terrain_classifier::ClassifyTerrainCellsKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(classify_terrain_cells, TerrainClassifierArgs)
