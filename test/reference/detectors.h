// The Hough detectors (Morris 2016, sections 5.2 to 5.4) and the scatter, with all members and exact vote weights.
#pragma once

#include <array>
#include <vector>

#include "tussock/config.h"
#include "tussock/details.h"

namespace tussock::reference {

using Responses = std::array<float, kDetectorCount>;

Responses compute_detector_responses(const Details& image, const Eigen::Vector3f& center_m,
                                     const std::vector<int>& members, const Config& config);

/// Evaluates equation 3 for each detector.
Responses compute_log_likelihood_ratios(const Responses& responses, float range_m, const Config& config);

/// Returns the ratio of the smallest to the largest eigenvalue of the covariance of `members`.
float compute_scatter(const Details& image, const std::vector<int>& members);

}  // namespace tussock::reference
