#include "core/map/object_tracker.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "kernels/common/platform.h"

namespace tussock {
namespace {

using Eigen::Vector2d;

constexpr double kMarginM = 0.5;  ///< The error of a predicted position, apart from acceleration.

// What can start a track, and continue it until it is moving.
constexpr int kMinCellCount = 2;
constexpr float kMinHeightM = 0.4F;
constexpr double kMaxRadiusM = 3;

// A track is moving after this many detections, if its displacement exceeds its radius by this distance. The centre of
// a static obstacle that comes into view bit by bit moves by no more than its radius.
constexpr int kMinDetectionCount = 3;
constexpr double kMinDisplacementM = 0.3;
constexpr double kStationaryTimeoutS = 30;  ///< After this time without a displacement, an object is static.

constexpr double kMaxPredictionS = 1;  ///< After a longer loss, only a newly confirmed track can release a hidden one.
constexpr double kMaxReachM = 5;
// A hidden track ends after this time, unless it is near the robot. Further away, the robot will observe the region
// before it enters it, but it can never observe its own blind zone.
constexpr double kHiddenTimeoutS = 5;
constexpr double kNearRobotM = 5;
/// Further away, an object is usually lost because too few beams hit it, and few would show where it is not.
constexpr double kMaxHiddenDistanceM = 15;

/// A detection that touches a static obstacle may be the newly visible end of a fence.
bool can_confirm_track(const Detection& detection) {
  return detection.is_certain && !detection.touches_static && detection.cell_count >= kMinCellCount &&
         detection.height_m >= kMinHeightM && detection.radius_m <= kMaxRadiusM;
}

MapDisc to_disc(const MapGrid& grid, const Vector2d& center_m, double radius_m) {
  const Eigen::Vector2f center = ((center_m - grid.origin_m) / grid.cell_size_m).cast<float>();
  return {center.x(), center.y(), static_cast<float>(radius_m / grid.cell_size_m)};
}

}  // namespace

Vector2d ObjectTracker::Track::predict_position_m(double elapsed_s) const {
  return detection.center_m + velocity_m_per_s * std::min(unobserved_s + elapsed_s, 2 * kMaxPredictionS);
}

double ObjectTracker::Track::compute_gate_radius_m() const {
  constexpr double kMaxVelocityErrorMPerS = 2;
  constexpr double kMaxVehicleSpeedMPerS = 15;
  constexpr double kMaxFirstStepM = 1.5;
  // A tentative track must keep its velocity, so that unrelated detections seldom confirm it.
  const double velocity_error_m =
      (state == State::kTentative ? 0 : kMaxVelocityErrorMPerS) * std::min(unobserved_s, kMaxPredictionS);
  const double first_step_m = std::min(kMaxVehicleSpeedMPerS * unobserved_s, kMaxFirstStepM);
  return kMarginM + detection.radius_m / 2 + (detection_count == 1 ? first_step_m : velocity_error_m);
}

double ObjectTracker::Track::compute_max_speed_m_per_s() const {
  constexpr double kWalkingSpeedMPerS = 1.5;
  return std::max(1.5 * velocity_m_per_s.norm(), kWalkingSpeedMPerS);
}

double ObjectTracker::Track::compute_reach_m(double elapsed_s) const {
  return detection.radius_m + std::min(compute_max_speed_m_per_s() * (unobserved_s + elapsed_s), kMaxReachM);
}

MapTracks ObjectTracker::predict_tracks(const MapGrid& grid, double elapsed_s) const {
  constexpr double kTrailMarginM = 0.3;
  MapTracks result{};
  for (const Track& track : tracks_) {
    const Detection& detection = track.detection;
    if (track.state == State::kHidden) {
      const MapDisc reach = to_disc(grid, detection.center_m, track.compute_reach_m(elapsed_s));
      const double step_cells = std::ceil(track.compute_max_speed_m_per_s() * elapsed_s / grid.cell_size_m);
      result.hidden[result.hidden_count++] = {reach, track.missed_frame_count == lidar_count_ ? reach.radius : 0,
                                              static_cast<int>(std::clamp<double>(step_cells, 1, kMaxLaneCount)),
                                              track.max_height_m};
    } else if (track.state != State::kUnused) {
      const double gate_radius_m = detection.radius_m + kMarginM + std::min(elapsed_s, kMaxPredictionS);
      result.visible[result.visible_count++] = {to_disc(grid, detection.center_m, detection.radius_m),
                                                to_disc(grid, track.predict_position_m(elapsed_s), gate_radius_m),
                                                to_disc(grid, track.trail_start_m, detection.radius_m + kTrailMarginM),
                                                track.state == State::kMoving};
    }
  }
  return result;
}

void ObjectTracker::update_tracks(std::span<const Detection> detections, std::span<const int> hidden_cell_counts,
                                  double elapsed_s, const Vector2d& robot_position_m) {
  auto hidden_cell_count = hidden_cell_counts.begin();
  for (Track& track : tracks_) {
    const bool is_nowhere = track.state == State::kHidden && *hidden_cell_count++ == 0;
    if (is_nowhere && track.unobserved_s > kMaxPredictionS) track = {};
    track.unobserved_s += elapsed_s;
    track.anchored_s += elapsed_s;
    track.missed_frame_count = std::min(track.missed_frame_count + 1, 2 * lidar_count_ + 1);
  }
  DetectionFlags is_assigned{};
  for (const State state : {State::kMoving, State::kHidden, State::kTentative})
    associate_detections(state, detections, is_assigned);
  for (Track& track : tracks_) {
    if (track.missed_frame_count > 0) handle_missed_detection(track, robot_position_m);
  }
  for (std::size_t i = 0; i < detections.size(); ++i) {
    if (!is_assigned[i]) start_track(detections[i], robot_position_m);
  }
}

/// Repeatedly assigns the nearest pair of a track in `state` and a detection in its gate.
void ObjectTracker::associate_detections(State state, std::span<const Detection> detections,
                                         DetectionFlags& is_assigned) {
  while (true) {
    Track* best_track = nullptr;
    std::size_t best_index = 0;
    double min_distance_m = std::numeric_limits<double>::infinity();
    for (Track& track : tracks_) {
      const bool is_lost = track.missed_frame_count > 2 * lidar_count_ && track.unobserved_s > kMaxPredictionS;
      if (track.state != state || track.missed_frame_count == 0 || is_lost) continue;
      const Vector2d predicted_m = track.predict_position_m(0);
      const double gate_radius_m = track.compute_gate_radius_m();
      for (std::size_t i = 0; i < detections.size(); ++i) {
        const double distance_m = (detections[i].center_m - predicted_m).norm();
        if (state == State::kTentative && !can_confirm_track(detections[i])) continue;
        if (is_assigned[i] || detections[i].radius_m > kMaxRadiusM ||
            distance_m >= std::min(gate_radius_m, min_distance_m))
          continue;
        best_track = &track;
        best_index = i;
        min_distance_m = distance_m;
      }
    }
    if (best_track == nullptr) return;
    is_assigned[best_index] = true;
    add_detection(*best_track, detections[best_index]);
  }
}

void ObjectTracker::add_detection(Track& track, const Detection& detection) {
  constexpr double kVelocityTimeConstantS = 0.2;
  constexpr double kMinIntervalS = 0.05;  // Two lidars may observe an object at almost the same time.
  const Vector2d previous_m = track.detection.center_m;
  const double interval_s = std::max(track.unobserved_s, kMinIntervalS);
  const double gain = track.detection_count == 1 ? 1 : interval_s / (interval_s + kVelocityTimeConstantS);
  track.velocity_m_per_s += gain * ((detection.center_m - previous_m) / interval_s - track.velocity_m_per_s);

  // The last frame has removed the trail up to the previous position, except for the object's own extent.
  const Vector2d trail_m = track.trail_start_m - previous_m;
  if (const double max_length_m = track.detection.radius_m + kMarginM;
      track.state != State::kTentative && trail_m.norm() > max_length_m) {
    track.trail_start_m = previous_m + trail_m.normalized() * max_length_m;
  }
  track.detection = detection;
  track.detection_count = std::min(track.detection_count + 1, kMinDetectionCount);
  track.max_height_m = std::max(track.max_height_m, detection.height_m);
  track.unobserved_s = 0;
  track.missed_frame_count = 0;

  const bool is_displaced = (detection.center_m - track.anchor_m).norm() > detection.radius_m + kMinDisplacementM;
  if (track.state == State::kTentative) {
    if (!is_displaced || track.detection_count < kMinDetectionCount) return;
    if (track.emerged_from_hidden) release_hidden_track(track);
  }
  track.state = State::kMoving;
  if (is_displaced) {
    track.anchor_m = detection.center_m;
    track.anchored_s = 0;
  }
  if (track.anchored_s > kStationaryTimeoutS) track = {};
}

void ObjectTracker::handle_missed_detection(Track& track, const Vector2d& robot_position_m) const {
  if (track.state == State::kMoving && track.missed_frame_count >= lidar_count_) track.state = State::kHidden;
  if (track.state == State::kTentative && track.missed_frame_count > lidar_count_) track = {};
  if (track.state != State::kHidden) return;
  const double max_distance_m = track.unobserved_s > kHiddenTimeoutS ? kNearRobotM : kMaxHiddenDistanceM;
  if ((track.detection.center_m - robot_position_m).norm() > max_distance_m) track = {};
}

/// Ends the nearest hidden track that `emerged` may be. A much taller object is another one.
void ObjectTracker::release_hidden_track(const Track& emerged) {
  constexpr float kHeightToleranceM = 0.5F;
  Track* nearest = nullptr;
  double min_distance_m = std::numeric_limits<double>::infinity();
  for (Track& track : tracks_) {
    const double distance_m = (track.detection.center_m - emerged.anchor_m).norm();
    if (track.state == State::kHidden && emerged.max_height_m < track.max_height_m + kHeightToleranceM &&
        distance_m < std::min(track.compute_reach_m(0) + kMarginM, min_distance_m)) {
      nearest = &track;
      min_distance_m = distance_m;
    }
  }
  if (nearest != nullptr) *nearest = {};
}

void ObjectTracker::start_track(const Detection& detection, const Vector2d& robot_position_m) {
  if (!can_confirm_track(detection)) return;
  const Track started{.state = State::kTentative,
                      .detection = detection,
                      .trail_start_m = detection.center_m,
                      .anchor_m = detection.center_m,
                      .detection_count = 1,
                      .max_height_m = detection.height_m,
                      .emerged_from_hidden = detection.touches_hidden};
  // If all tracks are in use, the least important one is replaced.
  const auto compute_importance = [&](const Track& track) {
    constexpr double kTentativePenaltyM = 10;
    if (track.state == State::kUnused) return -std::numeric_limits<double>::infinity();
    return -(track.detection.center_m - robot_position_m).norm() -
           (track.state == State::kTentative ? kTentativePenaltyM : 0);
  };
  Track& replaced = *std::ranges::min_element(tracks_, {}, compute_importance);
  if (compute_importance(replaced) < compute_importance(started)) replaced = started;
}

}  // namespace tussock
