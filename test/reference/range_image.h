// The reference projection into the range image: one point at a time, in double precision.
#pragma once

#include <array>
#include <vector>

#include "core/beam_layout/estimate.h"

namespace tussock::reference {

struct LidarPoint {
  std::array<float, 3> position_m{};
  int ring = -1;
};

struct ImageCoordinates {
  int row = -1;       ///< Negative for a no-return.
  double column = 0;  ///< Not yet rounded down.
  double range_m = 0;
};

std::vector<ImageCoordinates> project_points(const std::vector<LidarPoint>& points, const BeamLayoutEstimate& estimate);

}  // namespace tussock::reference
