#include "sim/pedestrian.h"

#include <cmath>
#include <ranges>

#include "common/angles.h"
#include "sim/objects.h"

namespace tussock::sim {
namespace {

constexpr double kStepDurationS = 0.1;
constexpr double kStepLengthM = Pedestrian::kSpeedMPerS * kStepDurationS;

}  // namespace

Pedestrian::Pedestrian(const ObstacleCourse& course, RandomGenerator rng) : course_(course), rng_(rng) {
  do {
    position_ = course.start + Vec2{rng_.uniform(3, 6), rng_.uniform(-3, 3)};
  } while (course.check_collision(position_, kBody) != Collision::kNone);
  waypoint_ = position_;
}

void Pedestrian::walk(double duration_s, Vec2 robot_position) {
  for (auto step = std::lround(duration_s / kStepDurationS); step > 0; --step) take_step(robot_position);
}

ObjectId Pedestrian::add_to_scene(Scene& scene) const {
  // Rounding hides the differences between the C libraries' std::atan2.
  return add_person(scene, position_, std::round(degrees(std::atan2(heading_.y, heading_.x))), kBody.height_m);
}

void Pedestrian::take_step(Vec2 robot_position) {
  if (!is_following() && (length(waypoint_ - position_) < kStepLengthM ||
                          approaches_robot(compute_next_position(waypoint_), robot_position))) {
    select_waypoint(robot_position);
  }
  // When the following ends, `waypoint_` is reached, so the next step selects another.
  if (is_following()) waypoint_ = --remaining_follow_step_count_ > 0 ? robot_position : position_;
  const Vec2 next_position = compute_next_position(waypoint_);
  if (course_.check_collision(next_position, kBody) != Collision::kNone) {
    remaining_follow_step_count_ = 0;
    waypoint_ = position_;
  } else if (length(next_position - position_) > 0 && !approaches_robot(next_position, robot_position)) {
    heading_ = next_position - position_;
    position_ = next_position;
  }
}

void Pedestrian::select_waypoint(Vec2 robot_position) {
  constexpr int kAttemptCount = 30;
  constexpr double kFollowProbability = 0.5;
  constexpr double kPassProbability = 0.15;
  waypoint_ = position_;
  const bool is_behind_robot = position_.x < robot_position.x;
  if (is_behind_robot && rng_.bernoulli(kFollowProbability) && try_waypoint(robot_position, robot_position)) {
    remaining_follow_step_count_ = static_cast<int>(rng_.uniform(3, 8) / kStepDurationS);
    return;
  }
  const double side = position_.y > robot_position.y ? -1 : 1;
  // A waypoint beside the robot lets it pass, after which the person can follow it.
  if (rng_.bernoulli(kPassProbability) &&
      try_waypoint(robot_position + Vec2{rng_.uniform(0, 2), -side * rng_.uniform(1.4, 2)}, robot_position)) {
    return;
  }
  for (int attempt = 0; attempt < kAttemptCount; ++attempt) {
    if (try_waypoint(robot_position + Vec2{rng_.uniform(3, 8), side * rng_.uniform(0.3, 1.5)}, robot_position)) return;
  }
  // The course's waypoints lead around the ditch.
  for (const Vec2 waypoint : course_.waypoints | std::views::reverse) {
    const bool is_ahead = waypoint.x > position_.x + kStepLengthM && waypoint.x < robot_position.x + 8;
    if (is_ahead && try_waypoint(waypoint, robot_position)) return;
  }
  for (int attempt = 0; attempt < kAttemptCount; ++attempt) {
    if (try_waypoint(position_ + Vec2{rng_.uniform(-3, 3), rng_.uniform(-3, 3)}, robot_position)) return;
  }
}

bool Pedestrian::try_waypoint(Vec2 waypoint, Vec2 robot_position) {
  if (approaches_robot(compute_next_position(waypoint), robot_position) ||
      course_.check_segment_collision(position_, waypoint, kBody) != Collision::kNone) {
    return false;
  }
  waypoint_ = waypoint;
  return true;
}

Vec2 Pedestrian::compute_next_position(Vec2 waypoint) const {
  const double distance_m = length(waypoint - position_);
  return distance_m <= kStepLengthM ? waypoint : position_ + (kStepLengthM / distance_m) * (waypoint - position_);
}

bool Pedestrian::approaches_robot(Vec2 next_position, Vec2 robot_position) const {
  const double distance_m = length(next_position - robot_position);
  return distance_m < RobotBody{}.radius_m + kMinGapM + kBody.radius_m &&
         distance_m < length(position_ - robot_position);
}

}  // namespace tussock::sim
