#include "io/map_frame.h"

#include <Eigen/Geometry>

namespace tussock::io {
namespace {

Eigen::AffineCompact3d to_eigen_transform(const WorldPose& pose) {
  return Eigen::AffineCompact3d(Eigen::Matrix<double, 3, 4, Eigen::RowMajor>(&pose.rows[0][0]));
}

}  // namespace

bool is_identity(const WorldPose& pose) {
  return to_eigen_transform(pose).matrix() == Eigen::AffineCompact3d::Identity().matrix();
}

WorldPose to_map_frame(const Map& map, const WorldPose& T_world_robot) {
  return to_eigen_transform(map.T_map_world) * to_eigen_transform(T_world_robot);
}

}  // namespace tussock::io
