// Derives the scan of a noisier lidar, to measure how accuracy depends on range noise.
#pragma once

#include <cstdint>

#include "io/scan.h"
#include "tussock/config.h"

namespace tussock::eval {

/// Moves each return along its beam by Gaussian noise with the standard deviation `sigma_m`. No-returns do not change.
/// `lidar` gives the origin of the beams, and the same `seed` gives the same noise.
void add_range_noise(float sigma_m, std::uint64_t seed, const LidarConfig& lidar, io::Scan& scan);

}  // namespace tussock::eval
