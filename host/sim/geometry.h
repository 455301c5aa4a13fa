// Vectors and poses. Only correctly rounded IEEE 754 operations are used, so results are identical on all platforms.
#pragma once

namespace tussock::sim {

struct Vec2 {
  double x = 0;
  double y = 0;
};

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator*(double scale, Vec2 a) { return {scale * a.x, scale * a.y}; }
constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(double scale, Vec3 a) { return {scale * a.x, scale * a.y, scale * a.z}; }
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
constexpr Vec2 xy(Vec3 a) { return {a.x, a.y}; }
constexpr Vec3 make_z_offset(double height_m) { return {0, 0, height_m}; }
double length(Vec2 a);
double length(Vec3 a);

/// Returns the cosine and sine of `angle_deg`, which is counter-clockwise from +x.
Vec2 make_unit_vector(double angle_deg);

/// Returns the unit vector at `azimuth_deg` from +x and `elevation_deg` above the xy plane.
Vec3 make_direction(double azimuth_deg, double elevation_deg);

/// Rotates `a` by the angle whose cosine and sine are `rotation`.
constexpr Vec2 rotate_2d(Vec2 a, Vec2 rotation) {
  return {a.x * rotation.x - a.y * rotation.y, a.x * rotation.y + a.y * rotation.x};
}

struct Ray {
  Vec3 origin;
  Vec3 direction;  ///< A unit vector.

  constexpr Vec3 get_point(double range_m) const { return origin + range_m * direction; }
};

/// A sensor's pose in the world frame. As in REP 103: roll about x, then pitch about y, then yaw about z, on fixed
/// axes.
struct Pose {
  Vec3 position_m{0, 0, 1.5};
  double roll_deg = 0;
  double pitch_deg = 0;  ///< A positive pitch tilts the x axis down.
  double yaw_deg = 0;
};

/// The rotation of a pose, as the sensor's unit axes in the world frame.
struct Axes {
  explicit Axes(const Pose& pose);

  /// Rotates the direction `a` from the sensor frame into the world frame.
  Vec3 to_world(Vec3 a) const { return a.x * x + a.y * y + a.z * z; }

  Vec3 x;
  Vec3 y;
  Vec3 z;
};

}  // namespace tussock::sim
