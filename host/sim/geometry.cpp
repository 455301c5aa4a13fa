#include "sim/geometry.h"

#include <cmath>

namespace tussock::sim {

double length(Vec2 a) { return std::sqrt(a.x * a.x + a.y * a.y); }
double length(Vec3 a) { return std::sqrt(dot(a, a)); }

// Evaluates Taylor series, because std::sin and std::cos round differently from one C library to the next.
Vec2 make_unit_vector(double angle_deg) {
  constexpr double kRadiansPerDegree = 0.017453292519943295;
  const double angle = std::remainder(angle_deg, 360.0) * kRadiansPerDegree;
  double cosine = 1;
  double sine = 1;
  for (int power = 28; power > 0; power -= 2) {
    cosine = 1 - cosine * angle * angle / (power * (power - 1));
    sine = 1 - sine * angle * angle / (power * (power + 1));
  }
  return {cosine, sine * angle};
}

Vec3 make_direction(double azimuth_deg, double elevation_deg) {
  const Vec2 elevation = make_unit_vector(elevation_deg);
  const Vec2 horizontal = elevation.x * make_unit_vector(azimuth_deg);
  return {horizontal.x, horizontal.y, elevation.y};
}

Axes::Axes(const Pose& pose) {
  const auto rotate_to_world = [&pose](Vec3 a) {
    const Vec2 y_z = rotate_2d({a.y, a.z}, make_unit_vector(pose.roll_deg));
    const Vec2 z_x = rotate_2d({y_z.y, a.x}, make_unit_vector(pose.pitch_deg));
    const Vec2 x_y = rotate_2d({z_x.y, y_z.x}, make_unit_vector(pose.yaw_deg));
    return Vec3{x_y.x, x_y.y, z_x.x};
  };
  x = rotate_to_world({1, 0, 0});
  y = rotate_to_world({0, 1, 0});
  z = rotate_to_world({0, 0, 1});
}

}  // namespace tussock::sim
