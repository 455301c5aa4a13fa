// Rows as elevation bands, for a scan whose beams are visible only locally, as lines of evenly spaced points.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <utility>

#include "common/statistics.h"
#include "core/beam_layout/elevation_histogram.h"
#include "core/beam_layout/rows.h"
#include "kernels/common/image_shape.h"

namespace tussock::beam_layout {
namespace {

constexpr float kDegreesPerStep = 360.0F / kAzimuthStepCount;
constexpr float kNoNeighbor = std::numeric_limits<float>::infinity();

/// The angular distances from a point to its nearest neighbours.
struct Neighborhood {
  float elevation_deg = 0;
  float horizontal_deg = kNoNeighbor;  ///< To the nearest point whose offset is mainly horizontal.
  float slope = 0;                     ///< Slope of the line to that point.
  float vertical_deg = kNoNeighbor;    ///< To the nearest point whose offset is mainly downwards.
};

/// Searches `window_radius` points on each side of index `center`. `sorted` is in order of azimuth.
Neighborhood find_nearest_neighbors(const SphericalPoints& sorted, std::size_t center, std::size_t window_radius) {
  constexpr float kSamePulseDeg = 0.005F;
  Neighborhood neighborhood{sorted[center].elevation_deg};
  float min_squared_below = kNoNeighbor;
  float min_squared_lateral = kNoNeighbor;
  for (std::size_t i = center - window_radius; i <= center + window_radius; ++i) {
    const float azimuth_offset_deg =
        static_cast<float>(std::abs(sorted[i].azimuth - sorted[center].azimuth)) * kDegreesPerStep;
    const float elevation_drop_deg = neighborhood.elevation_deg - sorted[i].elevation_deg;
    const float squared_distance = azimuth_offset_deg * azimuth_offset_deg + elevation_drop_deg * elevation_drop_deg;
    if (squared_distance >= std::max(min_squared_below, min_squared_lateral)) continue;
    if (elevation_drop_deg > azimuth_offset_deg + kSamePulseDeg && squared_distance < min_squared_below) {
      min_squared_below = squared_distance;
      neighborhood.vertical_deg = elevation_drop_deg;
    } else if (azimuth_offset_deg > std::abs(elevation_drop_deg) + kSamePulseDeg &&
               squared_distance < min_squared_lateral) {
      min_squared_lateral = squared_distance;
      neighborhood.horizontal_deg = azimuth_offset_deg;
      neighborhood.slope = std::abs(elevation_drop_deg) / azimuth_offset_deg;
    }
  }
  return neighborhood;
}

std::vector<Neighborhood> sample_neighborhoods(const SphericalPoints& points) {
  constexpr std::size_t kMaxSortedPointCount = 16000;
  constexpr std::size_t kSampleCount = 1000;
  constexpr int kWedgeBits = kAzimuthBits - 6;
  const std::size_t wedge_spacing = points.size() / kMaxSortedPointCount + 1;
  SphericalPoints sorted;
  std::copy_if(points.begin(), points.end(), std::back_inserter(sorted), [&](const SphericalPoint& point) {
    return point.range_m > kNearFieldM && (point.azimuth >> kWedgeBits) % wedge_spacing == 0;
  });
  std::sort(sorted.begin(), sorted.end(), [](const SphericalPoint& a, const SphericalPoint& b) {
    return std::pair(a.azimuth, a.elevation_deg) < std::pair(b.azimuth, b.elevation_deg);
  });
  const std::size_t window_radius = std::min<std::size_t>(kMaxRowCount, sorted.size() / 4);
  std::vector<Neighborhood> samples;
  for (std::size_t i = window_radius; i + window_radius < sorted.size(); i += sorted.size() / kSampleCount + 1) {
    samples.push_back(find_nearest_neighbors(sorted, i, window_radius));
  }
  return samples;
}

float compute_median_distance(const std::vector<Neighborhood>& samples, float Neighborhood::* distance) {
  std::vector<float> values(samples.size());
  std::transform(samples.begin(), samples.end(), values.begin(),
                 [&](const Neighborhood& sample) { return sample.*distance; });
  return select_quantile(values, 0.5);
}

/// Whether most points have a horizontal neighbour at the pulse spacing `pulse_deg`. In a random cloud about 10% do.
bool has_scan_lines(const std::vector<Neighborhood>& samples, float pulse_deg) {
  const auto is_on_line = [&](const Neighborhood& sample) {
    return sample.slope < 0.3F && std::abs(sample.horizontal_deg - pulse_deg) < 0.3F * pulse_deg;
  };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(samples, is_on_line)) > samples.size();
}

/// Whether any band would hold the returns of several beams. That happens in a cloud in the robot's frame, where all
/// ground points have the same elevation.
bool has_overfull_band(const ElevationHistogram& histogram, float pulse_deg, float spacing_deg) {
  constexpr double kMaxBeamsPerBand = 3.5;  // Allows for crossing beams and dual returns.
  const int radius = static_cast<int>(spacing_deg * kBinsPerDegree / 2);
  for (int bin = histogram.first_bin(); bin < histogram.end_bin(); ++bin) {
    if (histogram.count_around(bin, radius) > kMaxBeamsPerBand * 360 / pulse_deg) return true;
  }
  return false;
}

/// Returns the median beam spacing near `elevation_deg`. `samples` are in descending order of elevation.
float get_local_beam_spacing(const std::vector<Neighborhood>& samples, float elevation_deg) {
  constexpr std::ptrdiff_t kWindowRadius = 40;
  const auto split = std::partition_point(
      samples.begin(), samples.end(), [&](const Neighborhood& sample) { return sample.elevation_deg > elevation_deg; });
  std::vector<float> spacings_deg;
  std::transform(split - std::min(kWindowRadius, split - samples.begin()),
                 split + std::min(kWindowRadius, samples.end() - split), std::back_inserter(spacings_deg),
                 [](const Neighborhood& sample) { return sample.vertical_deg; });
  return select_quantile(spacings_deg, 0.5);
}

/// Returns the elevation of a prominent histogram peak near `elevation_deg`, or `elevation_deg` if there is none.
/// Distant returns often form a peak even if near ones are blurred.
float snap_to_peak(const ElevationHistogram& histogram, float elevation_deg, float spacing_deg) {
  const int spacing = static_cast<int>(spacing_deg * kBinsPerDegree);
  const int start = get_elevation_bin(elevation_deg);
  const auto get_peak_height = [&](int bin) {
    return histogram.count_around(bin, spacing / 8) + histogram.count_around(bin, spacing / 32);
  };
  int best = start;
  for (int bin = start - spacing / 3; bin <= start + spacing / 3; ++bin)
    best = get_peak_height(bin) > get_peak_height(best) ? bin : best;
  const bool is_prominent =
      histogram.count_around(best, spacing / 8) > 0.55 * histogram.count_around(best, spacing / 2);
  return is_prominent ? get_bin_elevation_deg(best) : elevation_deg;
}

}  // namespace

