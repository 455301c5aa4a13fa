#include "eval/map_evaluator.h"

#include <cmath>
#include <utility>

#include "io/lidar_mounting.h"
#include "io/map_frame.h"

namespace tussock::eval {
namespace {

template <class Scalar>
Eigen::Isometry3d to_isometry(const RigidMotion<Scalar>& motion) {
  Eigen::Isometry3d isometry = Eigen::Isometry3d::Identity();
  isometry.affine() = Eigen::Matrix<Scalar, 3, 4, Eigen::RowMajor>::Map(&motion.rows[0][0]).template cast<double>();
  return isometry;
}

}  // namespace

MapEvaluator::MapEvaluator(const Config& config, MapTruthOptions options, std::shared_ptr<const LabelMap> label_map)
    : lidar_(config.lidar), robot_(config.robot), label_map_(std::move(label_map)), truth_(std::move(options)) {}

void MapEvaluator::add_frame(const io::FrameData& frame, std::span<const std::uint16_t> point_ids,
                             const Result& result) {
  if (result.map_status != MapStatus::kUpdated) {
    truth_.reset();
    path_ = {};
    if (result.map_status != MapStatus::kStarted && result.map_status != MapStatus::kSingleFrame) {
      ++evaluation_.reset_count;
    }
  }
  const Eigen::Isometry3d T_map_robot = frame.T_world_robot
                                            ? to_isometry(io::to_map_frame(result.map, *frame.T_world_robot))
                                            : Eigen::Isometry3d::Identity();
  const Eigen::Vector2d position_m = T_map_robot.translation().head<2>();
  MapMetrics& metrics = evaluation_.last_scan;
  metrics.path = path_.evaluate_pose(result.map, robot_, position_m, std::atan2(T_map_robot(1, 0), T_map_robot(0, 0)));
  evaluation_.all_scans.path += metrics.path;
  ++evaluation_.scan_count;
  if (point_ids.empty()) return;

  const bool is_robot_frame = lidar_.points_in_robot_frame || result.found_mounting;
  const Eigen::Isometry3d T_map_cloud = is_robot_frame ? T_map_robot : T_map_robot * io::compute_lidar_mounting(lidar_);
  const Eigen::Isometry3d T_level_cloud = to_isometry(result.T_level_lidar) * to_isometry(result.T_lidar_cloud);
  metrics.labels = truth_.evaluate_scan(
      result.map, make_labelled_points(frame.scan, point_ids, T_map_cloud, T_level_cloud, label_map_.get()),
      position_m);
  evaluation_.all_scans.labels += metrics.labels;
  ++evaluation_.labelled_scan_count;
}

}  // namespace tussock::eval
