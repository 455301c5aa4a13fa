// The range image stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/range_image/fill_pixels-inl.h"
#include "kernels/range_image/measure_points-inl.h"
#include "kernels/range_image/scatter_points-inl.h"
#include "kernels/range_image/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void build_range_image(Executor& executor, const RangeImageArgs& args) {
  executor.begin_stage(Stage::kRangeImage);
  launch<range_image::MeasurePointsKernel>(executor, args);
  launch<range_image::ScatterPointsKernel>(executor, args);
  if constexpr (!range_image::Policy::kClaimsPixelsAtomically)
    launch<range_image::ResolvePixelCollisionsKernel>(executor, args);
  launch<range_image::FillPixelsKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(build_range_image, RangeImageArgs)
