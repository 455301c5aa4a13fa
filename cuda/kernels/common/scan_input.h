// The lidar's part of a frame's input.
#pragma once

#include "tussock/cloud.h"

namespace tussock {

/// Points outside these ranges are no-returns. Some drivers put a no-return at its beam's origin, inside the housing.
inline constexpr float kMinReturnRangeM = 0.08F;
inline constexpr float kMaxReturnRangeM = 1000.0F;
/// Replaces `kMinReturnRangeM` in a transformed cloud, whose no-returns may have become points at the lidar's position.
/// That position is known only approximately.
inline constexpr float kMinTransformedReturnRangeM = 0.25F;
/// Nearer returns may come from dirt or a cover on the lidar's window. They are labelled like any other.
inline constexpr float kWindowRangeM = 0.3F;

/// Ring ids from 0 to one less than this are valid.
inline constexpr int kRingIdCount = 1024;
/// Marks the absence of a point in a list of point indices.
inline constexpr int kNoPoint = -1;

/// Azimuths are integers with this many bits per turn.
inline constexpr int kAzimuthBits = 20;
inline constexpr int kAzimuthStepCount = 1 << kAzimuthBits;

/// Transforms a cloud that is given in the robot's frame back into the lidar's frame.
struct CloudFrame {
  float R_lidar_cloud[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  float lidar_position_m[3] = {0, 0, 0};  ///< In the cloud's frame.
  bool is_transformed = false;            ///< False for a cloud that is in the lidar's frame already.
};

/// Removes the roll and pitch of the mounting and, if the frame has a pose, those of the robot.
struct Levelling {
  float R_level_lidar[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  bool is_tilted = false;  ///< False if `R_level_lidar` is the identity.
  /// dz/dx and dz/dy of the plane that the robot stands on, in the level frame. Zeros without a pose.
  float support_plane_slope[2] = {0, 0};
};

/// Bounds on the fraction of a scan's returns that fit the beam layout. Outside them, every point is labelled unknown.
struct FitRange {
  float min_fraction;
  float max_fraction;
};

struct ScanInput {
  CloudView cloud;
  CloudFrame cloud_frame{};
  Levelling levelling{};
  FitRange fit_range{};
  /// `RangeImageCounters::unobstructed_count` of the last scan that was not blocked, or 0 if there is no comparable
  /// one.
  int baseline_unobstructed_count = 0;
};

}  // namespace tussock
