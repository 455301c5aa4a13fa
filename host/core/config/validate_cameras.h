#pragma once

#include "tussock/config.h"

namespace tussock {

/// Throws `Error` if `config.cameras` has too many entries or an invalid calibration, or if the patch size limits in
/// `config.terrain.patches` contradict each other.
void check_cameras(const Config& config);

}  // namespace tussock
