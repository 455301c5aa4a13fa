// The output that the classifiers have in common: a label and a score for each voxel and for each pixel.
#pragma once

#include "kernels/obstacles/scene_prior.h"

namespace tussock {

/// The prediction for the points in a seed's voxel.
struct VoxelPrediction {
  int label;    ///< A `Label`.
  float score;  ///< The probability that the points are solid.
};

struct PredictionView {
  const VoxelPrediction* voxels;  ///< Per seed.

  // Channels without halos.
  const int* pixel_labels;
  const float* pixel_scores;

  ScenePrior scene_prior{};  ///< None of the scores above includes it.
};

}  // namespace tussock
