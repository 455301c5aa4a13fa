#include "core/health/mounting_check.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "common/angles.h"

// clang-format off
#include "kernels/common/scalar_target.h"
#include "kernels/common/cloud_reader-inl.h"
// clang-format on

namespace tussock {
namespace {

/// A random sample of the unobstructed returns, in the level frame.
struct ScanSample {
  static constexpr int kCapacity = 512;
  std::array<float, kCapacity> x, y, z, range_m;
  int size = 0;

  Eigen::Vector3f point(std::size_t i) const { return {x[i], y[i], z[i]}; }
};

ScanSample draw_scan_sample(const ScanInput& scan, std::minstd_rand& rng) {
  ScanSample sample;
  const scalar::CloudReader reader(scan);
  for (int draw = 0; draw < 16 * ScanSample::kCapacity && sample.size < ScanSample::kCapacity; ++draw) {
    const scalar::Points point = reader.load_points(static_cast<int>(rng() % scan.cloud.size));
    if (const float range_m = scalar::compute_range(point); !scalar::is_return(range_m) || range_m <= kWindowRangeM)
      continue;
    const scalar::Points level = scalar::to_level_frame(scan.levelling, point, true);
    const int i = sample.size++;
    sample.x[i] = level.x;
    sample.y[i] = level.y;
    sample.z[i] = level.z;
    sample.range_m[i] = sample.point(i).norm();
  }
  return sample;
}

struct PlaneHypothesis {
  Eigen::Vector3f normal = Eigen::Vector3f::UnitZ();  ///< Towards the lidar.
  float distance_m = 0;
  float inlier_fraction = 0;  ///< Points on the plane minus points behind it, as a fraction of the sample.
  float behind_fraction = 0;

