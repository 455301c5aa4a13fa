#pragma once

#include <vector>

#include "eval/evaluate_terrain.h"
#include "train/folds.h"
#include "train/sample_pool.h"
#include "train/terrain_options.h"
#include "tussock/terrain_model.h"

namespace tussock::train {

struct CollectedSamples {
  SamplePool lidar;
  SamplePool image;
  std::vector<SequenceSummary> sequences;
  std::vector<float> lidar_heights_m;  ///< Of the scans, in no fixed order.
};

/// Runs a pipeline on every frame and its augmented copies, and pools the cells that have a training class. Training
/// therefore uses exactly the features that inference computes. `placeholder_model` has classes but no classifiers.
CollectedSamples collect_samples(const eval::TerrainDataset& dataset, const TerrainModel& placeholder_model,
                                 const TerrainOptions& options, eval::TaskRunner& runner);

}  // namespace tussock::train
