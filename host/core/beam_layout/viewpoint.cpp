#include "core/beam_layout/viewpoint.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "common/angles.h"
#include "common/statistics.h"
#include "core/beam_layout/cloud_sample.h"
#include "core/beam_layout/grid.h"

namespace tussock::beam_layout {
namespace {

/// Returns the z of the lowest near points of one azimuth sector, if enough points lie at that z to be ground.
std::optional<float> estimate_sector_ground_z_m(const SphericalPoints& sector) {
  constexpr std::size_t kMinPointCount = 16;
  constexpr float kNearMarginM = 3;
  constexpr float kMaxGroundThicknessM = 0.2F;
  if (sector.size() < kMinPointCount) return std::nullopt;
  std::vector<float> ranges_m(sector.size());
  std::ranges::transform(sector, ranges_m.begin(), &SphericalPoint::range_m);
  const float max_range_m = select_quantile(ranges_m, 0.25) + kNearMarginM;
  std::vector<float> z_m;
  for (const SphericalPoint& point : sector) {
    if (point.range_m < max_range_m)
      z_m.push_back(point.range_m * static_cast<float>(std::sin(radians(point.elevation_deg))));
  }
  const float ground_z_m = select_quantile(z_m, 0.1);
  const float thickness_m = select_quantile(z_m, 0.2) - select_quantile(z_m, 0.02);
  return thickness_m < kMaxGroundThicknessM ? std::optional(ground_z_m) : std::nullopt;
}

/// Returns the median over the azimuth sectors that have ground.
std::optional<float> estimate_ground_z_m(const SphericalPoints& points) {
  constexpr int kSectorBits = 5;
  constexpr float kRobotRadiusM = 1;
  std::array<SphericalPoints, 1 << kSectorBits> sectors;
  for (const SphericalPoint& point : points) {
    if (point.range_m > kRobotRadiusM) sectors[point.azimuth >> (kAzimuthBits - kSectorBits)].push_back(point);
  }
  std::vector<float> sector_z_m;
  for (const SphericalPoints& sector : sectors) {
    if (const std::optional<float> z_m = estimate_sector_ground_z_m(sector)) sector_z_m.push_back(*z_m);
  }
  return sector_z_m.empty() ? std::nullopt : std::optional(select_quantile(sector_z_m, 0.5));
}

/// Returns the range coherence of `cloud` from `z_m` above its origin. The pixel size is fixed, to be comparable.
float score_viewpoint(const CloudView& cloud, float z_m) {
  constexpr int kScoringColumnCount = 512;
  CloudFrame frame;
  frame.lidar_position_m[2] = z_m;
  frame.is_transformed = true;
  const SphericalPoints points = convert_to_spherical(cloud, frame).points;
  return points.empty() ? 0 : compute_range_coherence(points, estimate_grid(points, kScoringColumnCount));
}

}  // namespace

std::optional<Mounting> find_viewpoint(const CloudView& cloud) {
  // A vehicle's frame has its origin on the ground or at the height of an axle.
  constexpr float kMinGroundZM = -0.4F;
  constexpr float kMaxGroundZM = 0.2F;
  constexpr float kMinViewpointHeightM = 0.1F;  // The ground stage finds no ground from a lower one.
  constexpr float kMinCoherenceGain = 0.2F;
  const std::optional<float> ground_z_m = estimate_ground_z_m(convert_to_spherical(subsample_cloud(cloud), {}).points);
  if (!ground_z_m || *ground_z_m < kMinGroundZM || *ground_z_m > kMaxGroundZM) return std::nullopt;

  std::optional<Mounting> best;
  float best_score = *ground_z_m < -kMinViewpointHeightM ? score_viewpoint(cloud, 0) + kMinCoherenceGain : 0;
  for (const float z_m : {0.5F, 1.0F, 1.5F, 2.0F}) {
    const float score = score_viewpoint(cloud, z_m);
    if (score <= best_score) continue;
    best_score = score;
    best = Mounting{{0, 0, z_m}};
  }
  return best;
}

}  // namespace tussock::beam_layout
