// Trains the tree ensembles of all learned models, with XGBoost.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tussock/forest.h"

namespace tussock::train {

struct TrainingSet {
  int feature_count = 0;
  int class_count = 0;
  std::vector<std::uint8_t> values;  ///< `feature_count` values per sample.
  std::vector<std::uint8_t> labels;  ///< From 0 to `class_count - 1`.
  std::vector<float> weights;        ///< One per sample, with a mean of about 1. If it is empty, all weights are 1.
  /// One per sample and output, or empty for zeros. The forest learns the residual, so its outputs exclude these.
  std::vector<float> base_margins;

  std::size_t size() const { return labels.size(); }
};

enum class Ensemble {
  kBoosted,       ///< Gradient boosting.
  kRandomForest,  ///< Independent trees. An output is linear in their mean vote for its class.
};
/// The values of `--forest`, in the order of `Ensemble`.
inline constexpr std::array kEnsembleNames{"boosted", "random"};

enum class Link {
  kSoftmax,   ///< One output per class: its log probability, up to a common offset.
  kLogistic,  ///< One output for two classes: the log odds of label 1.
};

struct ForestOptions {
  Ensemble ensemble = Ensemble::kBoosted;
  Link link = Link::kSoftmax;
  int trees_per_output = 100;
  int depth = 5;
  float learning_rate = 0.2F;  ///< Only boosting uses it.
  /// The fraction of the samples per tree. The default, 1 - 1/e, is the fraction that a bootstrap sample contains.
  float sample_fraction = 0.632F;
  float feature_fraction = 0;  ///< The fraction of the features per node. 0 selects the square root of their count.
  float min_leaf_weight = 1;   ///< XGBoost's `min_child_weight`.
  int max_bin_count = 64;      ///< The maximum number of candidate thresholds per feature.
  /// Empty, or per feature 1 for a non-decreasing output, -1 for a non-increasing one, and 0 for no constraint.
  /// It requires `Link::kLogistic`.
  std::vector<int> monotone_constraints = {};
  std::uint32_t seed = 1;
};

/// Throws `Error` in a build without XGBoost.
void require_training_support();

/// Training is single-threaded and deterministic. Concurrent calls are safe. If `xgboost_margins` is not null, it
/// receives XGBoost's unquantised outputs for each sample of `set`, including the base margins.
Forest train_forest(const TrainingSet& set, const ForestOptions& options,
                    std::vector<float>* xgboost_margins = nullptr);

}  // namespace tussock::train
