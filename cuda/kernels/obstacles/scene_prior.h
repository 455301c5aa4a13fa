// Adapts the scores of obstacles to the scan's fraction of solid cells.
//
// Where nearly every cell is foliage, most uncertain obstacles are twigs and stems, so the classifier's scores
// overstate the probability. Only scores above the threshold change, and they stay above it: neither the labels nor the
// map depend on the rest of the scene.
#pragma once

#include "kernels/common/platform.h"

namespace tussock {

/// The unit of `SceneCounters::score_sum`.
inline constexpr float kSceneScoreStepCount = 1024;

/// All are zero when a frame starts, and stay zero if the classifier has no network.
struct SceneCounters {
  int cell_count;
  int score_sum;
};

struct ScenePrior {
  const SceneCounters* counters;  ///< Null if the scores are not probabilities.
  float threshold;                ///< `ObstacleConfig::solid_above_probability`.
};

/// Returns the factor on the odds of a confident obstacle: from 0.1 in a forest to 1 in a town.
TUSSOCK_HOST_DEVICE inline float compute_odds_factor(const SceneCounters* counters) {
  constexpr float kMinFactor = 0.1F;
  constexpr float kMaxForestMeanScore = 0.35F;
  constexpr float kMinTownMeanScore = 0.5F;
  if (counters == nullptr || counters->cell_count == 0) return 1;
  const float mean_score =
      static_cast<float>(counters->score_sum) / (static_cast<float>(counters->cell_count) * kSceneScoreStepCount);
  if (mean_score <= kMaxForestMeanScore) return kMinFactor;
  if (mean_score >= kMinTownMeanScore) return 1;
  return kMinFactor +
         (mean_score - kMaxForestMeanScore) * ((1 - kMinFactor) / (kMinTownMeanScore - kMaxForestMeanScore));
}

}  // namespace tussock
