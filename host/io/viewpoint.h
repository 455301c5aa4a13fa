// Moves the points of a file from a vehicle's or the world's frame into the lidar's frame.
#pragma once

#include <span>

#include <Eigen/Geometry>

namespace tussock::io {

/// Transforms `points_m` by the inverse of `T_cloud_lidar`, a PCD file's VIEWPOINT. Some writers store the lidar's pose
/// there but leave the points in the lidar's frame, so they do not change if they fit that frame better. Zeros stay
/// zeros. Throws `Error` if the points were rounded to floats, as `has_float_precision` states, too far from the
/// origin.
void apply_viewpoint(const Eigen::Isometry3d& T_cloud_lidar, bool has_float_precision,
                     std::span<Eigen::Vector3d> points_m);

/// Throws `Error` if the points are a compact cluster far from the origin, as in UTM coordinates.
void check_points_surround_origin(std::span<const Eigen::Vector3d> points_m);

}  // namespace tussock::io
