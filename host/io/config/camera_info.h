// Reads camera calibrations in ROS's camera_info format.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>

#include "tussock/camera.h"

namespace tussock::io {

/// ROS's distortion model names and their coefficient counts, indexed by `Lens`.
inline constexpr std::array<const char*, 3> kLensNames{"plumb_bob", "rational_polynomial", "equidistant"};
inline constexpr std::array<int, 3> kLensCoefficientCounts{5, 8, 4};

/// Sets `camera.lens` and `camera.distortion`. Throws `Error` for an unknown `model` or a wrong coefficient count.
void set_lens(const std::string& model, std::span<const float> coefficients, Camera& camera);

/// Reads the intrinsics of the unrectified images from a calibration file, or from a CameraInfo message as ROS 1 or 2
/// prints it. Neither contains extrinsics, so the caller must set `T_camera_lidar`.
Camera read_camera_info(const std::filesystem::path& path);

}  // namespace tussock::io
