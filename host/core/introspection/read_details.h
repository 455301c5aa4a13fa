#pragma once

#include "backend/compute_backend.h"
#include "tussock/details.h"

namespace tussock {

/// Copies the intermediate results of a finished frame to the host. If the frame computed no edges and Hough
/// responses, it first computes those.
Details read_details(const ComputeBackend& backend, const FrameWorkspace& workspace, const FrameCounters& counters);

}  // namespace tussock
