#include "core/map/map_window.h"

#include <algorithm>
#include <cmath>

#include "core/map/poses.h"
#include "core/map/rolling_map.h"
#include "core/map/world_levelling.h"

namespace tussock {
namespace {

/// The assumed interval between frames that have no timestamps.
constexpr double kDefaultFramePeriodS = 0.1;

double compute_interval_s(std::optional<double> from_s, std::optional<double> to_s) {
  return from_s && to_s ? *to_s - *from_s : kDefaultFramePeriodS;
}

/// Returns nothing unless the interval suits a velocity estimate. An assumed frame period does not: deskewing with it
/// could distort the sweep more than the motion does.
std::optional<double> get_velocity_interval_s(const TimedPose& previous, const TimedPose& current) {
  constexpr double kMinIntervalS = 0.005;  // Over a shorter interval, pose noise exceeds the motion.
  constexpr double kMaxIntervalS = 0.5;    // Over a longer interval, the velocity may have changed.
  if (!previous.time_s || !current.time_s) return std::nullopt;
  const double interval_s = *current.time_s - *previous.time_s;
  return interval_s >= kMinIntervalS && interval_s <= kMaxIntervalS ? std::optional(interval_s) : std::nullopt;
}

Eigen::Vector3d compute_displacement_m(const TimedPose& from, const TimedPose& to) {
  return to_isometry(to.T_map_robot).translation() - to_isometry(from.T_map_robot).translation();
}

}  // namespace

MapStatus get_final_status(const MapStep& step, const MapCounters& counters) {
  return counters.alignment.outcome == AlignmentOutcome::kMismatch ? MapStatus::kPoseMismatch : step.status;
}

MapWindow::MapWindow(const Config& config)
    : config_(config.map),
      side_(compute_map_side(config.map)),
      lidars_{config.lidar},
      motions_(config.more_lidars.size() + 1),
      tracker_(static_cast<int>(motions_.size())) {
  lidars_.insert(lidars_.end(), config.more_lidars.begin(), config.more_lidars.end());
}

MapStep MapWindow::compute_step(const Frame& frame) const {
  MapStep step;
  locate_frame(frame, step);
  if (!config_.enabled) {
    step.status = MapStatus::kOff;
    return step;
  }
  step.origin_x_m = compute_origin_m(step.pose.T_map_robot.rows[0][3]);
  step.origin_y_m = compute_origin_m(step.pose.T_map_robot.rows[1][3]);

  MapPlacement& placement = step.placement;
  placement.previous_buffer = current_buffer_;
  placement.column_shift = side_;
  placement.row_shift = side_;
  placement.has_moved = true;
  std::optional<Twist> velocity = frame.velocity;
  if (last_step_ && step.status == MapStatus::kUpdated) {
    continue_map(*last_step_, step);
    if (const std::optional<LidarMotion>& motion = motions_[frame.lidar]; motion && !velocity) {
      if (const std::optional<double> interval_s = get_velocity_interval_s(motion->pose, step.pose))
        velocity = compute_velocity(motion->pose.T_map_robot, step.pose.T_map_robot, *interval_s);
    }
  }
  const bool is_stationary =
      step.status == MapStatus::kUpdated && placement.column_shift == 0 && placement.row_shift == 0;
  if (step.status == MapStatus::kStarted || (is_clear_radius_pending_ && is_stationary)) {
    placement.clear_radius_m = config_.clear_start_radius_m;
  }
  if (frame.cloud.time.type == FieldType::kAbsent) velocity.reset();
  placement.needs_deskew = velocity.has_value();
  step.velocity = velocity.value_or(Twist{});
  set_placement_pose(lidars_[frame.lidar], step.pose.T_map_robot, step.velocity, step.origin_x_m, step.origin_y_m,
                     placement);
  return step;
}

/// Sets the step's lidar, status, map frame and pose.
void MapWindow::locate_frame(const Frame& frame, MapStep& step) const {
  step.lidar = frame.lidar;
  step.pose.time_s = frame.time_s;
  step.status = MapStatus::kSingleFrame;
  if (!frame.T_world_robot) return;
  const auto set_map_frame = [&](const WorldPose& T_map_world) {
    step.T_map_world = T_map_world;
    step.pose.T_map_robot = to_isometry(T_map_world) * to_isometry(*frame.T_world_robot);
  };
  set_map_frame(levelling_rotation_);
  step.status = compute_status(step.pose, motions_[frame.lidar]);
  if (step.status != MapStatus::kUpdated)
    set_map_frame(level_world_by_pose(*frame.T_world_robot, lidars_, levelling_rotation_));
}

void MapWindow::continue_map(const MapStep& previous, MapStep& step) const {
  constexpr double kMaxElapsedS = 1e9;  // Keeps cell ages finite for any timestamps.
  constexpr double kViewpointToleranceM = 0.01;
  constexpr double kViewpointToleranceDeg = 0.05;
  MapPlacement& placement = step.placement;
  placement.column_shift = compute_cell_shift(previous.origin_x_m, step.origin_x_m);
  placement.row_shift = compute_cell_shift(previous.origin_y_m, step.origin_y_m);
  placement.elapsed_s =
      static_cast<float>(std::clamp(compute_interval_s(latest_time_s_, step.pose.time_s), 0.0, kMaxElapsedS));
  placement.has_moved = compute_distance_m(viewpoint_, step.pose.T_map_robot) > kViewpointToleranceM ||
                        compute_rotation_angle_deg(viewpoint_, step.pose.T_map_robot) > kViewpointToleranceDeg;
  placement.prior =
      pose_refiner_.predict_prior(compute_displacement_m(previous.pose, step.pose).head<2>(), placement.elapsed_s);
  if (const std::optional<LidarMotion>& motion = motions_[step.lidar])
    placement.lidar_motion_m = static_cast<float>(compute_displacement_m(motion->pose, step.pose).norm());
  placement.tracks = tracker_.predict_tracks(get_grid(step), placement.elapsed_s);
}

void MapWindow::commit_step(const MapStep& step, const MapCounters& counters, bool is_frame_ok) {
  const MapPlacement& placement = step.placement;
  current_buffer_ = 1 - current_buffer_;
  is_clear_radius_pending_ = placement.clear_radius_m > 0 && !is_frame_ok;
  if (get_final_status(step, counters) != MapStatus::kUpdated) reset();
  if (step.status == MapStatus::kSingleFrame) return;
  levelling_rotation_ = step.T_map_world;
  if (step.status == MapStatus::kStarted && level_by_ground(step, counters.alignment)) return;

  const Eigen::Vector2d motion_m =
      compute_displacement_m(last_step_ ? last_step_->pose : step.pose, step.pose).head<2>();
  pose_refiner_.add_alignment(placement.prior, counters.alignment, motion_m, placement.elapsed_s);
  tracker_.update_tracks(detection_finder_.find_detections(counters, get_grid(step)), counters.hidden_cell_counts,
                         placement.elapsed_s, to_isometry(step.pose.T_map_robot).translation().head<2>());
  record_motion(step);
}

bool MapWindow::level_by_ground(const MapStep& step, const GroundAlignment& alignment) {
  if (alignment.outcome != AlignmentOutcome::kPlanarGround || !to_isometry(levelling_rotation_).linear().isIdentity() ||
      !is_world_at_unconfigured_lidar(step.pose.T_map_robot, lidars_[step.lidar])) {
    return false;
  }
  const std::optional<WorldPose> rotation = level_world_by_ground(alignment.fit);
  levelling_rotation_ = rotation.value_or(levelling_rotation_);
  return rotation.has_value();
}

void MapWindow::record_motion(const MapStep& step) {
  std::optional<LidarMotion>& motion = motions_[step.lidar];
  std::optional<Eigen::Vector3d> velocity_m_per_s;
  if (const auto interval_s = motion ? get_velocity_interval_s(motion->pose, step.pose) : std::nullopt)
    velocity_m_per_s = compute_displacement_m(motion->pose, step.pose) / *interval_s;
  motion = {step.pose, velocity_m_per_s};
  last_step_ = step;
  if (step.placement.has_moved) viewpoint_ = step.pose.T_map_robot;
  if (compute_interval_s(latest_time_s_, step.pose.time_s) > 0) latest_time_s_ = step.pose.time_s;
}

void MapWindow::reset() {
  last_step_.reset();
  latest_time_s_.reset();
  std::ranges::fill(motions_, std::nullopt);
  pose_refiner_.reset();
  tracker_.reset();
}

MapStatus MapWindow::compute_status(const TimedPose& pose, const std::optional<LidarMotion>& motion) const {
  if (!last_step_) return MapStatus::kStarted;
  if (motion && compute_interval_s(motion->pose.time_s, pose.time_s) < 0) return MapStatus::kTimeRanBack;
  const bool has_jumped = exceeds_speed_limits(last_step_->pose, pose) || (motion && is_discontinuous(*motion, pose));
  return has_jumped ? MapStatus::kPoseJumped : MapStatus::kUpdated;
}

bool MapWindow::exceeds_speed_limits(const TimedPose& previous, const TimedPose& current) const {
  // The difference that is allowed between two poses with equal timestamps.
  constexpr double kJitterM = 0.3;
  constexpr double kJitterDeg = 3;
  const double interval_s = std::abs(compute_interval_s(previous.time_s, current.time_s));
  return compute_distance_m(previous.T_map_robot, current.T_map_robot) >
             kJitterM + config_.max_speed_m_per_s * interval_s ||
         compute_rotation_angle_deg(previous.T_map_robot, current.T_map_robot) >
             kJitterDeg + config_.max_turn_deg_per_s * interval_s;
}

/// Whether the position is further from its prediction than any acceleration explains. A horizontal step of 1 m is
/// within the speed limits, and flat ground does not reveal it.
bool MapWindow::is_discontinuous(const LidarMotion& motion, const TimedPose& current) {
  constexpr double kJitterM = 0.4;
  constexpr double kTimestampJitterFraction = 0.2;
  constexpr double kMaxAccelerationMPerS2 = 20;
  const std::optional<double> interval_s = get_velocity_interval_s(motion.pose, current);
  if (!interval_s || !motion.velocity_m_per_s) return false;
  const Eigen::Vector3d predicted_m = *motion.velocity_m_per_s * *interval_s;
  return (compute_displacement_m(motion.pose, current) - predicted_m).norm() >
         kJitterM + kTimestampJitterFraction * predicted_m.norm() +
             kMaxAccelerationMPerS2 / 2 * *interval_s * *interval_s;
}

MapGrid MapWindow::get_grid(const MapStep& step) const {
  return {{step.origin_x_m, step.origin_y_m}, config_.cell_size_m, side_};
}

double MapWindow::compute_origin_m(double robot_position_m) const {
  return (std::round(robot_position_m / config_.cell_size_m) - 0.5 * side_) * config_.cell_size_m;
}

int MapWindow::compute_cell_shift(double old_origin_m, double new_origin_m) const {
  const double shift = std::round((new_origin_m - old_origin_m) / config_.cell_size_m);
  return std::abs(shift) < side_ ? static_cast<int>(shift) : side_;
}

}  // namespace tussock
