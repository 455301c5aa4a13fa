// Tells a cloud that is one sector of a sweep from a sweep that has lost most of its returns. A sector lies in
// directions that the other clouds do not cover, whereas the returns that remain under mud do not.
#pragma once

#include <array>

#include "kernels/common/scan_input.h"

namespace tussock {

/// The number of sampled returns in each interval of azimuth, in the lidar's frame.
using AzimuthHistogram = std::array<int, 128>;

/// `scan.cloud` must be in host memory.
AzimuthHistogram compute_azimuth_histogram(const ScanInput& scan);

/// Whether most returns of `cloud` are at azimuths where `reference` has none.
bool covers_other_azimuths(const AzimuthHistogram& cloud, const AzimuthHistogram& reference);

}  // namespace tussock
