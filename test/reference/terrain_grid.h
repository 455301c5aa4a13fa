// Reference implementation, in double precision, of the terrain grid's cell rules and histogram features.
#pragma once

#include <map>
#include <vector>

#include "tussock/config.h"
#include "tussock/label.h"

namespace tussock::reference {

struct GridPoint {
  int cell;
  double height_m;
  double relative_intensity;  ///< The intensity divided by the frame's median ground intensity.
  Label label;
};

struct GridCell {
  bool is_obstacle = false;
  std::vector<double> features;  ///< Before rounding. Empty if the cell has no lidar sample.
};

/// Returns the cells that contain points, by cell index.
std::map<int, GridCell> compute_grid_cells(const std::vector<GridPoint>& points, const Config& config);

}  // namespace tussock::reference
