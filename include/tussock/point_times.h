/// @file
/// The rule for the unit and the origin of point times. The adapters, the command line and Python all use it.
#pragma once

#include <optional>

#include "tussock/cloud.h"

namespace tussock {

/// Sets `cloud.time_unit_s` and `cloud.time_origin` from up to 256 sampled point times, without allocating. Zeros,
/// non-finite values and outliers are skipped. `pose_time_s` is the time of the frame's pose, as in `Frame::time_s`.
///
/// The unit is the one of s, ms, us and ns in which the sweep lasts from 1 ms to 1 s. The origin is 0 or the pose's
/// time if one of them is within 1 s of the sweep, and otherwise the earliest sampled time. If the times describe no
/// sweep, for example if they are all equal, `cloud.time` becomes absent.
///
/// A cloud without a time field does not change. Throws `Error` if the times are not in host memory.
void infer_time_base(CloudView& cloud, std::optional<double> pose_time_s);

}  // namespace tussock
