#pragma once

#include "backend/compute_backend.h"
#include "tussock/obstacle_samples.h"

namespace tussock {

/// Copies the features of a finished frame to the host. Requires `Method::kLearned` and `ObstacleConfig::keep_samples`.
ObstacleSamples read_obstacle_samples(const ComputeBackend& backend, const FrameWorkspace& workspace,
                                      const FrameCounters& counters);

}  // namespace tussock
