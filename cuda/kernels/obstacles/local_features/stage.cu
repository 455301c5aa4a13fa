// The local feature stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/obstacles/local_features/measure_features-inl.h"
#include "kernels/obstacles/local_features/project_to_xy-inl.h"
#include "kernels/obstacles/local_features/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void project_pixels(Executor& executor, const LocalFeatureArgs& args) {
  executor.begin_stage(Stage::kConnectivity);
  launch<local_features::ProjectToXyKernel>(executor, args);
}

void extract_local_features(Executor& executor, const LocalFeatureArgs& args) {
  executor.begin_stage(Stage::kCues);
  launch<local_features::MeasureLocalFeaturesKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(project_pixels, LocalFeatureArgs)
TUSSOCK_EXPORT_ENTRY(extract_local_features, LocalFeatureArgs)
