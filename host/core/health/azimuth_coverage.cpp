#include "core/health/azimuth_coverage.h"

#include <cmath>
#include <cstddef>

#include "common/angles.h"

// clang-format off
#include "kernels/common/scalar_target.h"
#include "kernels/common/cloud_reader-inl.h"
// clang-format on

namespace tussock {

AzimuthHistogram compute_azimuth_histogram(const ScanInput& scan) {
  AzimuthHistogram histogram{};
  const scalar::CloudReader reader(scan);
  for (int i = 0; i < reader.size(); ++i) {
    const scalar::Points point = reader.load_points(i);
    const float range_m = scalar::compute_range(point);
    if (!scalar::is_return(range_m) || range_m <= kWindowRangeM) continue;
    const double azimuth_turns = 1 + std::atan2(point.y, point.x) / (2 * kPi);
    ++histogram[static_cast<std::size_t>(azimuth_turns * static_cast<double>(histogram.size())) % histogram.size()];
  }
  return histogram;
}

bool covers_other_azimuths(const AzimuthHistogram& cloud, const AzimuthHistogram& reference) {
  int votes = 0;
  for (std::size_t i = 0; i < cloud.size(); ++i) votes += reference[i] == 0 ? cloud[i] : -cloud[i];
  return votes > 0;
}

}  // namespace tussock
