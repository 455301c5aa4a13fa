// Creates the terrain stages from a configuration and its terrain model.
#pragma once

#include "kernels/common/memory_resource.h"
#include "kernels/terrain/stages.h"
#include "tussock/config.h"

namespace tussock {

/// Throws `Error` if the terrain grid would have more than `kMaxGridSide` cells per side.
void check_grid(const Config& config);

/// For frames with a scan. Without a terrain model, the result is disabled.
TerrainStages create_terrain_stages(const Config& config, int max_point_count, MemoryResource& memory);

/// For image-only frames of `width` x `height` pixels. `config` must have a terrain model.
TerrainStages create_image_only_terrain_stages(const Config& config, int width, int height, MemoryResource& memory);

}  // namespace tussock
