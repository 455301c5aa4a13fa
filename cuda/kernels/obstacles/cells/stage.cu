// The cell stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/obstacles/cells/occluded_seeds-inl.h"
#include "kernels/obstacles/cells/select_seeds-inl.h"
#include "kernels/obstacles/cells/stage.h"
#include "kernels/obstacles/cells/write_seeds-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void select_cell_seeds(Executor& executor, const CellArgs& args) {
  executor.begin_stage(Stage::kCells);
  if (args.params.has_occluded_seeds) {
    launch<cells::SelectSeedsKernel, cells::SelectOccludedSeedsKernel>(executor, args);
  } else {
    launch<cells::SelectSeedsKernel>(executor, args);
  }
  launch<cells::WriteSeedsKernel>(executor, args);
}

void clear_cell_lattice(Executor& executor, const CellArgs& args) {
  executor.begin_stage(Stage::kLabels);
  launch<cells::ClearLatticeKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(select_cell_seeds, CellArgs)
TUSSOCK_EXPORT_ENTRY(clear_cell_lattice, CellArgs)