std::optional<RowAssignment> assign_rows_by_bands(const SphericalPoints& points) {
  std::vector<Neighborhood> samples = sample_neighborhoods(points);
  if (samples.empty()) return std::nullopt;
  const float pulse_deg = compute_median_distance(samples, &Neighborhood::horizontal_deg);
  if (!has_scan_lines(samples, pulse_deg)) return std::nullopt;

  std::stable_sort(samples.begin(), samples.end(),
                   [](const Neighborhood& a, const Neighborhood& b) { return a.elevation_deg > b.elevation_deg; });
  const std::size_t outlier_count = samples.size() / 500;
  const float top_deg = samples[outlier_count].elevation_deg;
  const float bottom_deg = samples.rbegin()[static_cast<std::ptrdiff_t>(outlier_count)].elevation_deg;
  const auto has_no_lower_neighbor = [](const Neighborhood& sample) { return sample.vertical_deg == kNoNeighbor; };
  std::erase_if(samples, has_no_lower_neighbor);
  if (samples.empty()) return std::nullopt;

  const ElevationHistogram histogram = build_elevation_histogram(points, 0);
  if (has_overfull_band(histogram, pulse_deg, compute_median_distance(samples, &Neighborhood::vertical_deg)))
    return std::nullopt;

  std::vector<float> elevations_deg;
  for (float next_deg = top_deg; elevations_deg.size() <= kMaxRowCount;) {
    const float spacing_deg = get_local_beam_spacing(samples, next_deg);
    if (next_deg < bottom_deg - spacing_deg / 2) break;
    elevations_deg.push_back(snap_to_peak(histogram, next_deg, spacing_deg));
    next_deg = elevations_deg.back() - spacing_deg;
  }
  if (!is_beam_fan(elevations_deg, 0)) return std::nullopt;
  RowAssignment rows = assign_nearest_rows(std::move(elevations_deg), points);
  rows.is_imposed = true;
  return rows;
}

}  // namespace tussock::beam_layout
