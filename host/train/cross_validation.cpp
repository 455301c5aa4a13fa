#include "train/cross_validation.h"

#include <algorithm>
#include <format>
#include <memory>

#include "train/platt_scaling.h"

namespace tussock::train {
namespace {

using eval::ConfusionMatrix;

bool uses_both_sensors(const TerrainModel& model) {
  return !model.lidar.classes.empty() && !model.image.classes.empty();
}

}  // namespace

eval::TerrainCandidate CrossValidation::make_candidate(const TerrainModel& model, Smoothing smoothing,
                                                       Sensors sensors) const {
  TerrainConfig config = dataset_.config.terrain;
  config.field.smoothing = smoothing;
  config.field.lidar_weight = model.lidar_weight;
  config.field.lambda = model.crf_lambda;
  config.field.beta = model.crf_beta;
  return [this, config, sensors, confidence = model.confidence](int fold) {
    const auto fold_model = std::make_shared<TerrainModel>(fold_models_[fold]);
    fold_model->confidence = confidence;
    if (sensors == Sensors::kImage) fold_model->lidar = {};
    if (sensors == Sensors::kLidar) fold_model->image = {};
    TerrainConfig fold_config = config;
    fold_config.model = fold_model;
    return fold_config;
  };
}

std::vector<eval::FrameBatch> CrossValidation::make_subsampled_batches() const {
  constexpr std::size_t kTargetFrameCount = 300;
  std::size_t frame_count = 0;
  for (const eval::LabelledSequence& sequence : dataset_.sequences) frame_count += sequence.frames.size();
  const std::size_t stride = frame_count / kTargetFrameCount + 1;
  return eval::make_batches(dataset_.sequences, [&](std::size_t sequence_index, std::size_t frame_index) {
    return frame_index % stride == 0 ? folds_.frame_folds[sequence_index][frame_index] : -1;
  });
}

void CrossValidation::tune_weight(TerrainModel& model, float TerrainModel::* weight, const char* name,
                                  const std::vector<float>& values) const {
  // A smaller improvement is noise. `values` starts with the weakest smoothing, which preserves narrow strips.
  constexpr double kMinImprovement = 0.005;
  // Cells that only the lidar observes are numerous and mostly distant. Scoring them would favour strong smoothing,
  // which removes detail in front of the robot.
  eval::TerrainDataset tuning_dataset = dataset_;
  tuning_dataset.only_in_view = tuning_dataset.only_in_view || uses_both_sensors(model);
  std::vector<eval::TerrainCandidate> candidates;
  for (const float value : values) {
    model.*weight = value;
    candidates.push_back(make_candidate(model, Smoothing::kCrf));
  }
  const std::vector<ConfusionMatrix> confusions = eval::evaluate_terrain(
      tuning_dataset, make_subsampled_batches(), candidates, std::format("Tuning {}", name), runner_);
  const auto compute_score = [&](std::size_t i) { return confusions[i].compute_mean_true_positive_rate().value_or(0); };
  std::size_t best_index = 0;
  for (std::size_t i = 1; i < confusions.size(); ++i) {
    if (compute_score(i) > compute_score(best_index) + kMinImprovement) best_index = i;
  }
  model.*weight = values[best_index];
}

void CrossValidation::tune_weights(TerrainModel& model) const {
  const FieldConfig& configured = dataset_.config.terrain.field;
  if (!configured.lidar_weight && uses_both_sensors(model)) {
    tune_weight(model, &TerrainModel::lidar_weight, "the lidar weight", {0.5F, 0.3F, 0.7F});
  }
  if (!configured.lambda) tune_weight(model, &TerrainModel::crf_lambda, "lambda", {16, 4, 2, 1, 0.5F, 0.25F});
  if (!configured.beta) tune_weight(model, &TerrainModel::crf_beta, "beta", {2, 10, 50});
}

void CrossValidation::calibrate_confidence(TerrainModel& model) const {
  model.confidence = {1, 0};
  const ConfusionMatrix confusion =
      eval::evaluate_terrain(dataset_, make_subsampled_batches(), {make_candidate(model, Smoothing::kCrf)},
                             "Calibrating", runner_)
          .front();
  PlattScaling scaling;
  for (int level = 0; level < ConfusionMatrix::kConfidenceLevelCount; ++level) {
    const float probability = std::clamp(static_cast<float>(level) / (ConfusionMatrix::kConfidenceLevelCount - 1),
                                         ConfidenceCurve::kMinProbability, 1 - ConfidenceCurve::kMinProbability);
    for (const bool is_correct : {false, true}) {
      scaling.add_sample(probability, is_correct, confusion.get_count_by_confidence(level, is_correct));
    }
  }
  // The folds contain no out-of-distribution surfaces. These synthetic misclassified cells prevent the fit from
  // mapping a low probability to a high confidence.
  constexpr double kSyntheticFraction = 0.01;
  constexpr float kSyntheticProbability = 0.05F;
  for (int true_class = 1; true_class <= confusion.class_count(); ++true_class) {
    scaling.add_sample(kSyntheticProbability, false, kSyntheticFraction * confusion.count_cells(true_class));
  }
  const auto [gain, offset] = scaling.fit_gain_and_offset();
  model.confidence = {gain, offset};
}

std::vector<MethodScore> CrossValidation::score_methods(const TerrainModel& model) const {
  std::vector<std::string> method_names;
  std::vector<eval::TerrainCandidate> candidates;
  const auto add_method = [&](const char* name, Smoothing smoothing, Sensors sensors) {
    method_names.emplace_back(name);
    candidates.push_back(make_candidate(model, smoothing, sensors));
  };
  if (!model.image.classes.empty()) add_method("image", Smoothing::kNone, Sensors::kImage);
  if (!model.lidar.classes.empty()) add_method("lidar", Smoothing::kNone, Sensors::kLidar);
  if (uses_both_sensors(model)) add_method("fused", Smoothing::kNone, Sensors::kBoth);
  add_method("MRF", Smoothing::kMrf, Sensors::kBoth);
  add_method("CRF", Smoothing::kCrf, Sensors::kBoth);

  const std::vector<eval::FrameBatch> batches =
      eval::make_batches(dataset_.sequences, [&](std::size_t sequence_index, std::size_t frame_index) {
        return folds_.frame_folds[sequence_index][frame_index];
      });
  const std::vector<ConfusionMatrix> confusions =
      eval::evaluate_terrain(dataset_, batches, candidates, "Cross-validating", runner_);
  std::vector<MethodScore> scores;
  scores.reserve(method_names.size());
  for (std::size_t i = 0; i < method_names.size(); ++i) scores.push_back({method_names[i], confusions[i]});
  return scores;
}

}  // namespace tussock::train
