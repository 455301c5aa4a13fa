#include "core/map/pose_refiner.h"

#include <algorithm>
#include <cmath>

#include "common/angles.h"

namespace tussock {
namespace {

/// Returns the weight that the recent sums keep after `elapsed_s`.
double compute_decay(double elapsed_s) {
  constexpr double kTimeConstantS = 1;
  return kTimeConstantS / (kTimeConstantS + elapsed_s);
}

/// Planar odometry misses a change of the ground's slope, so the tolerance grows with the distance.
double compute_height_tolerance_m(double distance_m) {
  constexpr double kToleranceM = 0.35;
  constexpr double kTolerancePerM = 0.15;
  return kToleranceM + kTolerancePerM * distance_m;
}

}  // namespace

AlignmentPrior PoseRefiner::predict_prior(const Eigen::Vector2d& motion_m, double elapsed_s) const {
  constexpr double kLevellingDistanceM = 30;  // Over this distance, the map returns to the attitude of the poses.
  const double distance_m = motion_m.norm();
  const double decay = compute_decay(elapsed_s);
  const double tolerance_m = compute_height_tolerance_m(distance_m);
  const double recent_tolerance_m = compute_height_tolerance_m(decay * recent_distance_m_ + distance_m);
  const double recent_m = decay * recent_correction_m_;
  return {.slope = {static_cast<float>(slope_.x()), static_cast<float>(slope_.y())},
          .slope_gain = static_cast<float>(kLevellingDistanceM / (kLevellingDistanceM + distance_m)),
          .height_offset_m = static_cast<float>(height_offset_m_ + slope_.dot(motion_m)),
          .min_height_m = static_cast<float>(std::max(-tolerance_m, -recent_tolerance_m - recent_m)),
          .max_height_m = static_cast<float>(std::min(tolerance_m, recent_tolerance_m - recent_m))};
}

void PoseRefiner::add_alignment(const AlignmentPrior& prior, const GroundAlignment& alignment,
                                const Eigen::Vector2d& motion_m, double elapsed_s) {
  const double decay = alignment.outcome == AlignmentOutcome::kMismatch ? 0 : compute_decay(elapsed_s);
  slope_ = {alignment.applied.slope[0], alignment.applied.slope[1]};
  height_offset_m_ = double{prior.height_offset_m} + alignment.applied.height_m;
  recent_correction_m_ = decay * recent_correction_m_ + alignment.applied.height_m;
  recent_distance_m_ = decay * recent_distance_m_ + motion_m.norm();
}

std::optional<PoseCorrection> get_pose_correction(const GroundAlignment& alignment, const MapPlacement& placement) {
  if (alignment.outcome != AlignmentOutcome::kAligned && alignment.outcome != AlignmentOutcome::kMismatch)
    return std::nullopt;
  const float* slope = alignment.fit.slope;
  const double forward_slope = slope[0] * placement.heading_cos + slope[1] * placement.heading_sin;
  const double left_slope = slope[1] * placement.heading_cos - slope[0] * placement.heading_sin;
  return PoseCorrection{.height_m = alignment.fit.height_m,
                        .roll_deg = static_cast<float>(degrees(std::atan(left_slope))),
                        .pitch_deg = static_cast<float>(degrees(std::atan(-forward_slope))),
                        .residual_m = alignment.residual_m};
}

}  // namespace tussock