  /// Whether the plane is a boundary of the scan, as a floor, a wall or a ceiling is.
  bool is_boundary() const { return inlier_fraction > 3 * behind_fraction; }
};

/// Returns the height of a point above `plane`, in units of the inlier tolerance at its range.
float compute_normalized_height(const PlaneHypothesis& plane, const ScanSample& sample, int index) {
  constexpr float kRoughnessM = 0.08F;
  constexpr float kRoughnessPerM = 0.015F;
  return (plane.normal.dot(sample.point(index)) + plane.distance_m) /
         (kRoughnessM + kRoughnessPerM * sample.range_m[index]);
}

/// Sets the fractions of `plane`.
void score_plane(const ScanSample& sample, PlaneHypothesis& plane) {
  constexpr float kRobotRadiusM = 1;
  int inlier_count = 0;
  int behind_count = 0;
  for (int i = 0; i < sample.size; ++i) {
    const float normalized_height = compute_normalized_height(plane, sample, i);
    const int beyond_robot = sample.range_m[i] > kRobotRadiusM ? 1 : 0;  // No branches, so that the loop is vectorised.
    inlier_count += beyond_robot * (std::abs(normalized_height) < 1 ? 1 : 0);
    behind_count += normalized_height < -3 ? 1 : 0;
  }
  plane.inlier_fraction = static_cast<float>(inlier_count - behind_count) / static_cast<float>(sample.size);
  plane.behind_fraction = static_cast<float>(behind_count) / static_cast<float>(sample.size);
}

/// Fits a plane by RANSAC.
PlaneHypothesis find_dominant_plane(const ScanSample& sample, std::minstd_rand& rng) {
  constexpr int kHypothesisCount = 400;
  // Excludes the plane that near-horizontal beams sweep through the lidar.
  constexpr float kMinPlaneDistanceM = 0.2F;
  PlaneHypothesis best;
  if (sample.size < ScanSample::kCapacity / 4) return best;
  const auto draw_point = [&] { return sample.point(rng() % sample.size); };
  for (int iteration = 0; iteration < kHypothesisCount; ++iteration) {
    const std::array<Eigen::Vector3f, 3> corners{draw_point(), draw_point(), draw_point()};
    PlaneHypothesis plane{(corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized()};
    if (plane.normal.dot(corners[0]) > 0) plane.normal = -plane.normal;
    plane.distance_m = -plane.normal.dot(corners[0]);
    if (plane.distance_m < kMinPlaneDistanceM) continue;
    score_plane(sample, plane);
    if (plane.inlier_fraction > best.inlier_fraction) best = plane;
  }
  return best;
}

double compute_angle_deg(const Eigen::Vector3f& a, const Eigen::Vector3f& b) {
  return degrees(std::atan2(a.cross(b).norm(), a.dot(b)));
}

/// Returns the fraction of the sample that is on `floor` and at least 4 degrees below the horizon. The tolerance grows
/// with the range, so the distant returns of a lidar's lowest beam would fit a shallow floor even if that beam is
/// horizontal.
float compute_steep_inlier_fraction(const ScanSample& sample, const PlaneHypothesis& floor) {
  constexpr float kMinDepressionSine = 0.07F;
  int inlier_count = 0;
  for (int i = 0; i < sample.size; ++i) {
    const bool is_steep = sample.z[i] < -kMinDepressionSine * sample.range_m[i];
    if (is_steep && std::abs(compute_normalized_height(floor, sample, i)) < 1) ++inlier_count;
  }
  return static_cast<float>(inlier_count) / static_cast<float>(sample.size);
}

/// Whether the detected ground is a floor that the lidar stands on, although `dominant` has more returns. Indoors,
/// walls and the ceiling dominate if few beams point down. Under a wrong mounting, the true ground passes below the
/// detected one, or the detected one is a distant wall or the ceiling.
bool is_floor_confirmed(const ScanSample& sample, const Eigen::Vector3f& normal, float lidar_height_m,
                        const PlaneHypothesis& dominant) {
  constexpr float kMinFloorFraction = 0.01F;
  constexpr float kMaxHeightBesideWallM = 3;
  constexpr double kMinWallDeg = 80;
  constexpr double kMaxWallDeg = 100;
  PlaneHypothesis floor{normal.normalized(), lidar_height_m};
  score_plane(sample, floor);
  if (!floor.is_boundary() || compute_steep_inlier_fraction(sample, floor) < kMinFloorFraction) return false;
  // Beams near the horizon also give a plane, which passes through the walls.
  if (!dominant.is_boundary()) return dominant.distance_m < lidar_height_m / 2;
  const double tilt_deg = compute_angle_deg(dominant.normal, Eigen::Vector3f::UnitZ());
  if (tilt_deg > kMaxWallDeg) return lidar_height_m < dominant.distance_m;
  return tilt_deg > kMinWallDeg && lidar_height_m < kMaxHeightBesideWallM;
}

}  // namespace

float compute_ground_fraction(const FrameCounters& counters) {
  return static_cast<float>(counters.labels.point_counts[static_cast<int>(Label::kGround)]) /
         static_cast<float>(std::max(counters.range_image.unobstructed_count, 1));
}

MountingCheckResult validate_mounting(const ScanInput& scan, const FrameCounters& counters, const Config& config,
                                      bool was_validated) {
  constexpr float kMinInlierFraction = 0.15F;
  // Outdoors there is no ceiling, so weaker evidence suffices overhead.
  constexpr float kMinOverheadInlierFraction = 0.04F;
  constexpr double kOverheadDeg = 160;
  constexpr double kWallToleranceDeg = 10;
  constexpr double kFloorToleranceDeg = 10;
  constexpr double kTrackingMarginDeg = 8;
  constexpr double kSlopeMarginDeg = 4.5;  // With the default limit, a slope of 25 degrees passes.
  std::minstd_rand rng;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same scan must give the same answer.
  const ScanSample sample = draw_scan_sample(scan, rng);
  const PlaneHypothesis plane = find_dominant_plane(sample, rng);
  const auto exceeds_ground_fraction = [&](float factor) {
    return plane.inlier_fraction > factor * compute_ground_fraction(counters);
  };

  const double tilt_deg = compute_angle_deg(plane.normal, Eigen::Vector3f::UnitZ());
  if (plane.inlier_fraction < (tilt_deg > kOverheadDeg ? kMinOverheadInlierFraction : kMinInlierFraction)) return {};
  const Eigen::Vector3f support_normal(-scan.levelling.support_plane_slope[0], -scan.levelling.support_plane_slope[1],
                                       1);
  if (counters.ground.found_ground != 0 &&
      is_floor_confirmed(sample, support_normal, counters.ground.lidar_height_m, plane))
    return {};
  if (std::abs(tilt_deg - 90) < kWallToleranceDeg) {  // Robots often pass close to a wall.
    const bool is_wrong = !was_validated && counters.ground.found_ground != 0 && exceeds_ground_fraction(6);
    return {is_wrong ? Status::kWrongMounting : Status::kOk};
  }
  if (tilt_deg > config.ground.max_slope_deg && exceeds_ground_fraction(2)) return {Status::kWrongMounting};

  // Near its slope limit, the ground stage still tracks a plane on which the robot cannot be standing.
  const double support_angle_deg = compute_angle_deg(plane.normal, support_normal);
  const bool is_tracked_as_ground =
      tilt_deg < config.ground.max_slope_deg + kTrackingMarginDeg && exceeds_ground_fraction(0.7F);
  if (is_tracked_as_ground && support_angle_deg > config.ground.max_slope_deg - kSlopeMarginDeg)
    return {Status::kWrongMounting};

  const float error_m = std::abs(plane.distance_m - config.lidar.height_m.value_or(plane.distance_m));
  const float tolerance_m = config.ground.max_depth_m * (counters.ground.found_ground != 0 ? 1.5F : 1.0F);
  if (!was_validated && support_angle_deg < kFloorToleranceDeg && error_m > tolerance_m &&
      exceeds_ground_fraction(0.5F)) {
    return {Status::kWrongHeight, plane.distance_m};
  }
  return {};
}

}  // namespace tussock
