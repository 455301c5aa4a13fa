#include "sim/scan.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <format>
#include <vector>

#include "sim/random.h"
#include "sim/ray_caster.h"
#include "tussock/error.h"

namespace tussock::sim {
namespace {

void check_beam_layout(const Lidar& lidar) {
  if (lidar.beams.empty() || lidar.beams.size() > 1024) {
    throw Error(std::format("simulated lidar: beams must have 1 to 1024 elements, but has {}", lidar.beams.size()));
  }
  if (lidar.column_count < 1) {
    throw Error(std::format("simulated lidar: column_count must be at least 1, but is {}", lidar.column_count));
  }
  if (!(lidar.sector_deg > 0 && lidar.sector_deg <= 360)) {
    throw Error(
        std::format("simulated lidar: sector_deg must be above 0 and at most 360, but is {}", lidar.sector_deg));
  }
}

void check_pose(const Scene& scene, const Pose& pose) {
  const double ground_z_m = scene.ground.compute_height_m(xy(pose.position_m));
  if (!(pose.position_m.z > ground_z_m)) {
    throw Error(std::format("simulated lidar: z = {:g} m is not above the ground at z = {:g} m; use pose_above()",
                            pose.position_m.z, ground_z_m));
  }
}

/// A coarse model of a real sensor's intensity: a mean per class plus Gaussian noise.
float draw_intensity(ClassId class_id, RandomGenerator& rng) {
  // Indexed by `Surface`; index 0 applies to objects. Grass varies most because its incidence angle is random.
  constexpr std::array kMeans{0.4, 0.2, 0.3, 0.4, 0.3};
  constexpr std::array kSigmas{0.08, 0.04, 0.06, 0.16, 0.06};
  const auto surface = static_cast<std::size_t>(to_surface(class_id));
  const double mean = is_solid(class_id) ? 0.3 : kMeans[surface];
  return static_cast<float>(std::clamp(mean + kSigmas[surface] * rng.normal(), 0.0, 1.0));
}

Point make_point(const Hit& hit, Vec3 direction, const Lidar& lidar, double range_bias_m, RandomGenerator& rng) {
  if (hit.class_id == ClassId::kNoReturn || hit.range_m < lidar.min_range_m || rng.bernoulli(lidar.dropout_probability))
    return {};
  const Vec3 position =
      quantize_range_m(lidar.beam_model, hit.range_m + range_bias_m + lidar.range_noise_m * rng.normal()) * direction;
  Point point{static_cast<float>(position.x), static_cast<float>(position.y), static_cast<float>(position.z)};
  point.intensity = draw_intensity(hit.class_id, rng);
  point.class_id = hit.class_id;
  point.object_id = hit.object_id;
  return point;
}

Vec3 to_vec3(const std::array<float, 3>& a) { return {a[0], a[1], a[2]}; }

/// The rigid motion that a constant twist produces in `time_s`, in the initial frame (Rodrigues' formula).
class ScrewMotion {
 public:
  ScrewMotion(const Twist& velocity, double time_s) : shift_m_(time_s * to_vec3(velocity.linear_m_per_s)) {
    constexpr double kDegreesPerRadian = 57.29577951308232;
    const Vec3 rotation_rad = time_s * to_vec3(velocity.angular_rad_per_s);
    const double angle_rad = length(rotation_rad);
    if (angle_rad == 0) return;
    axis_ = (1 / angle_rad) * rotation_rad;
    rotation_ = make_unit_vector(kDegreesPerRadian * angle_rad);
    shift_m_ = apply_series(shift_m_, (1 - rotation_.x) / angle_rad, 1 - rotation_.y / angle_rad);
  }

  Vec3 shift_m() const { return shift_m_; }
  Vec3 rotate_vector(Vec3 a) const { return apply_series(a, rotation_.y, 1 - rotation_.x); }

 private:
  /// Returns (I + first_order K + second_order K^2) a, where K is the cross-product matrix of `axis_`.
  Vec3 apply_series(Vec3 a, double first_order, double second_order) const {
    return a + first_order * cross(axis_, a) + second_order * cross(axis_, cross(axis_, a));
  }

