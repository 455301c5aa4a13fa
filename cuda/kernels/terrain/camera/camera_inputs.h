// The cameras' part of a frame's input.
#pragma once

#include "tussock/camera.h"
#include "tussock/frame.h"

namespace tussock {

/// The projection of a `Camera`, for points in a given frame.
struct Optics {
  float T_camera_points[3][4];
  Lens lens;
  bool has_distortion;
  float k[6];  ///< The radial coefficients, with zeros for those that the lens model lacks.
  float p[2];  ///< The tangential coefficients.
  float fx, fy, cx, cy;
  /// The min cosine of a ray's angle to the optical axis. Beyond it, the model would fold points back into the image.
  float min_cosine;
};

struct CameraInputs {
  ImageView images[kMaxCameras]{};  ///< `data` is null for a camera without an image in this frame.
  Optics optics[kMaxCameras]{};     ///< For points in the level frame.
  ClassProbabilityView class_probabilities[kMaxCameras]{};
  bool has_class_probabilities = false;  ///< For any camera.

  /// Gives `camera` the image and the probabilities that `frame` has at `frame_camera`.
  void set_images(std::size_t camera, const Frame& frame, std::size_t frame_camera) {
    images[camera] = frame.images[frame_camera];
    class_probabilities[camera] = frame.class_probabilities[frame_camera];
    has_class_probabilities |= class_probabilities[camera].data != nullptr;
  }
};

}  // namespace tussock
