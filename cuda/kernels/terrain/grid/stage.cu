// The terrain grid stage's launches. This file is compiled once per back end.
#include "kernels/common/stage_source.h"

#include "kernels/common/launch-inl.h"
#include "kernels/terrain/grid/assign_point_terrain-inl.h"
#include "kernels/terrain/grid/base_plane-inl.h"
#include "kernels/terrain/grid/bin_points-inl.h"
#include "kernels/terrain/grid/cell_features-inl.h"
#include "kernels/terrain/grid/ground_intensity-inl.h"
#include "kernels/terrain/grid/histogram_features-inl.h"
#include "kernels/terrain/grid/kerb_features-inl.h"
#include "kernels/terrain/grid/pooled_features-inl.h"
#include "kernels/terrain/grid/stage.h"
#include "kernels/terrain/grid/strip_row_features-inl.h"
#include "kernels/terrain/grid/surface_features-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

void prepare_terrain_grid(Executor& executor, const TerrainGridArgs& args) {
  if (args.params.base.type == GridBase::kPlane) {
    executor.begin_stage(Stage::kGround);
    launch<terrain_grid::RefitBasePlaneKernel>(executor, args);
  }
  executor.begin_stage(Stage::kGrid);
  if (args.params.has_extended_features) {
    launch<terrain_grid::MeasureGroundIntensityKernel, terrain_grid::MeasureCenterLineKernel>(executor, args);
  } else {
    launch<terrain_grid::MeasureGroundIntensityKernel>(executor, args);
  }
}

void build_terrain_grid(Executor& executor, const TerrainGridArgs& args) {
  executor.begin_stage(Stage::kGrid);
  launch<terrain_grid::BinPointsKernel>(executor, args);
  if (args.params.has_extended_features) {
    launch<terrain_grid::ExtractCellFeaturesKernel<terrain_grid::SurfaceFeatures>>(executor, args);
  } else {
    launch<terrain_grid::ExtractCellFeaturesKernel<terrain_grid::HistogramFeatures>>(executor, args);
  }
}

void extract_lidar_context_features(Executor& executor, const TerrainGridArgs& args) {
  if (!args.params.has_extended_features) return;
  executor.begin_stage(Stage::kGrid);
  launch<terrain_grid::ExtractKerbFeaturesKernel, terrain_grid::PoolStripRowsKernel>(executor, args);
  executor.begin_stage(Stage::kForests);  // Its time includes assembling the forests' input.
  launch<terrain_grid::GatherStripRowFeaturesKernel>(executor, args);
}

void assign_point_terrain(Executor& executor, const PointTerrainArgs& args) {
  executor.begin_stage(Stage::kGrid);
  launch<terrain_grid::AssignPointTerrainKernel>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

TUSSOCK_EXPORT_ENTRY(prepare_terrain_grid, TerrainGridArgs)
TUSSOCK_EXPORT_ENTRY(build_terrain_grid, TerrainGridArgs)
TUSSOCK_EXPORT_ENTRY(extract_lidar_context_features, TerrainGridArgs)
TUSSOCK_EXPORT_ENTRY(assign_point_terrain, PointTerrainArgs)
