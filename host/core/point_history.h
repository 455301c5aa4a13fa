#pragma once

#include <Eigen/Geometry>
#include <array>
#include <cstddef>
#include <optional>

#include "kernels/obstacles/shape/history.h"

namespace tussock {

/// Tracks which recent frames of one lidar the shape stage has stored, and their poses.
class PointHistory {
 public:
  struct Entry {
    Eigen::Isometry3d T_map_level = Eigen::Isometry3d::Identity();
    std::optional<double> time_s;
    std::size_t point_count = 0;
  };

  /// Discards all frames, and from now on keeps up to `frame_count`.
  void reset(int frame_count);
  void clear() { size_ = 0; }

  /// Returns the stored frames that are close to `current` in time and position.
  PointHistoryInput make_input(const Entry& current) const;
  /// Records a frame that has run with `make_input(current)`.
  void add(const Entry& current);

 private:
  std::array<Entry, kMaxHistoryFrameCount + 1> slots_{};
  int slot_count_ = 1;
  int current_slot_ = 0;
  int size_ = 0;
};

}  // namespace tussock
