#include "sim/photo.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <format>
#include <utility>
#include <vector>

#include "sim/noise.h"
#include "sim/ray_caster.h"
#include "tussock/error.h"

namespace tussock::sim {
namespace {

constexpr double kVisibilityM = 120;
constexpr double kSensorNoiseSigma = 0.6;
constexpr Vec3 kHazeColor{205, 216, 228};
constexpr Vec3 kSunDirection{-0.36, 0.48, 0.8};

/// Rotates `a` from the camera frame into the lidar frame.
Vec3 rotate_to_lidar(const Camera& camera, Vec3 a) {
  const auto get_row = [&](int i) {
    const auto& values = camera.T_camera_lidar.rows[i];
    return Vec3{values[0], values[1], values[2]};
  };
  return a.x * get_row(0) + a.y * get_row(1) + a.z * get_row(2);
}

Vec3 mix_colors(Vec3 from, Vec3 to, double fraction) { return from + std::clamp(fraction, 0.0, 1.0) * (to - from); }

Vec3 compute_sky_color(std::uint64_t seed, Vec3 direction) {
  const Vec2 sky_position = (1 / (std::abs(direction.z) + 0.15)) * xy(direction);
  const double cloud = sample_value_noise(seed, 1.2 * sky_position) + 0.4 * sample_value_noise(seed, 4 * sky_position);
  return mix_colors(mix_colors(kHazeColor, {112, 158, 222}, 3 * direction.z), {240, 242, 245}, cloud * 6 * direction.z);
}

/// Averages three samples along the pixel's footprint on the ground, which is elongated at grazing angles.
Vec3 compute_ground_color(const Ground& ground, const Ray& ray, const Hit& hit, double pixel_angle_rad) {
  const double width_m = std::max(hit.range_m * pixel_angle_rad, 1e-4);
  const double length_m = width_m / std::max(-ray.direction.z, 0.05);
  Vec3 sum;
  for (const double fraction : {-0.4, 0.0, 0.4}) {
    sum = sum + compute_surface_color(to_surface(hit.class_id), ground.seed,
                                      xy(ray.get_point(hit.range_m + fraction * length_m)), width_m);
  }
  return (1 / 3.0) * sum;
}

Vec3 get_base_color(ClassId id) {
  switch (id) {
    case ClassId::kVegetation:
      return {66, 98, 44};
    case ClassId::kTrunk:
      return {104, 82, 62};
    case ClassId::kPerson:
      return {206, 92, 44};
    case ClassId::kCar:
      return {58, 84, 150};
    case ClassId::kBuilding:
      return {186, 160, 138};
    default:
      return {150, 150, 152};
  }
}

/// Applies directional lighting and a random brightness per 5 cm cell, which is stronger on foliage.
Vec3 compute_object_color(const Ray& ray, const Hit& hit) {
  constexpr double kNoiseCellsPerM = 1 / 0.05;
  const Vec3 position = kNoiseCellsPerM * ray.get_point(hit.range_m);
  const double noise =
      RandomGenerator(hit.object_id, floor_to_int64(position.x), floor_to_int64(position.y), floor_to_int64(position.z))
          .uniform(-1, 1);
  // The surface normal is approximated by that of a sphere around the part's center.
  const Vec3 normal = ray.get_point(hit.range_m) - compute_bounding_box(hit.part->shape).center;
  const double sun_cosine = dot(normal, kSunDirection) / std::max(length(normal), 1e-9);
  return (0.85 + 0.3 * sun_cosine + (is_foliage(hit.class_id) ? 0.35 : 0.05) * noise) * get_base_color(hit.class_id);
}

/// Applies a 5 x 5 binomial filter as the point spread function of a real camera, on which texture features depend.
std::vector<Vec3> apply_lens_blur(std::vector<Vec3> pixels, int width, int height) {
  std::vector<Vec3> blurred(pixels.size());
  for (const auto& [dx, dy] : {std::pair{1, 0}, std::pair{1, 0}, std::pair{0, 1}, std::pair{0, 1}}) {
    const auto get_pixel = [&](int x, int y) {
      return pixels[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
    };
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        blurred[y * width + x] = 0.5 * get_pixel(x, y) + 0.25 * (get_pixel(x - dx, y - dy) + get_pixel(x + dx, y + dy));
      }
    }
    pixels.swap(blurred);
  }
  return pixels;
}

void check_camera(const Scene& scene, const Camera& camera, Vec3 origin) {
  if (camera.width < 1 || camera.height < 1 || !(camera.fx > 0 && camera.fy > 0)) {
    throw Error(std::format("simulated camera: width, height, fx and fy must be positive, but are {}, {}, {} and {}",
                            camera.width, camera.height, camera.fx, camera.fy));
  }
  if (camera.lens == Lens::kFisheye || camera.distortion != Camera{}.distortion) {
    throw Error("simulated camera: lens must be a pinhole model, and distortion must be zero");
  }
  const double ground_z_m = scene.ground.compute_height_m(xy(origin));
  if (!(origin.z > ground_z_m)) {
    throw Error(
        std::format("simulated camera: z = {:g} m is not above the ground at z = {:g} m", origin.z, ground_z_m));
  }
}

}  // namespace

