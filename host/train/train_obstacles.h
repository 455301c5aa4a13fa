// Trains an obstacle model on labelled sequences and simulated scans.
#pragma once

#include <span>
#include <vector>

#include "eval/labelled_sequence.h"
#include "eval/task_runner.h"
#include "train/folds.h"
#include "train/obstacle_options.h"
#include "tussock/obstacle_model.h"

namespace tussock::train {

struct ObstacleTrainingResult {
  ObstacleModel model;  ///< Trained on all folds.
  Folds folds;
  std::vector<ObstacleModel> fold_models;  ///< Element k is trained without fold k.
};

/// Trains on an evenly spaced subset of the scans of `sequences`, their augmented copies, and simulated scans.
/// The result does not depend on the thread count.
ObstacleTrainingResult train_obstacles(std::span<const eval::LabelledSequence> sequences, const Config& config,
                                       const ObstacleOptions& options, eval::TaskRunner& runner);

}  // namespace tussock::train
