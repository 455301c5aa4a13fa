// The terrain grid stage: divides the ground into cells, finds the obstacles among them, and computes the lidar's
// features of the others (Laible et al., 2013, section IV-A).
#pragma once

#include <cstdint>

#include "kernels/common/executors.h"
#include "kernels/common/forest.h"
#include "kernels/common/memory_resource.h"
#include "kernels/ground/view.h"
#include "kernels/range_image/view.h"
#include "kernels/terrain/grid/layout.h"
#include "kernels/terrain/grid/view.h"
#include "tussock/terrain_config.h"
#include "tussock/terrain_model.h"

namespace tussock {

struct TerrainGridParams {
  GridShape shape;
  BaseSurface base;  ///< It refers to `TerrainGridBuffers::base_plane`.
  bool has_extended_features;
  int rows_per_band;

  // From `GridConfig`.
  int min_point_count;
  float clearance_m;
  float elevated_above_m;
  float max_distance_to_ground_m;

  // For the extended features.
  /// Strip rows per grid row: a multiple of `kMaxLaneCount`, of which at least `kMaxPoolStripRadius` are empty.
  int strip_stride;
  int strip_row_count;
};

/// The intermediate results of the extended features.
struct StripBuffers {
  float* center_line_z;  ///< Per column: the z of the base surface on the robot's centre line.
  int* sample_to_strip_row;

  // Per strip row, in row-major order.
  int* sums[kStripRowSumCount];  ///< Over its cells that have a sample.
  /// The mean height of those cells' lowest points above the centre line's ground, plus 128 m; or `kNoElevation`.
  int* elevations_mm;
  int* feature_words;  ///< `kStripRowWordCount` arrays of `strip_row_count` words.
};

/// `TerrainGridView` documents the members that it shares.
struct TerrainGridBuffers {
  SampleBuffers samples;  ///< Without margins.
  int* cell_to_sample;
  float* base_plane;

  // Per point.
  int* point_to_cell;
  int* point_features;  ///< The `PointFeatures` of the points that describe the terrain, in runs; see cell_runs-inl.h.
  int* next_run;        ///< At the index after a run's last point: the next run in its cell's list.

  // Per cell.
  int* first_run;          ///< All zeros between frames.
  std::uint8_t* contents;  ///< `CellContent` flags. All zeros between frames.
  std::uint8_t* eligibility;

  StripBuffers strips;
};

struct TerrainGridStage {
  TerrainGridParams params;
  TerrainGridBuffers buffers;
};

/// The argument of the stage's entry functions and of their kernels, except `assign_point_terrain`.
struct TerrainGridArgs {
  RangeImageView image;
  GroundView ground;
  const std::uint8_t* point_labels;  ///< As in `LabelView`. Only `build_terrain_grid` reads them.

  TerrainGridParams params;
  TerrainGridBuffers buffers;
  TerrainGridCounters* counters;

  std::uint8_t* cell_obstacle;  ///< Result: 1 for a cell with a solid point, else 0.
};

struct PointTerrainArgs {
  RangeImageView image;
  const int* point_to_cell;          ///< As in `TerrainGridView`.
  const std::uint8_t* cell_terrain;  ///< As in `TerrainView`.

  std::uint8_t* point_terrain;  ///< Result: the terrain id of each point's cell, or 0 outside the grid.
};

/// `shape.column_count` must be a multiple of `kMaxLaneCount`, and at most `kMaxGridColumnCount`.
TerrainGridStage create_terrain_grid_stage(const GridConfig& config, const TerrainFeatures& features,
                                           const GridShape& shape, int max_point_count, MemoryResource& memory);

/// The view of a zeroed stage has no samples.
TerrainGridView make_view(const TerrainGridStage& stage, const TerrainGridCounters* counters);

/// Fits the base plane, and measures the ground's intensity and the centre line. It needs only the ground stage.
void prepare_terrain_grid(CpuExecutor& executor, const TerrainGridArgs& args);
void prepare_terrain_grid(CudaExecutor& executor, const TerrainGridArgs& args);

/// Needs `prepare_terrain_grid` and the point labels. It completes the view, except for the values of the samples.
void build_terrain_grid(CpuExecutor& executor, const TerrainGridArgs& args);
void build_terrain_grid(CudaExecutor& executor, const TerrainGridArgs& args);

/// Needs `build_terrain_grid`. It adds the features that depend on other cells, which only the extended set has.
void extract_lidar_context_features(CpuExecutor& executor, const TerrainGridArgs& args);
void extract_lidar_context_features(CudaExecutor& executor, const TerrainGridArgs& args);

/// Needs the CRF stage.
void assign_point_terrain(CpuExecutor& executor, const PointTerrainArgs& args);
void assign_point_terrain(CudaExecutor& executor, const PointTerrainArgs& args);

}  // namespace tussock
