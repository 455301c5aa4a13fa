// The output of the terrain grid stage, as later stages read it.
#pragma once

#include <cstdint>

#include "kernels/terrain/cell_samples.h"
#include "kernels/terrain/grid_shape.h"
#include "tussock/terrain_config.h"

namespace tussock {

/// Whether a cell may be classified.
enum CellEligibility {
  kIneligible,
  kEligible,
  kEligibleNearGround,  ///< Only if ground was observed within `GridConfig::max_unseen_m`.
};

/// The surface that the grid lies on.
struct BaseSurface {
  GridBase type;
  const float* plane;  ///< For `GridBase::kPlane`: z below the lidar in metres, dz/dx and dz/dy.
};

/// All are zero when a frame starts.
struct TerrainGridCounters {
  float ground_intensity;  ///< The median, in the cloud's unit; 0 if the intensities are unusable.
  int sample_count;        ///< It includes the samples that pad each band of rows.
};

struct TerrainGridView {
  GridShape shape;
  BaseSurface base;
  float max_distance_to_ground_m;   ///< `GridConfig::max_unseen_m`
  const std::uint8_t* eligibility;  ///< The `CellEligibility` of each cell.
  const int* point_to_cell;         ///< 1 + the cell's index, or 0 for a no-return or a point outside the grid.
  CellSamplesView samples;
};

}  // namespace tussock
