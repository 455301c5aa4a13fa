// A person who walks around a robot on an obstacle course.
#pragma once

#include "sim/courses.h"
#include "sim/geometry.h"
#include "sim/random.h"
#include "sim/scene.h"

namespace tussock::sim {

/// An adult who walks straight between random waypoints, clear of solids and the ditch. Where possible, a
/// waypoint is ahead of the robot and on the other side of its route. Behind the robot, the person often follows it for
/// some seconds.
class Pedestrian {
 public:
  static constexpr RobotBody kBody{.radius_m = 0.32, .clearance_m = 0, .height_m = 1.75};
  static constexpr double kSpeedMPerS = 1;
  /// The person makes no step towards the default `RobotBody` that leaves a smaller gap between the two bodies.
  static constexpr double kMinGapM = 0.5;

  /// Starts at a random position in front of the course's start. `course` must outlive the pedestrian.
  Pedestrian(const ObstacleCourse& course, RandomGenerator rng);

  /// Advances by `duration_s`, rounded to a multiple of 0.1 s, while the robot is at `robot_position`.
  void walk(double duration_s, Vec2 robot_position);
  ObjectId add_to_scene(Scene& scene) const;
  Vec2 position() const { return position_; }

 private:
  bool is_following() const { return remaining_follow_step_count_ > 0; }
  void take_step(Vec2 robot_position);
  void select_waypoint(Vec2 robot_position);
  /// Sets `waypoint_` and returns true if the straight path to `waypoint` is free.
  bool try_waypoint(Vec2 waypoint, Vec2 robot_position);
  Vec2 compute_next_position(Vec2 waypoint) const;
  bool approaches_robot(Vec2 next_position, Vec2 robot_position) const;

  const ObstacleCourse& course_;
  RandomGenerator rng_;
  Vec2 position_;
  Vec2 waypoint_;
  Vec2 heading_{1, 0};  ///< The last step, of any length.
  int remaining_follow_step_count_ = 0;
};

}  // namespace tussock::sim
