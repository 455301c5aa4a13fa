// Reads and writes KITTI's calib.txt.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tussock/camera.h"

namespace tussock::io {

/// Reads the camera of image_N/, for N = `camera_number`, from the lines `PN` and `Tr`. Without `Tr`, it uses the
/// object benchmark's `R0_rect` and `Tr_velo_to_cam`. The file contains no image size, so width and height are 0.
Camera read_kitti_camera(const std::filesystem::path& path, int camera_number = 2);

/// Reads `Tr` in row-major order: the 3 x 4 transform from the lidar frame to the frame of KITTI's poses.
/// Returns an empty vector if the file has no `Tr`.
std::vector<double> read_kitti_tr(const std::filesystem::path& path);

/// Returns the text of a calib.txt with the pinhole `camera` as camera number 2.
std::string format_kitti_calibration(const Camera& camera);

}  // namespace tussock::io
