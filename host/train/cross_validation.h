// Tunes, calibrates and scores a terrain model. Each frame is classified by forests trained without its fold.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "eval/evaluate_terrain.h"
#include "train/folds.h"
#include "tussock/terrain_model.h"

namespace tussock::train {

struct MethodScore {
  std::string method;
  eval::ConfusionMatrix confusion;
};

class CrossValidation {
 public:
  /// `fold_models[k]` was trained without fold k. All arguments must outlive this object.
  CrossValidation(const eval::TerrainDataset& dataset, const Folds& folds, std::span<const TerrainModel> fold_models,
                  eval::TaskRunner& runner)
      : dataset_(dataset), folds_(folds), fold_models_(fold_models), runner_(runner) {}

  /// Selects `lidar_weight`, `crf_lambda` and `crf_beta` in turn, except for those that the configuration sets.
  void tune_weights(TerrainModel& model) const;

  /// Fits `model.confidence` to the accuracy of the CRF. Call it after `tune_weights`.
  void calibrate_confidence(TerrainModel& model) const;

  /// Scores the methods in Table I of Laible, Khan and Zell (2013), with the weights of `model`: each sensor's
  /// forest, their fusion, the MRF and the CRF.
  std::vector<MethodScore> score_methods(const TerrainModel& model) const;

 private:
  enum class Sensors { kBoth, kImage, kLidar };

  /// Combines each fold's forests with the weights and the confidence curve of `model`.
  eval::TerrainCandidate make_candidate(const TerrainModel& model, Smoothing smoothing,
                                        Sensors sensors = Sensors::kBoth) const;
  /// Batches an evenly spaced subset of about 300 frames, which is enough to estimate one or two parameters.
  std::vector<eval::FrameBatch> make_subsampled_batches() const;
  void tune_weight(TerrainModel& model, float TerrainModel::* weight, const char* name,
                   const std::vector<float>& values) const;

  const eval::TerrainDataset& dataset_;
  const Folds& folds_;
  std::span<const TerrainModel> fold_models_;
  eval::TaskRunner& runner_;
};

}  // namespace tussock::train
