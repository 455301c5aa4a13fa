// The size and the memory of the map.
#pragma once

#include "kernels/common/memory_resource.h"
#include "kernels/map/layers.h"
#include "tussock/config.h"

namespace tussock {

/// Returns the number of cells along each side.
int compute_map_side(const MapConfig& config);

/// Returns a zeroed struct if the map is disabled.
RollingMap allocate_map(const MapConfig& config, MemoryResource& memory);

/// Throws `Error` if the map is too large, or if an entry of `robot.terrain_costs` is invalid.
void check_map(const Config& config);

}  // namespace tussock
