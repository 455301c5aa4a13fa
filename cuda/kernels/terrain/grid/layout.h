// The division of the terrain grid into bands, and for the extended features into strips.
#pragma once

#include "kernels/common/platform.h"
#include "kernels/terrain/grid/features.h"

namespace tussock {

/// A band is up to `kMaxBandRowCount` adjacent rows, with at most `kMaxGridColumnCount` cells in total.
inline constexpr int kMaxBandRowCount = 4;
inline constexpr int kMaxGridColumnCount = 1024;

/// A strip is this many adjacent columns, so it runs along y. A strip row is the cells of one strip in one row.
inline constexpr int kStripColumnBits = 2;
inline constexpr int kStripColumnCount = 1 << kStripColumnBits;

/// The words of a strip row that are summed over pools. The first two hold two `PooledFeature`s of 16 bits each.
enum StripRowSum { kIntensityAndRoughnessSum, kIntensityChangeAndHeightVariationSum, kCellCountSum, kStripRowSumCount };

// The half extents of the widest pool. This many empty rows and strips pad the sums.
inline constexpr int kMaxPoolRowRadius = 10;
inline constexpr int kMaxPoolStripRadius = kLidarPoolCount - 1;

inline constexpr int kMaxBandStripRowCount = kMaxGridColumnCount / kStripColumnCount + kMaxBandRowCount * kMaxLaneCount;

/// The pooled and the kerb features belong to a strip row, which stores four per word.
inline constexpr int kStripRowFeatureCount = kExtendedLidarFeatureCount - kSurfaceFeatureCount;
inline constexpr int kStripRowWordCount = divide_round_up(kStripRowFeatureCount, 4);

/// The elevation of a strip row without a sample.
inline constexpr int kNoElevation = -1;

}  // namespace tussock
