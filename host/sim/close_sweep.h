// Training scans of rocks and posts in tall grass, from as close as a robot gets before it hits them.
#pragma once

#include <cstdint>

#include "sim/scan.h"

namespace tussock::sim {

/// Scans a random obstacle course to 12 m, with a wide-angle lidar that is within 2.5 m of a rock or a post.
Scan simulate_close_sweep(std::uint64_t seed);

}  // namespace tussock::sim
