#pragma once

#include <array>

namespace tussock {

/// The stages that a frame's time is attributed to, from input to output. Independent stages may interleave.
enum class Stage {
  kRangeImage,
  kGround,
  kConnectivity,
  kEdges,
  kCells,
  kCues,
  kDetectors,
  kNetwork,
  kTrees,
  kLabels,
  kGrid,
  kImageFeatures,
  kForests,
  kCrf,
  kMap
};

inline constexpr std::array kStageNames{"range_image", "ground",         "connectivity", "edges", "cells",
                                        "cues",        "detectors",      "network",      "trees", "labels",
                                        "grid",        "image_features", "forests",      "crf",   "map"};
inline constexpr int kStageCount = static_cast<int>(kStageNames.size());

/// Milliseconds, indexed by `Stage`.
using StageTimes = std::array<float, kStageCount>;

}  // namespace tussock
