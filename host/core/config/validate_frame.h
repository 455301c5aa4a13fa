#pragma once

#include "tussock/config.h"
#include "tussock/frame.h"

namespace tussock {

/// Throws `Error` if a view is malformed or exceeds a limit, an image does not match its camera, or the pose, time or
/// velocity is not finite or out of range.
void check_frame(const Frame& frame, const Config& config);

/// Throws `Error` if `image` is null, malformed or exceeds a limit.
void check_image(const ImageView& image);
/// Checks the layout of the probabilities for `image`, if there are any.
void check_class_probabilities(const ClassProbabilityView& view, const ImageView& image, const Config& config);
/// Checks a few pixels, if they are in host memory. Call it once the view's `memory` is known to be correct.
void check_probability_values(const ClassProbabilityView& view);

/// Throws `Error`, naming the parameter `name`, unless `lidar` is the index of a lidar in `config`.
void check_lidar_index(int lidar, const Config& config, const char* name);

bool uses_device_memory(const Frame& frame);

}  // namespace tussock
