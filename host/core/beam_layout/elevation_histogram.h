#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/beam_layout/spherical_points.h"

namespace tussock::beam_layout {

/// The bins cover elevations from -90 to 90 degrees.
inline constexpr int kBinsPerDegree = 100;
inline constexpr int kHistogramBinCount = 180 * kBinsPerDegree + 1;

inline int get_elevation_bin(float elevation_deg) {
  return static_cast<int>(std::clamp((elevation_deg + 90) * kBinsPerDegree + 0.5F, 0.0F, kHistogramBinCount - 1.0F));
}
inline float get_bin_elevation_deg(int bin) { return static_cast<float>(bin - 90 * kBinsPerDegree) / kBinsPerDegree; }

/// A histogram stored as prefix sums, so that any range of bins is summed in constant time. It stores only the occupied
/// band, which is narrow for most lidars.
class ElevationHistogram {
 public:
  using Count = std::int64_t;

  /// `get_count(bin)` returns the count of each bin in [`first`, `end`). All other bins are empty.
  template <class GetCount>
  ElevationHistogram(int first, int end, const GetCount& get_count)
      : first_(std::max(first, 0)), end_(std::min(end, kHistogramBinCount)) {
    prefix_sums_.resize(end_ - first_ + 1);
    Count sum = 0;
    for (int bin = first_; bin < end_; ++bin) prefix_sums_[bin - first_ + 1] = sum += get_count(bin);
  }

  int first_bin() const { return first_; }
  int end_bin() const { return end_; }

  Count count_between(int first, int last) const { return count_below(last + 1) - count_below(first); }
  Count count_around(int bin, int radius) const { return count_between(bin - radius, bin + radius); }
  Count total() const { return prefix_sums_.back(); }

  /// Returns the histogram after a box filter of half width `radius` bins.
  ElevationHistogram smooth(int radius) const {
    return {first_ - radius, end_ + radius, [&](int bin) { return count_around(bin, radius); }};
  }

 private:
  Count count_below(int bin) const { return prefix_sums_[std::min(std::max(bin, first_), end_) - first_]; }

  int first_;
  int end_;
  std::vector<Count> prefix_sums_;
};

/// Counts the elevations of the points whose range exceeds `min_range_m`.
inline ElevationHistogram build_elevation_histogram(const SphericalPoints& points, float min_range_m) {
  std::vector<int> counts(kHistogramBinCount);
  for (const SphericalPoint& point : points)
    counts[get_elevation_bin(point.elevation_deg)] += point.range_m > min_range_m ? 1 : 0;
  int first = 0;
  int end = kHistogramBinCount;
  while (first < end && counts[first] == 0) ++first;
  while (first < end && counts[end - 1] == 0) --end;
  return {first, end, [&](int bin) { return counts[bin]; }};
}

}  // namespace tussock::beam_layout
