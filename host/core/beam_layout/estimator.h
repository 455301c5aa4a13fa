#pragma once

#include <array>
#include <optional>

#include "core/beam_layout/cloud_sample.h"
#include "core/beam_layout/estimate.h"
#include "core/beam_layout/spherical_points.h"

namespace tussock {

/// Coarse statistics that identify similar scans. Each value is a fraction of a sample of the points.
struct ScanProfile {
  std::array<float, 32> elevation_fractions{};  ///< Histogram of the returns' elevations.
  float distinct_fraction = 0;                  ///< Distinct elevations, of which a scan with beams has few.
  float ordered_fraction = 0;                   ///< Returns that are close in azimuth to their predecessor.
  bool has_ring = false;
};

/// Calls `estimate_beam_layout` with exponential backoff. A failed search costs the time of several frames, so similar
/// scans reuse its result for a number of frames that doubles with each further failure. Reusing a result
/// reads only the cloud's sample, and does not allocate.
class BeamLayoutEstimator {
 public:
  /// Like `estimate_beam_layout`. `lidar` and `has_cameras` must be the same in every call.
  BeamLayoutEstimate estimate(const SampledCloud& cloud, const LidarConfig& lidar, bool has_cameras);

  /// Whether the last call of `estimate()` reused an earlier failure.
  bool is_cached_result() const { return remaining_frame_count_ < backoff_frame_count_; }

 private:
  std::optional<BeamLayoutEstimate> cached_failure_;
  ScanProfile cached_profile_;
  beam_layout::SphericalScan sample_;  ///< A member only to keep its capacity.
  int backoff_frame_count_ = 0;
  int remaining_frame_count_ = 0;
};

}  // namespace tussock
