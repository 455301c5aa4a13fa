#pragma once

#include "core/beam_layout/estimate.h"
#include "kernels/common/memory_resource.h"
#include "kernels/frame_workspace.h"
#include "tussock/config.h"

namespace tussock {

/// Creates the stages for `Config::lidar` and all of `Config::cameras`. The models in `config` must be resolved.
FrameWorkspace create_frame_workspace(const Config& config, const BeamLayoutEstimate& estimate, int max_point_count,
                                      MemoryResource& memory, const RollingMap& map = {});

/// Creates the terrain stages for images of this size that come without a scan.
FrameWorkspace create_image_workspace(const Config& config, int width, int height, MemoryResource& memory);

}  // namespace tussock
