#include "io/viewpoint.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <ranges>
#include <vector>

#include "common/statistics.h"
#include "tussock/error.h"

namespace tussock::io {
namespace {

using Points = std::vector<Eigen::Vector3d>;

bool is_return(const Eigen::Vector3d& point_m) { return point_m.allFinite() && !point_m.isZero(0); }

Points sample_returns(std::span<const Eigen::Vector3d> points_m, std::size_t min_sample_size) {
  // An odd stride visits every beam of a scan in firing order.
  const auto stride = static_cast<std::ptrdiff_t>(points_m.size() / min_sample_size | 1);
  return points_m | std::views::stride(stride) | std::views::filter(is_return) | std::ranges::to<Points>();
}

template <class Measure>
double compute_point_median(const Points& points_m, const Measure& measure) {
  return compute_median(points_m | std::views::transform(measure) | std::ranges::to<std::vector<double>>());
}

double compute_median_distance_m(const Points& points_m, const Eigen::Vector3d& position_m) {
  return compute_point_median(points_m, [&](const Eigen::Vector3d& point_m) { return (point_m - position_m).norm(); });
}

/// Counts the pairs of points that have the same elevation, which is highest in the frame of a spinning lidar.
double count_equal_elevations(const Points& points_m, const Eigen::Isometry3d& T_lidar_cloud) {
  constexpr double kBinsPerSine = 1000;
  std::map<long, int> histogram;
  double pair_count = 0;
  for (const Eigen::Vector3d& point_m : points_m) {
    pair_count += histogram[std::lround(kBinsPerSine * (T_lidar_cloud * point_m).stableNormalized().z())]++;
  }
  return pair_count;
}

bool are_in_lidar_frame(const Points& points_m, const Eigen::Isometry3d& T_cloud_lidar) {
  constexpr double kDecisiveRatio = 1.5;
  const double origin_distance_m = compute_median_distance_m(points_m, Eigen::Vector3d::Zero());
  const double viewpoint_distance_m = compute_median_distance_m(points_m, T_cloud_lidar.translation());
  if (viewpoint_distance_m > kDecisiveRatio * origin_distance_m) return true;
  if (origin_distance_m > kDecisiveRatio * viewpoint_distance_m) return false;
  const double origin_pair_count = count_equal_elevations(points_m, Eigen::Isometry3d::Identity());
  const double viewpoint_pair_count = count_equal_elevations(points_m, T_cloud_lidar.inverse());
  // A rotation alone does not move the beams' origin, so it is applied only if it recovers the rings.
  if (T_cloud_lidar.translation().isZero(0)) return viewpoint_pair_count <= kDecisiveRatio * origin_pair_count;
  return origin_pair_count > kDecisiveRatio * viewpoint_pair_count;
}

}  // namespace

void apply_viewpoint(const Eigen::Isometry3d& T_cloud_lidar, bool has_float_precision,
                     std::span<Eigen::Vector3d> points_m) {
  constexpr double kMaxFloatCoordinateM = 1 << 18;  // Beyond it, floats are more than 3 cm apart.
  if (T_cloud_lidar.matrix().isIdentity(0)) return;
  const Points sample_m = sample_returns(points_m, 4096);
  if (sample_m.empty() || are_in_lidar_frame(sample_m, T_cloud_lidar)) return;
  if (const double coordinate_m = T_cloud_lidar.translation().cwiseAbs().maxCoeff();
      has_float_precision && coordinate_m > kMaxFloatCoordinateM) {
    throw Error(
        std::format("coordinates near {:.0f} m, as in UTM, have lost their precision as 32-bit floats; store x, y and "
                    "z with SIZE 8, or in the lidar's frame",
                    coordinate_m));
  }
  const Eigen::Isometry3d T_lidar_cloud = T_cloud_lidar.inverse();
  for (Eigen::Vector3d& point_m : points_m) {
    if (is_return(point_m)) point_m = T_lidar_cloud * point_m;
  }
}

void check_points_surround_origin(std::span<const Eigen::Vector3d> points_m) {
  constexpr std::size_t kSampleSize = 256;
  constexpr double kMinOffsetM = 100;
  constexpr double kMinOffsetPerRadius = 8;
  const Points sample_m = sample_returns(points_m, kSampleSize);
  if (sample_m.size() < kSampleSize / 8) return;
  Eigen::Vector3d center_m;
  for (int axis = 0; axis < 3; ++axis) {
    center_m[axis] = compute_point_median(sample_m, [axis](const Eigen::Vector3d& point_m) { return point_m[axis]; });
  }
  if (center_m.norm() > std::max(kMinOffsetM, kMinOffsetPerRadius * compute_median_distance_m(sample_m, center_m))) {
    throw Error(
        std::format("the points lie around ({:.0f}, {:.0f}, {:.0f}), far from the lidar, so they are in a map or UTM "
                    "frame; transform them into the lidar's frame, or set a PCD file's VIEWPOINT to the lidar's pose",
                    center_m.x(), center_m.y(), center_m.z()));
  }
}

}  // namespace tussock::io
