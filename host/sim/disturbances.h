// Errors of a real robot's inputs: noise in its poses, and lost returns.
#pragma once

#include "sim/geometry.h"
#include "sim/random.h"
#include "sim/scan.h"

namespace tussock::sim {

/// Adds white noise with standard deviations of 1 cm in x and y, 2 cm in z, 0.5 degrees in roll and pitch, and 0.2
/// degrees in yaw.
Pose add_pose_noise(const Pose& pose, RandomGenerator& rng);

/// Erases each point with a probability of 0.1. With a probability of 0.2, it also erases a random sector of 60
/// degrees.
void drop_returns(Scan& scan, RandomGenerator& rng);

}  // namespace tussock::sim
