// Rows as the peaks of a histogram of elevations.
#include <algorithm>
#include <bitset>
#include <functional>
#include <utility>

#include "common/statistics.h"
#include "core/beam_layout/elevation_histogram.h"
#include "core/beam_layout/rows.h"
#include "kernels/common/image_shape.h"

namespace tussock::beam_layout {
namespace {

/// Returns the elevations, in descending order, of the peaks that have a valley of less than half their height on each
/// side, after smoothing over `radius` bins.
std::vector<float> find_peaks(const ElevationHistogram& histogram, int radius) {
  constexpr double kMinPeakCount = 3;
  const ElevationHistogram smoothed = histogram.smooth(radius);
  const double min_density = kMinPeakCount * (2 * radius + 1) * 0.75;
  std::vector<float> peaks;
  int peak = -1;
  ElevationHistogram::Count peak_density = 0;
  ElevationHistogram::Count valley_density = 0;
  const int lowest_bin = std::max(smoothed.first_bin() - radius - 1, 0);
  for (int bin = std::min(smoothed.end_bin() + radius, kHistogramBinCount) - 1; bin >= lowest_bin; --bin) {
    const ElevationHistogram::Count density = smoothed.count_around(bin, radius);
    if (peak < 0) valley_density = std::min(valley_density, density);
    if (peak < 0 ? density - 2 * valley_density >= min_density : density > peak_density) {
      peak = bin;
      peak_density = density;
    } else if (peak >= 0 && 2 * density < peak_density) {
      peaks.push_back(get_bin_elevation_deg(peak));
      valley_density = density;
      peak = -1;
    }
  }
  return peaks;
}

/// Returns the fraction of the points within a quarter of the beam spacing of a beam. It is 0.5 for uniform elevations.
double compute_sharpness(const ElevationHistogram& histogram, const std::vector<float>& descending_deg) {
  constexpr float kMaxSpacingDeg = 4;
  const auto row_count = static_cast<int>(descending_deg.size());
  if (row_count < kMinRowCount || row_count > kMaxRowCount) return 0;
  double near_beam_count = 0;
  for (int row = 0; row < row_count; ++row) {
    float spacing_deg = kMaxSpacingDeg;
    if (row > 0) spacing_deg = std::min(spacing_deg, descending_deg[row - 1] - descending_deg[row]);
    if (row + 1 < row_count) spacing_deg = std::min(spacing_deg, descending_deg[row] - descending_deg[row + 1]);
    near_beam_count += histogram.count_between(get_elevation_bin(descending_deg[row] - spacing_deg / 4),
                                               get_elevation_bin(descending_deg[row] + spacing_deg / 4));
  }
  return near_beam_count / std::max<ElevationHistogram::Count>(histogram.total(), 1);
}

/// Tries several smoothing radii. Too small a radius splits beams and too large a one merges them; both lower the
/// sharpness.
std::vector<float> find_sharpest_peaks(const ElevationHistogram& histogram) {
  std::vector<float> best;
  double best_sharpness = 0;
  for (const int radius : {1, 2, 4, 8, 16, 32}) {
    std::vector<float> peaks = find_peaks(histogram, radius);
    const double sharpness = compute_sharpness(histogram, peaks);
    if (sharpness > best_sharpness) {
      best = std::move(peaks);
      best_sharpness = sharpness;
    }
  }
  return best;
}

/// Deskewing bends a beam, which can then form two peaks. Such peaks are close in elevation and cover different
/// azimuths, whereas two real beams cover the same azimuths. The peak that covers more azimuth sectors is kept.
std::vector<float> merge_split_beams(const RowAssignment& rows, const SphericalPoints& points) {
  constexpr int kSectorBits = 8;
  struct Peak {
    float elevation_deg = 0;
    std::bitset<1 << kSectorBits> sectors;
  };
  std::vector<Peak> peaks;
  peaks.reserve(rows.elevations_deg.size());
  for (const float elevation_deg : rows.elevations_deg) peaks.push_back({elevation_deg, {}});
  for (std::size_t i = 0; i < points.size(); ++i) {
    peaks[rows.point_rows[i]].sectors.set(points[i].azimuth >> (kAzimuthBits - kSectorBits));
  }
  std::vector<float> spacings_deg;
  for (std::size_t i = 1; i < peaks.size(); ++i) {
    const std::size_t shared_sector_count = (peaks[i - 1].sectors & peaks[i].sectors).count();
    spacings_deg.insert(spacings_deg.end(), shared_sector_count + 1,
                        peaks[i - 1].elevation_deg - peaks[i].elevation_deg);
  }
  const float max_split_deg = 0.7F * select_quantile(spacings_deg, 0.5);

  for (;;) {
    std::size_t split = 0;
    double min_overlap = 0.5;
    for (std::size_t i = 1; i < peaks.size(); ++i) {
      if (peaks[i - 1].elevation_deg - peaks[i].elevation_deg >= max_split_deg) continue;
      const auto min_sector_count =
          static_cast<double>(std::min(peaks[i - 1].sectors.count(), peaks[i].sectors.count()));
      const double overlap =
          static_cast<double>((peaks[i - 1].sectors & peaks[i].sectors).count()) / (min_sector_count + 1);
      if (overlap < min_overlap) {
        min_overlap = overlap;
        split = i;
      }
    }
    if (split == 0) break;
    Peak& upper = peaks[split - 1];
    if (peaks[split].sectors.count() > upper.sectors.count()) upper.elevation_deg = peaks[split].elevation_deg;
    upper.sectors |= peaks[split].sectors;
    peaks.erase(peaks.begin() + static_cast<std::ptrdiff_t>(split));
  }
  std::vector<float> elevations_deg(peaks.size());
  std::transform(peaks.begin(), peaks.end(), elevations_deg.begin(),
                 [](const Peak& peak) { return peak.elevation_deg; });
  return elevations_deg;
}

}  // namespace

RowAssignment assign_nearest_rows(std::vector<float> elevations_deg, const SphericalPoints& points) {
  std::sort(elevations_deg.begin(), elevations_deg.end(), std::greater<>());
  std::vector<int> bin_rows(kHistogramBinCount);
  std::size_t row = 0;
  for (int bin = kHistogramBinCount - 1; bin >= 0; --bin) {
    while (row + 1 < elevations_deg.size() &&
           2 * get_bin_elevation_deg(bin) < elevations_deg[row] + elevations_deg[row + 1])
      ++row;
    bin_rows[bin] = static_cast<int>(row);
  }
  RowAssignment rows;
  rows.elevations_deg = std::move(elevations_deg);
  rows.point_rows.resize(points.size());
  std::transform(points.begin(), points.end(), rows.point_rows.begin(),
                 [&](const SphericalPoint& point) { return bin_rows[get_elevation_bin(point.elevation_deg)]; });
  return rows;
}

std::optional<RowAssignment> assign_rows_by_elevation(const SphericalPoints& points, PeakSharpness peak_sharpness,
                                                      const std::vector<float>& configured_deg) {
  const ElevationHistogram histogram =
      build_elevation_histogram(points, peak_sharpness == PeakSharpness::kSharp ? 0 : kNearFieldM);
  std::vector<float> elevations_deg = configured_deg.empty() ? find_sharpest_peaks(histogram) : configured_deg;
  std::sort(elevations_deg.begin(), elevations_deg.end(), std::greater<>());
  if (compute_sharpness(histogram, elevations_deg) < (peak_sharpness == PeakSharpness::kSharp ? 0.97 : 0.8))
    return std::nullopt;
  RowAssignment rows = assign_nearest_rows(std::move(elevations_deg), points);
  if (!configured_deg.empty()) return rows;
  std::vector<float> merged_deg = merge_split_beams(rows, points);
  if (merged_deg == rows.elevations_deg) return rows;
  return assign_nearest_rows(std::move(merged_deg), points);
}

}  // namespace tussock::beam_layout
