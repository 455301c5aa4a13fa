#include "sim/shapes.h"

#include <algorithm>
#include <cmath>

namespace tussock::sim {
namespace {

constexpr double kUnboundedRangeM = 1e30;
constexpr RayInterval kUnboundedInterval{-kUnboundedRangeM, kUnboundedRangeM};

RayInterval intersect_intervals(RayInterval a, RayInterval b) {
  return {std::max(a.enter_m, b.enter_m), std::min(a.exit_m, b.exit_m)};
}

/// Returns the interval of t in which |start + t * rate| <= half_width.
RayInterval intersect_slab(double start, double rate, double half_width) {
  if (rate == 0) return std::abs(start) <= half_width ? kUnboundedInterval : RayInterval{};
  const double center = -start / rate;
  const double half = half_width / std::abs(rate);
  return {center - half, center + half};
}

/// Returns the subset of `bounds` in which a t^2 + 2 b t + c <= 0. That subset must be a single interval.
RayInterval solve_quadratic_inequality(double a, double b, double c, RayInterval bounds) {
  if (std::abs(a) < 1e-12) a = 1e-12;
  const double discriminant = b * b - a * c;
  if (discriminant < 0) return a < 0 ? bounds : RayInterval{};
  const double first = (-b - std::sqrt(discriminant)) / a;
  const double second = (-b + std::sqrt(discriminant)) / a;
  if (a > 0) return intersect_intervals(bounds, {first, second});
  const RayInterval near_nappe = intersect_intervals(bounds, {-kUnboundedRangeM, second});
  return near_nappe.empty() ? intersect_intervals(bounds, {first, kUnboundedRangeM}) : near_nappe;
}

/// Rotates and scales the world vector `a` into a shape's local frame, in which the shape spans -1 to 1.
Vec3 to_unit_frame(Vec3 a, Vec2 heading, Vec3 half_size_m) {
  const Vec2 local = rotate_2d(xy(a), {heading.x, -heading.y});
  return {local.x / half_size_m.x, local.y / half_size_m.y, a.z / half_size_m.z};
}

RayInterval intersect_shape(const Frustum& frustum, const Ray& ray) {
  const double length_m = length(frustum.to - frustum.from);
  const Vec3 axis = (1 / length_m) * (frustum.to - frustum.from);
  const Vec3 start = ray.origin - frustum.from;
  const double axial = dot(start, axis);
  const double axial_rate = dot(ray.direction, axis);
  const double taper = (frustum.to_radius_m - frustum.from_radius_m) / length_m;
  const double radius = frustum.from_radius_m + taper * axial;
  const double radius_rate = taper * axial_rate;
  return solve_quadratic_inequality(1 - axial_rate * axial_rate - radius_rate * radius_rate,
                                    dot(start, ray.direction) - axial * axial_rate - radius * radius_rate,
                                    dot(start, start) - axial * axial - radius * radius,
                                    intersect_slab(axial - length_m / 2, axial_rate, length_m / 2));
}

RayInterval intersect_shape(const Ellipsoid& ellipsoid, const Ray& ray) {
  const Vec3 start = to_unit_frame(ray.origin - ellipsoid.center, ellipsoid.heading, ellipsoid.radii_m);
  const Vec3 rate = to_unit_frame(ray.direction, ellipsoid.heading, ellipsoid.radii_m);
  return solve_quadratic_inequality(dot(rate, rate), dot(start, rate), dot(start, start) - 1, kUnboundedInterval);
}

RayInterval intersect_shape(const Box& box, const Ray& ray) {
  const Vec3 start = to_unit_frame(ray.origin - box.center, box.heading, box.half_size_m);
  const Vec3 rate = to_unit_frame(ray.direction, box.heading, box.half_size_m);
  const RayInterval interval =
      intersect_intervals(intersect_intervals(intersect_slab(start.x, rate.x, 1), intersect_slab(start.y, rate.y, 1)),
                          intersect_slab(start.z, rate.z, 1));
  if (box.clip_radius == 0 || interval.empty()) return interval;
  return solve_quadratic_inequality(dot(rate, rate), dot(start, rate),
                                    dot(start, start) - box.clip_radius * box.clip_radius, interval);
}

Box make_bounding_box(const Frustum& frustum) {
  const Vec3 half = 0.5 * (frustum.to - frustum.from);
  const double half_length_xy_m = length(xy(half));
  const double radius_m = std::max(frustum.from_radius_m, frustum.to_radius_m);
  return {frustum.from + half,
          {half_length_xy_m + radius_m, radius_m, std::abs(half.z) + radius_m},
          half_length_xy_m > 0 ? (1 / half_length_xy_m) * xy(half) : Vec2{1, 0}};
}

Box make_bounding_box(const Ellipsoid& ellipsoid) { return {ellipsoid.center, ellipsoid.radii_m, ellipsoid.heading}; }
Box make_bounding_box(const Box& box) { return box; }

}  // namespace

RayInterval intersect(const Shape& shape, const Ray& ray) {
  return std::visit([&ray](const auto& alternative) { return intersect_shape(alternative, ray); }, shape);
}

Box compute_bounding_box(const Shape& shape) {
  return std::visit([](const auto& alternative) { return make_bounding_box(alternative); }, shape);
}

}  // namespace tussock::sim
