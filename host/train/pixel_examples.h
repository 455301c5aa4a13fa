// Turns the pipeline's pixel features into weighted binary examples for the pixel forest.
#pragma once

#include <cstdint>
#include <vector>

#include "train/train_forest.h"
#include "train/training_scan.h"
#include "tussock/obstacle_samples.h"

namespace tussock::train {

class PixelExamples {
 public:
  /// Adds the labelled pixels that the pixel forest refines. `samples` must be those of `scan`.
  void add_scan(const TrainingScan& scan, const ObstacleSamples& samples);

  /// Draws about `target_size` examples, with probabilities proportional to their weights.
  TrainingSet draw_training_set(double target_size, std::uint32_t seed) const;

 private:
  struct Example {
    bool is_simulated;
    bool is_solid;
    float weight;
    float base_margin;
  };

  std::vector<Example> examples_;
  std::vector<std::uint8_t> values_;  ///< `ObstacleModel::kPixelFeatureCount` per example.
};

}  // namespace tussock::train
