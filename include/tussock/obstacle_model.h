#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "tussock/cell_network.h"
#include "tussock/forest.h"

namespace tussock {

/// The classifiers of `Method::kLearned`. All outputs are log odds relative to foliage.
struct ObstacleModel {
  static constexpr int kCellFeatureCount = 55;
  static constexpr int kShapeFeatureCount = 41;
  static constexpr int kPixelFeatureCount = 37;
  /// The outputs of `cells` and of `network`.
  enum CellOutput {
    kSolid,
    kSlender,  ///< A trunk, a pole or a person.
    kCellOutputCount
  };

  Forest cells;
  Forest pixels;                ///< Optional. Its one output is added to the log odds of the pixel's cell.
  float center_weight = 0.4F;   ///< Weight of a cell's log odds, before its neighbours are added.
  float adjacent_weight = 4;    ///< Log odds difference between all and no adjacent cells being solid.
  float slender_weight = 1.5F;  ///< Log odds added to a cell that is slender with probability 1.
  /// A point's score is the logistic function of `gain * log odds + offset`.
  float gain = 1;
  float offset = 0;
  std::string training_data;  ///< Human-readable description of the training data.
  /// Optional. Its outputs are added to those of `cells`, before these are smoothed.
  CellNetwork network;
};

/// Returns the contents of a model file for `model`.
std::string encode(const ObstacleModel& model);
/// Parses the contents of a model file. Throws `Error` if they are corrupt, of another kind or of a newer version.
ObstacleModel decode_obstacle_model(std::string_view bytes);
/// Reads a model file. The message of any `Error` starts with `path`.
std::shared_ptr<const ObstacleModel> load_obstacle_model(const std::string& path);
/// Returns the model trained on real and simulated scans, or on simulated scans only if the build excludes real data.
std::shared_ptr<const ObstacleModel> built_in_obstacle_model();

/// Throws `Error` unless the forests and the network match the feature counts of this release and all weights are in
/// range.
void validate(const ObstacleModel& model);

}  // namespace tussock
