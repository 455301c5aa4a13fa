// The final result of obstacle detection, as terrain classification and the map read it.
#pragma once

#include <cstdint>

#include "kernels/obstacles/scene_prior.h"
#include "tussock/label.h"

namespace tussock {

/// All are zero when a frame starts.
struct LabelCounters {
  int point_counts[kLabelCount];  ///< Per `Label`. Unknown points are not counted.
};

struct LabelView {
  const int* pixel_labels;  ///< The `Label` of each pixel: a channel without halos.

  // Per point. Both arrays are padded to a multiple of `kMaxLaneCount`.
  const std::uint8_t* point_labels;
  const float* point_scores;  ///< The probability that the point is solid.
  ScenePrior scene_prior;     ///< `point_scores` includes it.
};

}  // namespace tussock
