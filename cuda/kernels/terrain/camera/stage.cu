// The camera stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/terrain/camera/area_features-inl.h"
#include "kernels/terrain/camera/camera_status-inl.h"
#include "kernels/terrain/camera/class_probabilities-inl.h"
#include "kernels/terrain/camera/image_only_cells-inl.h"
#include "kernels/terrain/camera/local_ternary_patterns-inl.h"
#include "kernels/terrain/camera/occluders-inl.h"
#include "kernels/terrain/camera/project_cells-inl.h"
#include "kernels/terrain/camera/stage.h"
#include "kernels/terrain/camera/texture_blocks-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

// With a scan, the time of the two preparatory entries counts as part of the grid's.

void check_images(Executor& executor, const CameraArgs& args) {
  if (args.params.camera_count == 0) return;
  executor.begin_stage(args.params.is_image_only ? Stage::kImageFeatures : Stage::kGrid);
  launch<terrain_camera::CheckImagesKernel>(executor, args);
}

void rasterize_occluders(Executor& executor, const CameraArgs& args) {
  if (args.params.camera_count == 0 || args.params.is_image_only) return;
  executor.begin_stage(Stage::kGrid);
  launch<terrain_camera::RasterizeOccludersKernel>(executor, args);
}

void extract_image_features(Executor& executor, const CameraArgs& args) {
  executor.begin_stage(Stage::kImageFeatures);
  if (args.params.camera_count == 0) return;
  if (args.params.is_image_only) {
    launch<terrain_camera::SplitImageIntoCellsKernel>(executor, args);
  } else {
    launch<terrain_camera::ProjectCellsKernel>(executor, args);
  }
  if (args.params.features.set == TerrainFeatures::Set::kRich) {
    launch<terrain_camera::MeasureTextureBlocksKernel, terrain_camera::SampleClassProbabilitiesKernel,
           terrain_camera::FinalizeCamerasKernel>(executor, args);
    launch<terrain_camera::AveragePatchChannelsKernel>(executor, args);
    executor.begin_stage(Stage::kForests);  // Its time includes assembling the forests' input.
    launch<terrain_camera::ExtractAreaFeaturesKernel>(executor, args);
  } else {
    launch<terrain_camera::ComputeLtpCodesKernel, terrain_camera::SampleClassProbabilitiesKernel,
           terrain_camera::FinalizeCamerasKernel>(executor, args);
    launch<terrain_camera::BuildLtpHistogramsKernel>(executor, args);
  }
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(check_images, CameraArgs)
TUSSOCK_EXPORT_ENTRY(rasterize_occluders, CameraArgs)
TUSSOCK_EXPORT_ENTRY(extract_image_features, CameraArgs)
