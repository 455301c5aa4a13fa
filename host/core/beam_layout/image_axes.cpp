#include "core/beam_layout/image_axes.h"

#include <Eigen/Geometry>

#include "core/map/poses.h"

namespace tussock {
namespace {

using RowMajorMatrix3f = Eigen::Matrix<float, 3, 3, Eigen::RowMajor>;

RowMajorMatrix3f to_matrix(const ImageAxes& axes) { return RowMajorMatrix3f(axes[0].data()); }

/// Converts R_frame_lidar to R_frame_image.
void rotate_source_frame(const ImageAxes& axes, float (&rotation)[3][3]) {
  Eigen::Map<RowMajorMatrix3f>(rotation[0]) *= to_matrix(axes).transpose();
}

}  // namespace

std::optional<ImageAxes> find_upright_axes(const LidarConfig& lidar) {
  const Eigen::Vector3d up = compute_mounting_rotation(lidar).row(2);
  int vertical_axis = 0;
  up.cwiseAbs().maxCoeff(&vertical_axis);
  if (vertical_axis == 2) return std::nullopt;
  const Eigen::Vector3f z = Eigen::Vector3f::Unit(vertical_axis) * (up[vertical_axis] > 0 ? 1.0F : -1.0F);
  const Eigen::Vector3f y = z.cross(Eigen::Vector3f::UnitZ());
  return ImageAxes{{{0, 0, 1}, {y.x(), y.y(), y.z()}, {z.x(), z.y(), z.z()}}};
}

CloudFrame apply_image_axes(const std::optional<ImageAxes>& axes, CloudFrame frame) {
  if (!axes) return frame;
  Eigen::Map<RowMajorMatrix3f>(frame.R_lidar_cloud[0]).applyOnTheLeft(to_matrix(*axes));
  frame.is_transformed = true;
  return frame;
}

Levelling apply_image_axes(const std::optional<ImageAxes>& axes, Levelling levelling) {
  if (axes) rotate_source_frame(*axes, levelling.R_level_lidar);  // A lidar with such axes is already tilted.
  return levelling;
}

RobotBody apply_image_axes(const std::optional<ImageAxes>& axes, RobotBody body) {
  if (axes) rotate_source_frame(*axes, body.R_robot_lidar);
  return body;
}

}  // namespace tussock
