// Rows as the turns of a spiral, for scans that are stored ring by ring.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "common/statistics.h"
#include "core/beam_layout/rows.h"
#include "kernels/common/image_shape.h"

// clang-format off
#include "kernels/common/scalar_target.h"
#include "kernels/range_image/sweep_order-inl.h"
// clang-format on

namespace tussock::beam_layout {
namespace {

/// Returns 1 if the azimuth increases by a short step between over 80% of consecutive points, -1 if it decreases, else
/// 0.
int find_spin_direction(const SphericalPoints& points) {
  constexpr int kShortStep = kAzimuthStepCount / 72;
  int increasing_count = 0;
  int decreasing_count = 0;
  int step_count = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const int step = (points[i].azimuth - points[i - 1].azimuth) & (kAzimuthStepCount - 1);
    if (step < 8 || step > kAzimuthStepCount - 8) continue;  // A second return of the same pulse.
    ++step_count;
    increasing_count += step < kShortStep ? 1 : 0;
    decreasing_count += step > kAzimuthStepCount - kShortStep ? 1 : 0;
  }
  if (5 * std::max(increasing_count, decreasing_count) <= 4 * step_count) return 0;
  return increasing_count > decreasing_count ? 1 : -1;
}

/// Returns the azimuth at which each ring starts. Consecutive points whose elevation changes while their range does not
/// vote for the azimuths between them.
int find_seam(const SphericalPoints& points, int spin, bool top_first) {
  constexpr int kBinBits = 15;
  constexpr int kBinCount = 1 << kBinBits;
  constexpr float kMinElevationStepDeg = 0.08F;
  std::vector<int> votes(kBinCount + 1);  // A difference array until the prefix sum below.
  const auto vote_between = [&](int before, int after, int weight) {
    const int from = (spin > 0 ? before : after) >> (kAzimuthBits - kBinBits) & (kBinCount - 1);
    const int to = (spin > 0 ? after : before) >> (kAzimuthBits - kBinBits) & (kBinCount - 1);
    // A short backward step is jitter, not a wrap.
    if (((from - to) & (kBinCount - 1)) < kBinCount / 36 && from != to) return;
    votes[from] += weight;
    votes[to + 1] -= weight;
    if (to < from) votes[0] += weight;
  };
  // The seam must lie between the last and the first point of the scan, to within one degree.
  const int margin = spin * kAzimuthStepCount / 360;
  vote_between(points.back().azimuth - margin + kAzimuthStepCount, points.front().azimuth + margin + kAzimuthStepCount,
               2 * kMaxRowCount);
  for (std::size_t i = 1; i < points.size(); ++i) {
    const SphericalPoint& before = points[i - 1];
    const SphericalPoint& after = points[i];
    const float step_deg = after.elevation_deg - before.elevation_deg;
    if (std::abs(step_deg) < kMinElevationStepDeg || std::abs(after.range_m - before.range_m) > 0.15F * before.range_m)
      continue;
    vote_between(before.azimuth, after.azimuth, (step_deg < 0) == top_first ? 1 : -1);
  }
  votes.pop_back();
  std::partial_sum(votes.begin(), votes.end(), votes.begin());

  // Take the centre of the run of bins with the most votes. For a sector scan, that run is the unscanned side.
  const auto best = static_cast<int>(std::max_element(votes.begin(), votes.end()) - votes.begin());
  const auto get_run_length = [&](int direction) {
    int length = 0;
    while (length < kBinCount && votes[(best + direction * (length + 1)) & (kBinCount - 1)] == votes[best]) ++length;
    return length;
  };
  return (2 * best + 1 + get_run_length(1) - get_run_length(-1)) * (kAzimuthStepCount / kBinCount / 2) &
         (kAzimuthStepCount - 1);
}

bool starts_at_top(const SphericalPoints& points) {
  const std::size_t sample_count = points.size() / 8;
  double drop_deg = 0;
  for (std::size_t i = 0; i < sample_count; ++i) drop_deg += points[i].elevation_deg - points.rbegin()[i].elevation_deg;
  return drop_deg > 0;
}

std::vector<int> count_wraps(const SphericalPoints& points, const SweepOrder& order) {
  std::vector<int> rings(points.size());
  rings[0] = scalar::detect_wrap_at_start(scalar::compute_sweep_progress(order, points[0].azimuth));
  for (std::size_t i = 1; i < points.size(); ++i) {
    rings[i] = rings[i - 1] + scalar::detect_wrap(scalar::compute_sweep_progress(order, points[i - 1].azimuth),
                                                  scalar::compute_sweep_progress(order, points[i].azimuth));
  }
  return rings;
}

/// Rows are counted from the bottom, so the lower rings must be complete rather than fragments between false wraps.
bool has_complete_lower_rings(const std::vector<int>& point_rows, int row_count) {
  std::vector<int> sizes(row_count);
  for (const int row : point_rows) ++sizes[row];
  const int min_ring_size = *std::max_element(sizes.begin(), sizes.end()) / 10;
  return std::count_if(sizes.begin() + row_count / 2, sizes.end(), [&](int size) { return size < min_ring_size; }) <=
         1 + row_count / 64;
}

/// Returns the rows that `order` implies, if their elevations decrease consistently.
std::optional<RowAssignment> assign_rows_for_order(const SweepOrder& order, std::vector<int> rings,
                                                   const SphericalPoints& points) {
  const int wrap_count =
      rings.back() + scalar::detect_wrap_at_end(scalar::compute_sweep_progress(order, points.back().azimuth));
  const int row_count = (wrap_count + 1) / order.pass_count;
  if (row_count < kMinRowCount || row_count > kMaxRowCount) return std::nullopt;
  for (int& ring : rings) {
    ring = std::clamp(order.pass_count == 2 && ring >= row_count ? ring - row_count : ring, 0, row_count - 1);
    if (order.is_top_first == 0) ring = row_count - 1 - ring;
  }
  if (!has_complete_lower_rings(rings, row_count)) return std::nullopt;
  const BeamStatistics beams = measure_beams(points, rings, row_count);
  RowAssignment rows{RowSource::kSweepOrder, beams.elevations_deg, std::move(rings), {}, order};
  std::vector<float>& descending_deg = rows.elevations_deg;
  if (std::ranges::any_of(descending_deg, [](float deg) { return std::isnan(deg); })) return std::nullopt;

  // A near object can raise one ring's median above its neighbour's, so the point order takes precedence over the
  // medians.
  std::sort(descending_deg.begin(), descending_deg.end(), std::greater<>());
  std::vector<float> rank_errors_deg(row_count);
  for (int row = 0; row < row_count; ++row)
    rank_errors_deg[row] = std::abs(descending_deg[row] - beams.elevations_deg[row]);
  if (!is_beam_fan(descending_deg, std::max(beams.spread_deg, select_quantile(rank_errors_deg, 0.75))))
    return std::nullopt;
  return rows;
}

}  // namespace

std::optional<RowAssignment> assign_rows_by_order(const SphericalPoints& points) {
  const int spin = find_spin_direction(points);
  if (spin == 0) return std::nullopt;
  const bool top_first = starts_at_top(points);
  SweepOrder order{find_seam(points, spin, top_first), spin, top_first ? 1 : 0, 1};
  const std::vector<int> rings = count_wraps(points, order);
  if (std::optional<RowAssignment> rows = assign_rows_for_order(order, rings, points)) return rows;
  order.pass_count = 2;
  return assign_rows_for_order(order, rings, points);
}

}  // namespace tussock::beam_layout
