// The method of Morris (2016) from connectivity onwards, with greedy cell placement and no subsampling of members.
#pragma once

#include <optional>
#include <vector>

#include "tussock/config.h"
#include "tussock/details.h"

namespace tussock::reference {

struct HoughClassifierResult {
  Details image;                               ///< With edges and cells.
  std::vector<std::optional<float>> evidence;  ///< Per pixel: the mean over the cells that contain it.
};

/// Reads only the range image and the ground from `details`. The two spans are Ne, in pixels.
HoughClassifierResult run_hough_classifier(const Details& details, const Config& config, int max_column_span,
                                           int max_row_span);

}  // namespace tussock::reference