Camera pinhole_camera(int width, int height, double horizontal_fov_deg, const Pose& mount) {
  const Vec2 edge = make_unit_vector(horizontal_fov_deg / 2);
  Camera camera;
  camera.width = width;
  camera.height = height;
  camera.fx = camera.fy = static_cast<float>(width / 2.0 * edge.x / edge.y);
  camera.cx = static_cast<float>(width - 1) / 2;
  camera.cy = static_cast<float>(height - 1) / 2;
  const Axes body_axes(mount);
  const std::array optical_axes{-1 * body_axes.y, -1 * body_axes.z, body_axes.x};
  for (std::size_t row = 0; row < optical_axes.size(); ++row) {
    const Vec3 axis = optical_axes[row];
    const std::array values{axis.x, axis.y, axis.z, -dot(axis, mount.position_m)};
    for (std::size_t i = 0; i < values.size(); ++i) camera.T_camera_lidar.rows[row][i] = static_cast<float>(values[i]);
  }
  return camera;
}

Photo photograph(const Scene& scene, const Camera& camera, const Pose& pose, std::uint64_t seed) {
  const Axes axes(pose);
  const auto& rows = camera.T_camera_lidar.rows;
  const Vec3 origin = pose.position_m - axes.to_world(rotate_to_lidar(camera, {rows[0][3], rows[1][3], rows[2][3]}));
  check_camera(scene, camera, origin);
  const RayCaster caster(scene, origin, kVisibilityM);

  Photo photo{camera.width, camera.height, {}, {}};
  std::vector<Vec3> pixels;
  for (int y = 0; y < camera.height; ++y) {
    for (int x = 0; x < camera.width; ++x) {
      const Vec3 camera_direction{(x - double{camera.cx}) / camera.fx, (y - double{camera.cy}) / camera.fy, 1};
      const Ray ray{origin, axes.to_world(rotate_to_lidar(camera, (1 / length(camera_direction)) * camera_direction))};
      const Hit hit = caster.cast_ray(ray.direction);
      Vec3 color = compute_sky_color(scene.ground.seed, ray.direction);
      if (hit.class_id != ClassId::kNoReturn) {
        const Vec3 surface_color = is_ground(hit.class_id)
                                       ? compute_ground_color(scene.ground, ray, hit, 1.0 / camera.fx)
                                       : compute_object_color(ray, hit);
        color = mix_colors(surface_color, kHazeColor, hit.range_m * hit.range_m / (kVisibilityM * kVisibilityM));
      }
      pixels.push_back(color);
      photo.mask.push_back(to_surface(hit.class_id));
    }
  }
  RandomGenerator rng(seed);
  for (const Vec3& color : apply_lens_blur(std::move(pixels), photo.width, photo.height)) {
    const double noise = kSensorNoiseSigma * rng.normal();
    for (const double level : {color.x, color.y, color.z}) {
      photo.rgb.push_back(static_cast<std::uint8_t>(std::clamp(level + noise + 0.5, 0.0, 255.0)));
    }
  }
  return photo;
}

}  // namespace tussock::sim
