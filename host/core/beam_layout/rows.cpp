#include "core/beam_layout/rows.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "common/angles.h"
#include "common/statistics.h"
#include "kernels/common/image_shape.h"

namespace tussock::beam_layout {

BeamStatistics measure_beams(const SphericalPoints& points, const std::vector<int>& point_groups, int group_count) {
  constexpr int kSamplesPerGroup = 128;
  constexpr float kSharpDeg = 0.05F;
  constexpr float kTypicalOriginOffsetM = 0.1F;
  std::vector<int> group_sizes(group_count);
  for (const int group : point_groups) {
    if (group >= 0) ++group_sizes[group];
  }
  std::vector<SphericalPoints> far_samples(group_count);
  std::vector<SphericalPoints> near_samples(group_count);
  std::vector<int> skip_counts(group_count);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const int group = point_groups[i];
    if (group < 0 || skip_counts[group]-- > 0) continue;
    skip_counts[group] = group_sizes[group] / kSamplesPerGroup;
    (points[i].range_m > kNearFieldM ? far_samples : near_samples)[group].push_back(points[i]);
  }

  BeamStatistics beams{std::vector<float>(group_count, std::numeric_limits<float>::quiet_NaN())};
  std::vector<float> deviations_deg;
  std::size_t sharp_count = 0;
  for (int group = 0; group < group_count; ++group) {
    const SphericalPoints& samples = far_samples[group].empty() ? near_samples[group] : far_samples[group];
    if (samples.empty()) continue;
    std::vector<float> elevations_deg;
    for (const SphericalPoint& sample : samples) elevations_deg.push_back(sample.elevation_deg);
    const float median_deg = beams.elevations_deg[group] = select_quantile(elevations_deg, 0.5);
    for (const SphericalPoint& sample : samples) {
      const float deviation_deg = std::abs(sample.elevation_deg - median_deg);
      sharp_count += deviation_deg < kSharpDeg ? 1 : 0;
      deviations_deg.push_back(deviation_deg - static_cast<float>(degrees(kTypicalOriginOffsetM / sample.range_m)));
    }
  }
  if (!deviations_deg.empty()) beams.spread_deg = select_quantile(deviations_deg, 0.75);
  beams.is_sharp = 10 * sharp_count > 9 * deviations_deg.size();
  return beams;
}

bool is_beam_fan(const std::vector<float>& elevations_deg, float spread_deg) {
  const auto row_count = static_cast<int>(elevations_deg.size());
  if (row_count < kMinRowCount || row_count > kMaxRowCount) return false;
  const float span_deg = elevations_deg.front() - elevations_deg.back();
  return span_deg > 1 && spread_deg < span_deg / 20;
}

std::optional<RowAssignment> assign_rows_by_ring(const SphericalPoints& points) {
  RowAssignment rows;
  rows.source = RowSource::kRingField;
  std::vector<int>& ids = rows.point_rows;
  const auto lacks_id = [](const SphericalPoint& point) { return point.ring < 0; };
  if (std::ranges::all_of(points, lacks_id)) return std::nullopt;
  ids.reserve(points.size());
  for (const SphericalPoint& point : points) ids.push_back(point.ring);
  const BeamStatistics beams = measure_beams(points, ids, kRingIdCount);

  std::vector<int> rings;
  for (int ring = 0; ring < kRingIdCount; ++ring) {
    if (!std::isnan(beams.elevations_deg[ring])) rings.push_back(ring);
  }
  std::ranges::stable_sort(rings, [&](int a, int b) { return beams.elevations_deg[a] > beams.elevations_deg[b]; });
  rows.ring_to_row.assign(kRingIdCount, -1);
  for (const int ring : rings) {
    rows.ring_to_row[ring] = static_cast<int>(rows.elevations_deg.size());
    rows.elevations_deg.push_back(beams.elevations_deg[ring]);
  }
  if (!is_beam_fan(rows.elevations_deg, beams.spread_deg)) return std::nullopt;
  rows.is_sharp = beams.is_sharp;
  for (int& id : ids) id = id < 0 ? -1 : rows.ring_to_row[id];
  return rows;
}

RowAssignment apply_configured_elevations(std::optional<RowAssignment> found, const SphericalPoints& points,
                                          const std::vector<float>& configured_deg) {
  if (!found || found->elevations_deg.size() != configured_deg.size()) {
    RowAssignment rows = assign_nearest_rows(configured_deg, points);
    rows.is_imposed = !found;
    return rows;
  }
  found->is_sharp = false;
  found->elevations_deg = configured_deg;
  std::sort(found->elevations_deg.begin(), found->elevations_deg.end(), std::greater<>());
  return std::move(*found);
}

}  // namespace tussock::beam_layout
