#pragma once

#include <array>
#include <optional>

#include "tussock/class_probabilities.h"
#include "tussock/cloud.h"
#include "tussock/image.h"
#include "tussock/transform.h"

namespace tussock {

/// The velocity of the robot, in the robot's frame.
struct Twist {
  std::array<float, 3> linear_m_per_s{};
  std::array<float, 3> angular_rad_per_s{};
};

/// The measurements of one lidar and its cameras at one time.
struct Frame {
  CloudView cloud;
  std::array<ImageView, kMaxCameras> images{};  ///< In the order of `Config::cameras`. Any may be missing.
  /// The robot's pose. The world's z axis points up, against gravity. If empty, the map holds only this frame.
  std::optional<WorldPose> T_world_robot{};
  /// Timestamp of the pose, on any clock. If empty, frames are assumed to be 0.1 s apart.
  std::optional<double> time_s{};
  /// Used to deskew a cloud with point times. If empty, it is derived from consecutive poses.
  std::optional<Twist> velocity{};
  int lidar = 0;  ///< 0 is `Config::lidar`, and `k` is `Config::more_lidars[k - 1]`.
  /// Optional: a segmentation of each image, for the terrain. See `FieldConfig::network_weight`.
  std::array<ClassProbabilityView, kMaxCameras> class_probabilities{};
};

}  // namespace tussock