  Vec3 shift_m_;
  Vec3 axis_;
  Vec2 rotation_{1, 0};
};

double compute_max_shift_m(const Twist& velocity, double duration_s) {
  return length(to_vec3(velocity.linear_m_per_s)) * std::abs(duration_s) / 2;
}

Scan scan_with_rings(const Scene& scene, const Lidar& lidar, const Pose& pose, const ScanOptions& options) {
  check_beam_layout(lidar);
  const Twist velocity = options.velocity.value_or(Twist{});
  const double revolution_period_s = options.velocity ? options.revolution_period_s : 0;
  const RayCaster caster(scene, pose.position_m, lidar.max_range_m, compute_max_shift_m(velocity, revolution_period_s));
  const Axes axes(pose);
  const int ring_count = static_cast<int>(lidar.beams.size());
  const int column_count = static_cast<int>(std::lround(lidar.column_count * lidar.sector_deg / 360));

  std::vector<Vec3> beam_directions;
  beam_directions.reserve(lidar.beams.size());
  for (const Beam& beam : lidar.beams)
    beam_directions.push_back(make_direction(beam.azimuth_offset_deg, beam.elevation_deg));
  std::vector<double> range_biases_m(lidar.beams.size());
  std::ranges::generate(range_biases_m, [&lidar, rng = RandomGenerator(options.seed, -2, -2)] mutable {
    return lidar.beam_model.range_bias_m * rng.normal();
  });

  Scan result;
  result.points.resize(lidar.beams.size() * column_count);
  for (int column = 0; column < column_count; ++column) {
    const double azimuth_deg = (column + 0.5) * 360 / lidar.column_count - lidar.sector_deg / 2;
    const Vec2 azimuth = make_unit_vector(azimuth_deg);
    const double time_s = revolution_period_s * azimuth_deg / 360;
    const ScrewMotion motion(velocity, time_s);
    const Vec3 shift_m = axes.to_world(motion.shift_m());
    for (int ring = 0; ring < ring_count; ++ring) {
      const Vec2 horizontal = rotate_2d(xy(beam_directions[ring]), azimuth);
      const Vec3 direction{horizontal.x, horizontal.y, beam_directions[ring].z};
      const bool is_row_major = options.order == PointOrder::kRowMajor;
      Point& point = result.points[is_row_major ? ring * column_count + column : column * ring_count + ring];
      RandomGenerator rng(options.seed, ring, column);
      const Hit hit =
          trace_beam(caster, lidar.beam_model, axes.to_world(motion.rotate_vector(direction)), shift_m, rng);
      point = make_point(hit, direction, lidar, range_biases_m[ring], rng);
      point.ring = static_cast<std::uint16_t>(ring);
      point.time_s = static_cast<float>(time_s);
    }
  }
  return result;
}

Scan scan_with_pattern(const Scene& scene, const Lidar& lidar, const Pose& pose, const ScanOptions& options) {
  const std::vector<Firing> firings = generate_firings(*lidar.pattern, options.seed);
  const Twist velocity = options.velocity.value_or(Twist{});
  const RayCaster caster(scene, pose.position_m, lidar.max_range_m,
                         compute_max_shift_m(velocity, lidar.pattern->integration_time_s));
  const Axes axes(pose);
  Scan result{.points = {}, .has_rings = false};
  result.points.reserve(firings.size());
  for (const Firing& firing : firings) {
    const ScrewMotion motion(velocity, firing.time_s);
    RandomGenerator rng(options.seed, 0, std::ssize(result.points));
    const Hit hit = trace_beam(caster, lidar.beam_model, axes.to_world(motion.rotate_vector(firing.direction)),
                               axes.to_world(motion.shift_m()), rng);
    Point point = make_point(hit, firing.direction, lidar, 0, rng);
    point.time_s = static_cast<float>(firing.time_s);
    result.points.push_back(point);
  }
  return result;
}

}  // namespace

CloudView Scan::view(RingField ring) const {
  CloudView cloud;
  cloud.data = points.data();
  cloud.size = points.size();
  cloud.stride_bytes = sizeof(Point);
  cloud.intensity = {FieldType::kFloat32, offsetof(Point, intensity)};
  cloud.time = {FieldType::kFloat32, offsetof(Point, time_s)};
  if (has_rings && ring == RingField::kPresent) cloud.ring = {FieldType::kUint16, offsetof(Point, ring)};
  return cloud;
}

Scan scan(const Scene& scene, const Lidar& lidar, const Pose& pose, const ScanOptions& options) {
  check_pose(scene, pose);
  Scan result =
      lidar.pattern ? scan_with_pattern(scene, lidar, pose, options) : scan_with_rings(scene, lidar, pose, options);
  if (!options.keep_no_returns) {
    std::erase_if(result.points, [](const Point& point) { return point.class_id == ClassId::kNoReturn; });
  }
  return result;
}

Pose pose_above(const Ground& ground, Vec2 position, double height_m) {
  return {ground.compute_point(position) + make_z_offset(height_m)};
}

}  // namespace tussock::sim
