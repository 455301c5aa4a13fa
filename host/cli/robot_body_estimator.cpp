#include "cli/robot_body_estimator.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <ranges>
#include <span>

#include "io/lidar_mounting.h"

namespace tussock::cli {
namespace {

constexpr float kNearVoxelsPerM = 20;
constexpr float kBackgroundDepthM = 15;
constexpr float kBackgroundVoxelsPerM = 4;

/// Merges the boxes that are at most `max_gap` voxels apart.
std::vector<Eigen::AlignedBox3i> merge_boxes(std::span<const Eigen::AlignedBox3i> boxes, int max_gap) {
  std::vector<Eigen::AlignedBox3i> merged;
  for (Eigen::AlignedBox3i box : boxes) {
    const auto is_near = [&](const Eigen::AlignedBox3i& other) {
      return other.squaredExteriorDistance(box) <= max_gap * max_gap;
    };
    for (auto other = std::ranges::find_if(merged, is_near); other != merged.end();
         other = std::ranges::find_if(merged, is_near)) {
      box.extend(*other);
      merged.erase(other);
    }
    merged.push_back(box);
  }
  return merged;
}

}  // namespace

void RobotBodyEstimator::add_scan(const io::Scan& scan, const Result& result) {
  ++scan_count_;
  const bool is_in_robot_frame = lidar_.points_in_robot_frame || result.found_mounting;
  const Eigen::Isometry3f T_robot_cloud =
      is_in_robot_frame ? Eigen::Isometry3f::Identity() : io::compute_lidar_mounting(lidar_).cast<float>();
  const Eigen::Map<const Eigen::Matrix<float, 3, 4, Eigen::RowMajor>> T_lidar_cloud(&result.T_lidar_cloud.rows[0][0]);
  for (std::size_t i = 0; i < scan.size(); ++i) {
    const Eigen::Vector3f point(scan.point(i));
    const float range_m = (T_lidar_cloud * point.homogeneous()).norm();
    if (point.isZero() || !(range_m < max_body_range_m_ + kBackgroundDepthM) || result.label[i] == Label::kGround) {
      continue;
    }
    const bool is_near = range_m <= max_body_range_m_;
    const Eigen::Vector3f scaled = T_robot_cloud * point * (is_near ? kNearVoxelsPerM : kBackgroundVoxelsPerM);
    const Eigen::Vector3i voxel = scaled.array().floor().cast<int>();
    Occupancy& occupancy = (is_near ? near_voxels_ : background_voxels_)[{voxel.x(), voxel.y(), voxel.z()}];
    if (occupancy.last_scan_number < scan_count_) occupancy = {occupancy.scan_count + 1, scan_count_};
  }
}

bool RobotBodyEstimator::has_motion() const {
  int total_count = 0;
  int static_count = 0;
  for (const Occupancy& occupancy : background_voxels_ | std::views::values) {
    total_count += occupancy.scan_count;
    if (is_static(occupancy)) static_count += occupancy.scan_count;
  }
  return 2 * static_count < total_count;
}

std::vector<BodyBox> RobotBodyEstimator::compute_boxes() const {
  std::vector<Eigen::AlignedBox3i> boxes;
  for (const auto& [voxel, occupancy] : near_voxels_) {
    const Eigen::Vector3i corner(voxel.data());
    // A margin of one voxel on each side covers the range noise.
    if (is_static(occupancy)) boxes.emplace_back((corner.array() - 1).matrix(), (corner.array() + 2).matrix());
  }
  int max_gap = 1;
  do {
    boxes = merge_boxes(boxes, max_gap++);
  } while (boxes.size() > kMaxBodyBoxes);

  const auto to_metres = [](const Eigen::Vector3i& corner) {
    const Eigen::Vector3f corner_m = corner.cast<float>() / kNearVoxelsPerM;
    return std::array{corner_m.x(), corner_m.y(), corner_m.z()};
  };
  const auto to_body_box = [&](const Eigen::AlignedBox3i& box) {
    return BodyBox{to_metres(box.min()), to_metres(box.max())};
  };
  return {std::from_range, boxes | std::views::transform(to_body_box)};
}

}  // namespace tussock::cli
