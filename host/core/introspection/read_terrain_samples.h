#pragma once

#include <cstddef>

#include "backend/compute_backend.h"
#include "kernels/frame_workspace.h"
#include "tussock/terrain_samples.h"

namespace tussock {

/// Copies the terrain features of a finished frame to the host. `point_count` is 0 for an image-only frame.
TerrainSamples read_terrain_samples(const ComputeBackend& backend, const FrameWorkspace& workspace,
                                    const FrameCounters& counters, std::size_t point_count);

}  // namespace tussock
