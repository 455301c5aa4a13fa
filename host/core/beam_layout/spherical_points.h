#pragma once

#include <cstddef>
#include <vector>

#include "kernels/common/scan_input.h"
#include "tussock/cloud.h"
#include "tussock/result.h"

namespace tussock::beam_layout {

/// One return in spherical coordinates about the lidar.
struct SphericalPoint {
  int azimuth;  ///< In steps, of which a full turn has `kAzimuthStepCount`.
  float elevation_deg;
  float range_m;
  int ring;         ///< Negative without a valid id.
  int cloud_index;  ///< Index of the point in the cloud.
};
using SphericalPoints = std::vector<SphericalPoint>;

/// The returns of a cloud, with the counts that detect a wrong length unit.
struct SphericalScan {
  SphericalPoints points;           ///< In the cloud's order.
  std::size_t too_far_count = 0;    ///< Finite points beyond the maximum range, as if in millimetres.
  std::size_t plausible_count = 0;  ///< Returns at ranges that are plausible in metres.
};

/// Converts the returns of a cloud in host memory, after transforming them by `frame`. No-returns are skipped.
/// The result takes over the capacity of `storage`.
SphericalScan convert_to_spherical(const CloudView& cloud, const CloudFrame& frame, SphericalPoints storage = {});

/// Returns `kEmpty`, `kTooFewPoints`, `kWrongUnits` or `kOk` for a cloud of which `scan` holds every `step`-th point.
Status check_return_counts(const SphericalScan& scan, std::size_t step = 1);

}  // namespace tussock::beam_layout
