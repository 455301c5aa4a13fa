#include "core/beam_layout/mounting.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

// clang-format off
#include "kernels/common/scalar_target.h"
#include "kernels/common/cloud_reader-inl.h"
// clang-format on

namespace tussock::beam_layout {

CloudSamples sample_cloud(const CloudView& cloud) {
  constexpr std::size_t kMaxSampleCount = 4096;
  constexpr std::uint64_t kLargePrime = 2654435761;  // A prime stride cannot alias with any beam order.
  constexpr float kVehicleRadiusM = 3;
  const CloudFrame identity;
  const scalar::CloudReader reader(cloud, identity);
  CloudSamples samples;
  for (std::uint64_t i = 0; i < cloud.size && samples.size() < kMaxSampleCount; ++i) {
    const auto index = static_cast<int>(i * kLargePrime % cloud.size);
    const scalar::Points point = reader.load_points(index);
    if (!scalar::is_return(scalar::compute_range(point)) || std::hypot(point.x, point.y) < kVehicleRadiusM) continue;
    samples.push_back({{point.x, point.y, point.z}, index, reader.load_rings(index)});
  }
  return samples;
}

CloudSamples set_rings_from_rows(CloudSamples samples, const SphericalPoints& points, const RowAssignment& rows) {
  const int no_return_count = points.back().cloud_index + 1 - static_cast<int>(points.size());
  const auto get_iterator = [&](int index) { return points.begin() + std::clamp<int>(index, 0, points.size()); };
  for (CloudSample& sample : samples) {
    const auto match =
        std::partition_point(get_iterator(sample.cloud_index - no_return_count), get_iterator(sample.cloud_index),
                             [&](const SphericalPoint& point) { return point.cloud_index < sample.cloud_index; });
    sample.ring = match != points.end() && match->cloud_index == sample.cloud_index
                      ? rows.point_rows[match - points.begin()]
                      : -1;
  }
  return samples;
}

CloudSamples set_rings_from_indices(CloudSamples samples) {
  constexpr int kPointsPerRun = 256;  // Few such runs span two rings.
  for (CloudSample& sample : samples) sample.ring = sample.cloud_index / kPointsPerRun;
  return samples;
}

bool is_off_centre(const Mounting& mounting) {
  // The beams of an HDL-64E start 0.2 m above its origin, and deskewing shifts them horizontally.
  constexpr float kMaxOriginHeightM = 0.3F;
  constexpr float kMaxOriginShiftM = 0.5F;
  constexpr float kMaxOriginTiltDeg = 0.3F;
  constexpr float kMaxMountingDistanceM = 20;
  const auto [x_m, y_m, z_m] = mounting.position_m;
  if (!(std::hypot(x_m, y_m, z_m) < kMaxMountingDistanceM)) return false;
  return std::abs(z_m) > kMaxOriginHeightM || std::hypot(x_m, y_m) > kMaxOriginShiftM ||
         std::hypot(mounting.roll_deg, mounting.pitch_deg) > kMaxOriginTiltDeg;
}

}  // namespace tussock::beam_layout
