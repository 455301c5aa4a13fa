// The output of the local feature stage, which runs only for `Method::kLearned`.
#pragma once

#include <cstdint>

#include "kernels/obstacles/features.h"

namespace tussock {

/// The `horizontal_range` of an empty pixel, and of one that is far beyond the max range.
inline constexpr std::int16_t kEmptyHorizontalRange = INT16_MAX;
/// Object pixels lie within this many steps of the lidar, so that differences of their positions fit in 16 bits.
inline constexpr int kMaxPositionSteps = 15000;
/// The `xy_position` of all but object pixels. It is at least 2000 steps from any valid position along both axes.
inline constexpr int kNoXyPosition = 17000 * 65537;

/// All members are zero unless the method is `Method::kLearned`.
struct LocalFeatureView {
  float radians_per_column;
  float radians_per_row;  ///< The median angle between adjacent beams.
  /// The scale of the two fixed-point channels: a step is 2 mm, or longer if the max range exceeds 30 m.
  float steps_per_m;
  bool is_grid;  ///< Whether the rows are `RowSource::kGrid`, so that adjacent pixels are unevenly spaced.

  const std::int16_t* horizontal_range;  ///< The distance from the lidar in the xy plane, in steps; with halos.
  const int* xy_position;                ///< x + 65536 y in steps, or `kNoXyPosition`; without halos.
  /// The packed values of `LocalFeature`: channels with halos, valid at object pixels.
  const int* words[kLocalFeatureWordCount];
};

}  // namespace tussock
