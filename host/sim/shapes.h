// The convex shapes that objects are made of.
#pragma once

#include <variant>

#include "sim/geometry.h"

namespace tussock::sim {

/// A truncated cone or a cylinder, along any axis.
struct Frustum {
  Vec3 from;
  Vec3 to;
  double from_radius_m = 0;
  double to_radius_m = 0;
};

struct Ellipsoid {
  Vec3 center;
  Vec3 radii_m;
  Vec2 heading{1, 0};  ///< The direction of the local x axis, as a unit vector.
};

struct Box {
  Vec3 center;
  Vec3 half_size_m;
  Vec2 heading{1, 0};  ///< The direction of the local x axis, as a unit vector.
  /// If positive, rounds the box: only the part inside the ellipsoid with this multiple of `half_size_m` remains. 1
  /// gives that ellipsoid, and the square root of 3 gives the whole box.
  double clip_radius = 0;
};

using Shape = std::variant<Frustum, Ellipsoid, Box>;

/// The interval of ranges in which a ray's line is inside a shape. Ranges behind the origin are negative.
struct RayInterval {
  double enter_m = 0;
  double exit_m = 0;

  bool empty() const { return enter_m >= exit_m; }
};

RayInterval intersect(const Shape& shape, const Ray& ray);

/// Returns an oriented box that contains `shape`.
Box compute_bounding_box(const Shape& shape);

}  // namespace tussock::sim
