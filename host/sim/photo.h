// The simulated camera.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/geometry.h"
#include "sim/scene.h"
#include "sim/surface.h"
#include "tussock/camera.h"
#include "tussock/image.h"

namespace tussock::sim {

/// A rendered RGB image in row-major order, with its ground-truth mask.
struct Photo {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;
  std::vector<Surface> mask;  ///< `Surface::kNone` where the pixel shows no ground.

  /// Returns a view that borrows `rgb`.
  ImageView view() const { return ImageView::packed(rgb.data(), width, height, PixelFormat::kRgb); }
};

/// Returns a camera without distortion. `mount` is its pose in the lidar frame; with zero rotation it faces +x.
Camera pinhole_camera(int width, int height, double horizontal_fov_deg, const Pose& mount = {{0.1, 0, -0.1}, 0, 12, 0});

/// Renders the image of `camera` with the lidar at `pose`. `seed` affects only the sensor noise.
/// Throws `Error` if the camera has distortion or is below the ground.
Photo photograph(const Scene& scene, const Camera& camera, const Pose& pose = {}, std::uint64_t seed = 0);

}  // namespace tussock::sim
