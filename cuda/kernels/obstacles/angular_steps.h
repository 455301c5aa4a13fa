// Converts angles to numbers of rows or columns, for setting up the obstacle stages.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "tussock/beam_layout.h"

namespace tussock {

/// Returns the number of steps, from 1 to `max_count`, whose total angle is nearest to `span_deg`.
inline int compute_step_count(double span_deg, double step_deg, int max_count) {
  return static_cast<int>(std::clamp<double>(std::round(span_deg / step_deg), 1, max_count));
}

/// Returns the upper median of the angles between adjacent beams, at least 0.001 degrees; or 90 for a single beam.
inline double compute_median_row_step_deg(const BeamLayout& layout) {
  std::vector<double> steps_deg;
  for (std::size_t row = 1; row < layout.elevations_deg.size(); ++row) {
    steps_deg.push_back(layout.elevations_deg[row - 1] - layout.elevations_deg[row]);
  }
  std::ranges::sort(steps_deg);
  return steps_deg.empty() ? 90 : std::max(steps_deg[steps_deg.size() / 2], 1e-3);
}

}  // namespace tussock
