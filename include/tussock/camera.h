#pragma once

#include <array>
#include <optional>
#include <vector>

#include "tussock/transform.h"

namespace tussock {

/// The distortion models of ROS and OpenCV. `Camera::distortion` lists the coefficients in the same order as they do.
enum class Lens {
  kPlumbBob,  ///< k1 k2 p1 p2 k3. All zeros describe a pinhole camera or a rectified image.
  kRational,  ///< k1 k2 p1 p2 k3 k4 k5 k6
  kFisheye,   ///< k1 k2 k3 k4, of the equidistant model.
};

/// A calibrated camera. Its frame has x right, y down and z forward. The image size and the intrinsics are in pixels,
/// and pixel centres have integer coordinates.
struct Camera {
  int width = 0;
  int height = 0;
  float fx = 0;
  float fy = 0;
  float cx = 0;
  float cy = 0;
  Lens lens = Lens::kPlumbBob;
  std::array<float, 8> distortion{};
  Transform T_camera_lidar;
  int lidar = 0;  ///< Index of the lidar whose frames carry this camera's images; see `Frame::lidar`.
};

/// x, y and z in the lidar's frame, in metres.
using Position = std::array<float, 3>;

/// Image coordinates in pixels: x right and y down from the centre of the top left pixel.
struct ImagePoint {
  float x = 0;
  float y = 0;
};

/// Projects `point` with the same arithmetic as the pipeline. The result may lie outside the image. It is empty if the
/// point is behind the camera, or beyond the angle up to which the distortion model is monotonic.
std::optional<ImagePoint> project(const Camera& camera, const Position& point);
/// Applies `project()` to each point. With a distorting lens, this is much faster than separate calls.
std::vector<std::optional<ImagePoint>> project_all(const Camera& camera, const std::vector<Position>& points);

}  // namespace tussock
