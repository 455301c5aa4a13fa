// The CRF stage's launch. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/terrain/crf/solve_windows-inl.h"
#include "kernels/terrain/crf/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void solve_crf(Executor& executor, const CrfArgs& args) {
  executor.begin_stage(Stage::kCrf);
  launch<crf::SolveWindowsKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(solve_crf, CrfArgs)
