#include "core/beam_layout/spherical_points.h"

#include <algorithm>
#include <cmath>
#include <utility>

// clang-format off
#include "kernels/common/scalar_target.h"
#include "kernels/common/cloud_reader-inl.h"
// clang-format on

namespace tussock::beam_layout {
namespace {

/// Positions whose angles are computed together, in a loop that compilers vectorise.
struct PositionBatch {
  static constexpr int kCapacity = 256;
  float x[kCapacity], y[kCapacity], z[kCapacity];
};

}  // namespace

SphericalScan convert_to_spherical(const CloudView& cloud, const CloudFrame& frame, SphericalPoints storage) {
  constexpr float kMaxPlausibleRangeM = 150;
  SphericalScan scan{.points = std::move(storage)};
  scan.points.clear();
  if (cloud.size == 0) return scan;
  scan.points.reserve(cloud.size);
  const scalar::CloudReader reader(cloud, frame);
  for (int first = 0; first < reader.size(); first += PositionBatch::kCapacity) {
    PositionBatch batch;
    int size = 0;
    for (int index = first; index < std::min(first + PositionBatch::kCapacity, reader.size()); ++index) {
      const scalar::Points point = reader.load_points(index);
      const float range_m = scalar::compute_range(point);
      if (!scalar::is_return(range_m)) {
        scan.too_far_count += scalar::is_measurement(range_m) ? 1 : 0;
        continue;
      }
      scan.plausible_count += range_m < kMaxPlausibleRangeM ? 1 : 0;
      SphericalPoint& spherical = scan.points.emplace_back();
      spherical.range_m = range_m;
      spherical.ring = reader.load_rings(index);
      spherical.cloud_index = index;
      batch.x[size] = point.x;
      batch.y[size] = point.y;
      batch.z[size++] = point.z;
    }
    int azimuths[PositionBatch::kCapacity];
    float elevations_deg[PositionBatch::kCapacity];
    for (int i = 0; i < size; ++i) {
      const scalar::Points point{batch.x[i], batch.y[i], batch.z[i]};
      azimuths[i] = scalar::compute_azimuth(point, true);
      elevations_deg[i] = 90 - 360 * scalar::atan2_turns(std::sqrt(point.x * point.x + point.y * point.y), point.z);
    }
    const auto appended = scan.points.end() - size;
    for (int i = 0; i < size; ++i) {
      appended[i].azimuth = azimuths[i];
      appended[i].elevation_deg = elevations_deg[i];
    }
  }
  return scan;
}

Status check_return_counts(const SphericalScan& scan, std::size_t step) {
  constexpr std::size_t kMinReturnCount = 256;
  const std::size_t measurement_count = scan.points.size() + scan.too_far_count;
  if (measurement_count == 0) return Status::kEmpty;
  if (measurement_count * step < kMinReturnCount) return Status::kTooFewPoints;
  if (20 * scan.plausible_count < measurement_count) return Status::kWrongUnits;
  return scan.points.size() * step < kMinReturnCount ? Status::kTooFewPoints : Status::kOk;
}

}  // namespace tussock::beam_layout
