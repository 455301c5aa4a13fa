#pragma once

#include <Eigen/Core>
#include <optional>

#include "kernels/map/counters.h"
#include "tussock/map.h"

namespace tussock {

/// Carries the ground alignment from each frame to the next. `motion_m` is the robot's horizontal displacement since
/// the last frame.
class PoseRefiner {
 public:
  AlignmentPrior predict_prior(const Eigen::Vector2d& motion_m, double elapsed_s) const;
  /// `prior` is what the frame was given.
  void add_alignment(const AlignmentPrior& prior, const GroundAlignment& alignment, const Eigen::Vector2d& motion_m,
                     double elapsed_s);
  void reset() { *this = {}; }

 private:
  Eigen::Vector2d slope_ = Eigen::Vector2d::Zero();
  double height_offset_m_ = 0;
  // Sums over about the last second. A slow robot with poses in a wrong frame has a small error in every frame.
  double recent_correction_m_ = 0;
  double recent_distance_m_ = 0;
};

/// Returns nothing unless the frame was compared with the map.
std::optional<PoseCorrection> get_pose_correction(const GroundAlignment& alignment, const MapPlacement& placement);

}  // namespace tussock
