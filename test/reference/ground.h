// The ground stage in double precision: without lanes or packed numbers, and with more RANSAC hypotheses.
#pragma once

#include <optional>
#include <vector>

#include "tussock/details.h"
#include "tussock/ground_config.h"

namespace tussock::reference {

struct GroundResult {
  std::vector<double> height_m;  ///< Per pixel.
  std::vector<bool> is_ground;   ///< Per pixel.
};

/// Reads only the positions and ranges of the pixels, which must come from an upright lidar. Returns nothing if there
/// is no seed plane.
std::optional<GroundResult> segment_ground(const Details& image, const GroundConfig& config);

}  // namespace tussock::reference
