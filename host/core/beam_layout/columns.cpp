#include "core/beam_layout/columns.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "common/statistics.h"
#include "kernels/common/image_shape.h"

namespace tussock::beam_layout {
namespace {

constexpr int kMinColumnCount = 2 * kHaloColumnCount;
constexpr int kPhaseCount = 16;  ///< Subdivisions of one column.
constexpr int kFreeAdvance = 3;  ///< A step of at least this many columns has no cost.

/// The azimuth interval between two consecutive returns of one beam.
struct AzimuthStep {
  int from;
  int size;
};

/// Returns the steps of a sample of the rows, excluding those between two returns of one pulse.
std::vector<AzimuthStep> sample_steps(const SphericalPoints& points, const RowAssignment& rows) {
  constexpr std::size_t kSampledRowCount = 16;
  constexpr int kSamePulseSteps = kAzimuthStepCount / kMaxColumnCount / 8;
  constexpr float kLevelDegPerStep = 0.2F * 360 / kAzimuthStepCount;
  const std::size_t spacing = std::max<std::size_t>(rows.elevations_deg.size() / kSampledRowCount, 1);
  std::vector<std::vector<std::pair<int, float>>> directions(rows.elevations_deg.size());
  std::vector<char> is_sampled(directions.size());
  for (std::size_t row = spacing / 2; row < is_sampled.size(); row += spacing) is_sampled[row] = 1;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const int row = rows.point_rows[i];
    if (row >= 0 && is_sampled[row] != 0) directions[row].emplace_back(points[i].azimuth, points[i].elevation_deg);
  }
  std::vector<AzimuthStep> steps;
  for (auto& row : directions) {
    std::stable_sort(row.begin(), row.end());  // Merge sort is fast on the sorted runs in which points arrive.
    for (std::size_t i = 1; i < row.size(); ++i) {
      const int step = row[i].first - row[i - 1].first;
      // A band may hold two beams, whose returns then alternate.
      const bool is_level = std::abs(row[i].second - row[i - 1].second) < kLevelDegPerStep * static_cast<float>(step);
      if (step > kSamePulseSteps && (is_level || !rows.is_imposed)) steps.push_back({row[i - 1].first, step});
    }
  }
  return steps;
}

/// Returns a histogram of step sizes, excluding steps too long to have a cost.
std::vector<int> count_step_sizes(const std::vector<AzimuthStep>& steps, int min_column_count) {
  std::vector<int> counts(kFreeAdvance * kAzimuthStepCount / min_column_count + 1);
  for (const AzimuthStep step : steps) {
    if (static_cast<std::size_t>(step.size) < counts.size()) ++counts[step.size];
  }
  return counts;
}

/// Returns the mean step between pulses. Steps over 1.5 times the median span missing returns, and are excluded.
double compute_pulse_step(const std::vector<AzimuthStep>& steps) {
  std::vector<int> sizes(steps.size());
  std::transform(steps.begin(), steps.end(), sizes.begin(), [](AzimuthStep step) { return step.size; });
  const int max_size = select_quantile(sizes, 0.5) * 3 / 2;
  std::erase_if(sizes, [&](int size) { return size > max_size; });
  return std::accumulate(sizes.begin(), sizes.end(), 0.0) / static_cast<double>(sizes.size());
}

/// Returns the cost of a step: 1 for a pixel collision, and more for a one-pixel hole, which breaks connections. For a
/// fractional `advance_columns`, it is the mean over all positions of the column borders.
double compute_advance_cost(double advance_columns) {
  constexpr int kHoleWeight = 4;
  return std::max(1 - advance_columns, 0.0) + kHoleWeight * std::max(1 - std::abs(advance_columns - 2), 0.0);
}

/// Returns the total cost of the steps, averaged over all column offsets, so that it is independent of the lidar's yaw.
double compute_expected_cost(const std::vector<int>& steps_by_size, int columns) {
  double cost = 0;
  for (std::size_t size = 0; size < steps_by_size.size(); ++size) {
    if (steps_by_size[size] > 0)
      cost += steps_by_size[size] * compute_advance_cost(static_cast<double>(size) * columns / kAzimuthStepCount);
  }
  return cost;
}

/// Converts an azimuth to phases, of which each column has `kPhaseCount`.
std::uint64_t quantize_azimuth(std::uint64_t azimuth, std::uint64_t columns) {
  return azimuth * (columns * kPhaseCount) / kAzimuthStepCount;
}

constexpr int kMaxStepPhases = kFreeAdvance * kPhaseCount;

/// Step counts, indexed by the starting phase within the column and then by the length in phases.
using PhaseHistogram = std::array<std::array<int, kMaxStepPhases + 1>, kPhaseCount>;

/// Returns one histogram for each valid column count from `min_count` to `max_count`.
std::vector<PhaseHistogram> build_phase_histograms(const std::vector<AzimuthStep>& steps, int min_count,
                                                   int max_count) {
  std::vector<PhaseHistogram> phase_histograms((max_count - min_count) / kColumnMultiple + 1);
  for (const AzimuthStep step : steps) {
    std::uint64_t columns = min_count;
    for (PhaseHistogram& counts : phase_histograms) {
      const std::uint64_t start = quantize_azimuth(step.from, columns);
      const std::uint64_t length = quantize_azimuth(step.from + step.size, columns) - start;
      ++counts[start % kPhaseCount][std::min<std::uint64_t>(length, kMaxStepPhases)];
      columns += kColumnMultiple;
    }
  }
  return phase_histograms;
}

/// Returns the minimum cost over all shifts that are common to every row, and that shift in columns.
std::pair<double, float> find_best_common_shift(PhaseHistogram counts) {
  for (auto& lengths : counts) std::exclusive_scan(lengths.begin(), lengths.end(), lengths.begin(), 0);

  std::array<double, kPhaseCount> costs{};
  for (int start = 0; start < kPhaseCount; ++start) {
    for (int shift = 0; shift < kPhaseCount; ++shift) {
      const auto count_shorter_steps = [&](int advance) {
        return counts[start][std::max(advance * kPhaseCount - (start + shift) % kPhaseCount, 0)];
      };
      for (int advance = 0; advance < kFreeAdvance; ++advance) {
        costs[shift] +=
            (count_shorter_steps(advance + 1) - count_shorter_steps(advance)) * compute_advance_cost(advance);
      }
    }
  }
  const auto shift = std::min_element(costs.begin(), costs.end()) - costs.begin();
  return {costs[shift], static_cast<float>(shift) / kPhaseCount};
}

/// Returns the shift of each row that centres its points in `count` columns. It is empty if the points have no
/// consistent phase.
std::vector<float> find_shifts(const SphericalPoints& points, const RowAssignment& rows, int count) {
  constexpr double kMinCenteredFraction = 0.9;
  std::vector<std::array<int, kPhaseCount>> histograms(rows.elevations_deg.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const int row = rows.point_rows[i];
    if (row >= 0) ++histograms[row][quantize_azimuth(points[i].azimuth, count) % kPhaseCount];
  }
  std::vector<float> shifts;
  double centered_count = 0;
  for (const auto& histogram : histograms) {
    const auto get_count = [&](int phase) { return histogram[(phase + kPhaseCount) % kPhaseCount]; };
    const auto count_around = [&](int phase) {
      return get_count(phase - 2) + get_count(phase - 1) + get_count(phase) + get_count(phase + 1);
    };
    const auto get_weight = [&](int phase) { return count_around(phase) + get_count(phase - 1) + get_count(phase); };
    int best = 0;
    for (int phase = 1; phase < kPhaseCount; ++phase) best = get_weight(phase) > get_weight(best) ? phase : best;
    centered_count += count_around(best);
    shifts.push_back(static_cast<float>((kPhaseCount + kPhaseCount / 2 - best) % kPhaseCount) / kPhaseCount);
  }
  if (centered_count < kMinCenteredFraction * static_cast<double>(points.size())) shifts.clear();
  return shifts;
}

}  // namespace

