// The range image needs a z axis that is roughly vertical. In a cloud with other axes, such as a camera's optical axes,
// the kernels treat a frame with permuted axes as the lidar's frame.
#pragma once

#include <array>
#include <optional>

#include "kernels/common/scan_input.h"
#include "kernels/range_image/view.h"
#include "tussock/config.h"

namespace tussock {

/// The axes of the range image, as unit vectors in the lidar's frame: the rows of R_image_lidar.
using ImageAxes = std::array<std::array<float, 3>, 3>;

/// If the mounting `lidar` makes the lidar's x or y axis the most vertical, returns axes that have it as z.
std::optional<ImageAxes> find_upright_axes(const LidarConfig& lidar);

// Each replaces the lidar's frame by that of `axes`, and returns its argument unchanged without them.
CloudFrame apply_image_axes(const std::optional<ImageAxes>& axes, CloudFrame frame);
Levelling apply_image_axes(const std::optional<ImageAxes>& axes, Levelling levelling);
RobotBody apply_image_axes(const std::optional<ImageAxes>& axes, RobotBody body);

}  // namespace tussock
