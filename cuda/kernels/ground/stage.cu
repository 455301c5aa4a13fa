// The ground stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/ground/find_lowest_samples-inl.h"
#include "kernels/ground/grow_surface-inl.h"
#include "kernels/ground/label_pixels-inl.h"
#include "kernels/ground/occluded_samples-inl.h"
#include "kernels/ground/smooth_surface-inl.h"
#include "kernels/ground/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void segment_ground(Executor& executor, const GroundArgs& args) {
  executor.begin_stage(Stage::kGround);
  if (args.params.samples_occluded_points) {
    launch<ground::FindLowestSamplesKernel, ground::SampleOccludedPointsKernel>(executor, args);
  } else {
    launch<ground::FindLowestSamplesKernel>(executor, args);
  }
  launch<ground::GrowSurfaceKernel>(executor, args);
  launch<ground::SmoothSurfaceKernel>(executor, args);
  launch<ground::LabelGroundPixelsKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(segment_ground, GroundArgs)