int round_column_count(double columns) {
  const double clamped = std::clamp<double>(columns, kMinColumnCount, kMaxColumnCount);
  return static_cast<int>(clamped) / kColumnMultiple * kColumnMultiple;
}

double compute_step_regularity(const SphericalPoints& points, const RowAssignment& rows) {
  constexpr double kRelativeTolerance = 0.25;
  std::vector<int> sizes;
  for (const AzimuthStep step : sample_steps(points, rows)) sizes.push_back(step.size);
  if (sizes.empty()) return 0;
  const int median_size = select_quantile(sizes, 0.5);
  const auto is_regular = [&](int size) { return std::abs(size - median_size) < kRelativeTolerance * median_size; };
  return static_cast<double>(std::ranges::count_if(sizes, is_regular)) / static_cast<double>(sizes.size());
}

ColumnLayout estimate_columns(const SphericalPoints& points, const RowAssignment& rows,
                              std::optional<int> configured_count) {
  if (configured_count)
    return {round_column_count(*configured_count), find_shifts(points, rows, round_column_count(*configured_count))};
  const std::vector<AzimuthStep> steps = sample_steps(points, rows);
  if (steps.empty()) return {kMinColumnCount, {}};

  const int native_count = round_column_count(kAzimuthStepCount / compute_pulse_step(steps) + kColumnMultiple / 2.0);
  std::vector<float> shifts = find_shifts(points, rows, native_count);
  if (!shifts.empty()) return {native_count, std::move(shifts)};

  constexpr double kMinFractionOfNative = 0.88;
  const int min_count = round_column_count(kMinFractionOfNative * native_count);
  const std::vector<int> steps_by_size = count_step_sizes(steps, min_count);
  std::pair<double, int> best{compute_expected_cost(steps_by_size, native_count), native_count};
  for (int count = min_count; count < native_count; count += kColumnMultiple) {
    best = std::min(best, {compute_expected_cost(steps_by_size, count), count});
  }
  // Jittered pulses may still align with some column count, as in a resampled scan.
  constexpr double kMinGainPerStep = 0.02;  // Exceeds the gain from random alignment.
  ColumnLayout columns{best.second, {}};
  double min_cost = best.first - kMinGainPerStep * static_cast<double>(steps.size());
  const std::vector<PhaseHistogram> phase_histograms = build_phase_histograms(steps, min_count, native_count);
  for (int count = min_count; count <= native_count; count += kColumnMultiple) {
    const auto [cost, shift] = find_best_common_shift(phase_histograms[(count - min_count) / kColumnMultiple]);
    if (cost >= min_cost) continue;
    min_cost = cost;
    columns = {count, std::vector<float>(rows.elevations_deg.size(), shift)};
  }
  return columns;
}

}  // namespace tussock::beam_layout
