#include "core/beam_layout/estimator.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "core/map/poses.h"

namespace tussock {
namespace {

/// `returns` are those of `cloud`.
ScanProfile compute_scan_profile(const CloudView& cloud, const beam_layout::SphericalPoints& returns) {
  constexpr std::size_t kFineBandCount = 8192;
  ScanProfile profile;
  profile.has_ring = cloud.ring.type != FieldType::kAbsent;
  const float point_weight = 1 / static_cast<float>(std::max<std::size_t>(cloud.size, 1));
  std::bitset<kFineBandCount> occupied_bands;
  int azimuth = 0;
  for (const beam_layout::SphericalPoint& point : returns) {
    const auto fine_band =
        static_cast<std::size_t>(std::clamp(point.elevation_deg / 180 + 0.5F, 0.0F, 1.0F) * (kFineBandCount - 1));
    occupied_bands.set(fine_band);
    profile.elevation_fractions[fine_band * profile.elevation_fractions.size() / kFineBandCount] += point_weight;
    if (std::abs(point.azimuth - azimuth) < kAzimuthStepCount / 16) profile.ordered_fraction += point_weight;
    azimuth = point.azimuth;
  }
  profile.distinct_fraction = point_weight * static_cast<float>(occupied_bands.count());
  return profile;
}

bool are_similar(const ScanProfile& a, const ScanProfile& b) {
  constexpr float kTolerance = 0.1F;
  float histogram_distance = 0;
  for (std::size_t band = 0; band < a.elevation_fractions.size(); ++band)
    histogram_distance += std::abs(a.elevation_fractions[band] - b.elevation_fractions[band]) / 2;
  return a.has_ring == b.has_ring && histogram_distance <= kTolerance &&
         std::abs(a.ordered_fraction - b.ordered_fraction) <= kTolerance &&
         std::abs(a.distinct_fraction - b.distinct_fraction) <= kTolerance * a.distinct_fraction;
}

bool is_failed_search(Status status) { return status == Status::kNoBeamPattern || status == Status::kOffCentre; }

}  // namespace

BeamLayoutEstimate BeamLayoutEstimator::estimate(const SampledCloud& cloud, const LidarConfig& lidar,
                                                 bool has_cameras) {
  constexpr int kMaxBackoffFrameCount = 15;
  const CloudView& sample = cloud.host_sample;
  sample_.points.reserve(kMaxCloudSampleSize);
  sample_ = beam_layout::convert_to_spherical(sample, make_cloud_frame(lidar), std::move(sample_.points));
  const ScanProfile profile = compute_scan_profile(sample, sample_.points);
  const Status count_status =
      beam_layout::check_return_counts(sample_, cloud.point_count / std::max<std::size_t>(sample.size, 1));
  const bool matches_last_failure =
      cached_failure_ && (is_failed_search(cached_failure_->status) ? are_similar(profile, cached_profile_)
                                                                    : count_status == cached_failure_->status);
  if (matches_last_failure && remaining_frame_count_ > 0) {
    --remaining_frame_count_;
    return *cached_failure_;
  }
  BeamLayoutEstimate result = estimate_beam_layout(cloud.get_host_cloud(), lidar, has_cameras);
  const bool has_failed = result.status != Status::kOk;
  backoff_frame_count_ = remaining_frame_count_ =
      matches_last_failure && has_failed ? std::min(2 * backoff_frame_count_ + 1, kMaxBackoffFrameCount) : 0;
  cached_failure_ = has_failed ? std::optional(result) : std::nullopt;
  cached_profile_ = profile;
  return result;
}

}  // namespace tussock
