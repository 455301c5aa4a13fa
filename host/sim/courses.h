// Walled obstacle courses for closed-loop driving tests, with exact collision checks.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/geometry.h"
#include "sim/scene.h"

namespace tussock::sim {

/// The collision volume of a robot: the vertical cylinder that it sweeps when it rotates in place.
struct RobotBody {
  double radius_m = 0.5;
  double clearance_m = 0.15;
  double height_m = 1.6;
};

/// A trench along the y axis that spans the course, except for one causeway.
struct Ditch {
  double x_m = 0;
  double width_m = 0;
  double depth_m = 0;
  double causeway_y_m = 0;
  double causeway_width_m = 0;

  /// Returns the distance from `position` to the edge of the ditch, negative inside the ditch.
  double compute_signed_distance_m(Vec2 position) const;
};

enum class Collision { kNone, kSolid, kDitch };

/// A collision and its cause.
struct Contact {
  Collision collision = Collision::kNone;
  Vec2 position{};                        ///< The position of the body's center.
  ClassId class_id = ClassId::kNoReturn;  ///< Set for `Collision::kSolid`, as is `object_id`.
  ObjectId object_id = 0;
};

/// A walled rectangle that three hazards span, in random order: a belt of tall grass that occludes rocks and posts, a
/// ditch, and a row of trees with low branches.
struct ObstacleCourse {
  static constexpr Vec2 kMinCorner{-3, -6};
  static constexpr Vec2 kMaxCorner{25, 6};

  Scene scene;
  Ditch ditch;
  Vec2 start;
  Vec2 goal;
  std::vector<Vec2> waypoints;  ///< A polyline from `start` to `goal` that is collision-free for the default body.

  /// Tests `body` at `position` against the scene's geometry.
  Contact find_contact(Vec2 position, const RobotBody& body = {}) const;
  Collision check_collision(Vec2 position, const RobotBody& body = {}) const {
    return find_contact(position, body).collision;
  }
  /// Returns the first collision on the straight segment between `from` and `to`.
  Contact find_segment_contact(Vec2 from, Vec2 to, const RobotBody& body = {}) const;
  Collision check_segment_collision(Vec2 from, Vec2 to, const RobotBody& body = {}) const {
    return find_segment_contact(from, to, body).collision;
  }
};

enum class GrassDensity {
  kSparse,  ///< Grass up to 0.9 m high, with a mean free path of at least 0.33 m. Posts are at least 8 cm thick.
  kDense,   ///< Grass up to 1.3 m high and twice as dense, as in `make_random_scene`. Posts are at least 4 cm thick.
};

ObstacleCourse make_random_course(std::uint64_t seed, GrassDensity density = GrassDensity::kSparse);

}  // namespace tussock::sim
