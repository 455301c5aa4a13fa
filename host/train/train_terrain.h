// Trains a terrain model on labelled sequences, and cross-validates it.
#pragma once

#include <vector>

#include "eval/evaluate_terrain.h"
#include "train/cross_validation.h"
#include "train/folds.h"
#include "train/terrain_options.h"

namespace tussock::train {

struct TerrainTrainingResult {
  TerrainModel model;  ///< Trained on all folds.
  Folds folds;
  std::vector<MethodScore> scores;  ///< The cross-validation scores, with the CRF last. Empty if there are no folds.
};

/// The result does not depend on the thread count.
/// Throws `Error` unless at least one sensor has samples of two classes.
TerrainTrainingResult train_terrain(const eval::TerrainDataset& dataset, const TerrainOptions& options,
                                    eval::TaskRunner& runner);

}  // namespace tussock::train
