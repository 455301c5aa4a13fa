#include "core/point_history.h"

#include <algorithm>

namespace tussock {

void PointHistory::reset(int frame_count) {
  slot_count_ = frame_count + 1;
  current_slot_ = 0;
  size_ = 0;
}

PointHistoryInput PointHistory::make_input(const Entry& current) const {
  constexpr double kMaxMeanIntervalS = 0.15;  // Objects move, and odometry drifts.
  constexpr double kMaxDistanceM = 3;
  PointHistoryInput input{};
  input.current_slot = current_slot_;
  for (int age = 1; age <= size_; ++age) {
    const int slot = (current_slot_ + slot_count_ - age) % slot_count_;
    const Entry& earlier = slots_[slot];
    const Eigen::Isometry3d T_current_earlier = current.T_map_level.inverse() * earlier.T_map_level;
    const double interval_s = current.time_s && earlier.time_s ? *current.time_s - *earlier.time_s : 0;
    if (interval_s < 0 || interval_s > kMaxMeanIntervalS * slot_count_ ||
        T_current_earlier.translation().norm() > kMaxDistanceM)
      break;

    HistoryFrame& frame = input.frames[input.frame_count++];
    frame.slot = slot;
    frame.point_count = static_cast<int>(earlier.point_count);
    Eigen::Map<Eigen::Matrix<float, 3, 3, Eigen::RowMajor>>(frame.rotation[0]) =
        T_current_earlier.linear().cast<float>();
    Eigen::Vector3f::Map(frame.translation_m) = T_current_earlier.translation().cast<float>();
  }
  return input;
}

void PointHistory::add(const Entry& current) {
  slots_[current_slot_] = current;
  current_slot_ = (current_slot_ + 1) % slot_count_;
  size_ = std::min(size_ + 1, slot_count_ - 1);
}

}  // namespace tussock
