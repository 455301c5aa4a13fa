// Checks that the ground is where the mounting and the pose predict. The ground stage searches only there, and accepts
// a hedge or a car roof if it finds nothing better. This check instead finds the scan's dominant plane at any
// orientation.
#pragma once

#include "kernels/frame_workspace.h"
#include "tussock/config.h"

namespace tussock {

struct MountingCheckResult {
  Status status = Status::kOk;  ///< `kOk`, `kWrongMounting` or `kWrongHeight`.
  float lidar_height_m = 0;     ///< Distance to the dominant plane. Set only with `kWrongHeight`.
};

/// Returns the fraction of the unobstructed returns that are labelled ground.
float compute_ground_fraction(const FrameCounters& counters);

/// Checks a finished frame. `scan.cloud` is its cloud or a sample of it, in host memory. It does not allocate.
/// If `was_validated`, an earlier frame passed, so a dominant wall or a different height is attributed to the terrain.
MountingCheckResult validate_mounting(const ScanInput& scan, const FrameCounters& counters, const Config& config,
                                      bool was_validated);

}  // namespace tussock
