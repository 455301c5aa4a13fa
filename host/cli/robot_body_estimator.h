#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "io/scan.h"
#include "tussock/config.h"
#include "tussock/result.h"

namespace tussock::cli {

/// Estimates the robot's body from a recording of a drive: the voxels near the lidar that are occupied in at least
/// three quarters of the scans.
class RobotBodyEstimator {
 public:
  /// Only returns within `max_body_range_m` of the lidar can belong to the body.
  RobotBodyEstimator(LidarConfig lidar, float max_body_range_m)
      : lidar_(std::move(lidar)), max_body_range_m_(max_body_range_m) {}

  /// Ignores the points that `result` labels as ground, because level ground is also static in the robot frame.
  void add_scan(const io::Scan& scan, const Result& result);

  int scan_count() const { return scan_count_; }
  /// Returns whether the scene beyond `max_body_range_m` changed. If it did not, the boxes may enclose nearby objects.
  bool has_motion() const;
  std::vector<BodyBox> compute_boxes() const;

 private:
  using VoxelIndex = std::array<int, 3>;
  struct Occupancy {
    int scan_count = 0;
    int last_scan_number = 0;  ///< Scans are numbered from 1.
  };
  using VoxelMap = std::map<VoxelIndex, Occupancy>;

  bool is_static(const Occupancy& occupancy) const { return 4 * occupancy.scan_count >= 3 * scan_count_; }

  LidarConfig lidar_;
  float max_body_range_m_;
  int scan_count_ = 0;
  // Both maps are in the robot frame.
  VoxelMap near_voxels_;
  VoxelMap background_voxels_;
};

}  // namespace tussock::cli
