// The evidence stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/obstacles/evidence/classify_voxels-inl.h"
#include "kernels/obstacles/evidence/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void classify_by_evidence(Executor& executor, const EvidenceArgs& args) {
  executor.begin_stage(Stage::kLabels);
  launch<evidence::ClassifyVoxelsKernel>(executor, args);
  launch<evidence::LabelPixelsKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(classify_by_evidence, EvidenceArgs)
