#include "core/config/validate_cameras.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/config/validate_frame.h"
#include "core/config/validate_transform.h"
#include "tussock/error.h"

namespace tussock {
namespace {

void check_extrinsics(const Transform& T_camera_lidar, const std::string& name) {
  constexpr float kMaxCameraDistanceM = 20;
  check_rigid_transform(T_camera_lidar, name.c_str(), "it must not include the camera matrix",
                        "the camera's frame has x to the right, y down and z ahead");
  const auto& T = T_camera_lidar.rows;
  if (std::hypot(T[0][3], T[1][3], T[2][3]) > kMaxCameraDistanceM) {
    throw Error(name + " puts the camera more than 20 m from the lidar; its translation must be in metres");
  }
}

void check_camera(const Camera& camera, const std::string& name) {
  constexpr float kMaxFocalLength = 1e6F;
  if (std::min(camera.width, camera.height) < 1 || std::max(camera.width, camera.height) > kMaxImageSide ||
      static_cast<std::size_t>(camera.width) * camera.height > kMaxImagePixels) {
    throw Error(name + " is " + std::to_string(camera.width) + " x " + std::to_string(camera.height) +
                " pixels; its width and height must be 1 to " + std::to_string(kMaxImageSide) +
                ", and it may hold up to " + std::to_string(kMaxImagePixels));
  }
  for (const float focal_length : {camera.fx, camera.fy}) {
    if (focal_length >= 1 && focal_length <= kMaxFocalLength) continue;
    throw Error(name + " has a focal length of " + std::to_string(focal_length) +
                "; fx and fy must be in pixels, from 1 to 1000000");
  }
  if (!std::isfinite(camera.cx) || !std::isfinite(camera.cy)) throw Error(name + " must have finite cx and cy");
  if (camera.lens < Lens::kPlumbBob || camera.lens > Lens::kFisheye) throw Error(name + ".lens is not a Lens");
  if (!std::ranges::all_of(camera.distortion, [](float k) { return std::isfinite(k); })) {
    throw Error(name + ".distortion must be finite");
  }
  const int coefficient_count = camera.lens == Lens::kFisheye ? 4 : camera.lens == Lens::kPlumbBob ? 5 : 8;
  if (std::any_of(camera.distortion.begin() + coefficient_count, camera.distortion.end(),
                  [](float k) { return k != 0; })) {
    throw Error(name + ".distortion has more than the " + std::to_string(coefficient_count) +
                " coefficients of its lens model; check that the model is the right one");
  }
  check_extrinsics(camera.T_camera_lidar, name + ".T_camera_lidar");
}

}  // namespace

void check_cameras(const Config& config) {
  if (config.cameras.size() > kMaxCameras) {
    throw Error("there are " + std::to_string(config.cameras.size()) + " cameras, and the limit is " +
                std::to_string(kMaxCameras));
  }
  for (std::size_t i = 0; i < config.cameras.size(); ++i) {
    const std::string name = "cameras[" + std::to_string(i) + "]";
    check_camera(config.cameras[i], name);
    check_lidar_index(config.cameras[i].lidar, config, (name + ".lidar").c_str());
  }
  if (config.terrain.patches.max_pixels < config.terrain.patches.min_pixels) {
    throw Error("terrain.patches.min_pixels must not exceed terrain.patches.max_pixels");
  }
}

}  // namespace tussock
