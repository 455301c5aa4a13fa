// Derives the scan of a lidar with half as many beams, to measure accuracy on sparser sensors.
#pragma once

#include "eval/labelled_sequence.h"
#include "tussock/details.h"

namespace tussock::eval {

/// Keeps the points and labels of the even rows, counted from the top beam, in their original order.
/// `beams` and `details` are a pipeline's outputs for the full scan. If it built no range image, all points are kept.
LabelledFrame drop_odd_beams(const LabelledFrame& frame, const BeamLayout& beams, const Details& details);

/// Removes the same beams from `lidar.beam_elevations_deg`.
LidarConfig drop_odd_beams(LidarConfig lidar);

}  // namespace tussock::eval
