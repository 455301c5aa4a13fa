#include "train/train_terrain.h"

#include <algorithm>
#include <bitset>
#include <format>
#include <utility>

#include "io/format_join.h"
#include "train/collect_samples.h"
#include "train/fit_classifier.h"

namespace tussock::train {
namespace {

ForestOptions get_lidar_forest_options(const TerrainOptions& options) {
  if (!options.small_lidar_forest) return options.forest;
  // A higher learning rate and more candidate features per node compensate for the smaller tree count.
  return {.trees_per_output = 32,
          .depth = 4,
          .learning_rate = 0.35F,
          .feature_fraction = 0.35F,
          .seed = options.forest.seed};
}

std::string describe_forest(const ForestOptions& forest) {
  return std::format("{}, {} trees of depth {}", kEnsembleNames[std::to_underlying(forest.ensemble)],
                     forest.trees_per_output, forest.depth);
}

/// The text is stored in the model file, so changing it changes the bytes of every retrained model.
std::string format_terrain_provenance(const eval::TerrainDataset& dataset, const TerrainOptions& options) {
  std::vector<std::string> sources;
  sources.reserve(dataset.sequences.size());
  for (const eval::LabelledSequence& sequence : dataset.sequences) {
    sources.push_back(std::format("{} ({})", eval::get_short_name(sequence.path), sequence.frames.size()));
  }
  const std::string lidar_forest =
      options.small_lidar_forest ? std::format(" (the lidar's: {})", describe_forest(get_lidar_forest_options(options)))
                                 : "";
  return std::format("Places, with their frames: {}. Forests: {}{} and up to {} samples a class, seed {}.{}{}",
                     io::join(sources, ", "), describe_forest(options.forest), lidar_forest,
                     options.max_samples_per_class, options.forest.seed, options.note.empty() ? "" : " ", options.note);
}

/// Returns a model that has its final classes and feature settings, but no classifiers.
TerrainModel make_placeholder_terrain_model(const eval::TerrainDataset& dataset, const TerrainOptions& options) {
  TerrainModel model;
  model.classes = dataset.class_table.names;
  model.features = options.features;
  const FieldConfig& configured = dataset.config.terrain.field;
  model.lidar_weight = configured.lidar_weight.value_or(model.lidar_weight);
  model.crf_lambda = configured.lambda.value_or(model.crf_lambda);
  model.crf_beta = configured.beta.value_or(model.crf_beta);
  model.confidence.gain = 1;
  model.training_data = format_terrain_provenance(dataset, options);
  validate(model);
  return model;
}

/// Returns `folds.count + 1` models. Model k is trained without fold k, and the last one on all frames.
std::vector<TerrainModel> fit_fold_models(const TerrainModel& placeholder_model, const CollectedSamples& samples,
                                          const Folds& folds, const TerrainOptions& options, eval::TaskRunner& runner) {
  std::vector<TerrainModel> models(folds.count + 1, placeholder_model);
  runner.run_tasks("Training forests", 2 * models.size(), [&](std::size_t task_index) {
    const int held_out_fold = static_cast<int>(task_index / 2);
    const auto is_training_frame = [&](std::size_t sequence_index, std::size_t frame_index) {
      return held_out_fold == folds.count || folds.frame_folds[sequence_index][frame_index] != held_out_fold;
    };
    TerrainModel& model = models[held_out_fold];
    if (task_index % 2 == 0) {
      model.image = fit_classifier(samples.image.select_samples(is_training_frame), options.forest);
    } else {
      model.lidar = fit_classifier(samples.lidar.select_samples(is_training_frame), get_lidar_forest_options(options));
    }
  });
  return models;
}

/// The features change with the angle and the spacing of the beams on the ground, so a forest suits only heights near
/// those of its training scans.
LidarDomain compute_lidar_domain(const std::vector<float>& heights_m) {
  constexpr float kHeightMargin = 1.5F;
  if (heights_m.empty()) return {};
  const auto [min_height_m, max_height_m] = std::ranges::minmax(heights_m);
  return {std::max(min_height_m, 0.0F) / kHeightMargin, std::max(max_height_m, 0.0F) * kHeightMargin, true};
}

/// Warns if `sensor` has samples, but of only one class or too few of some class.
void check_sample_counts(const char* sensor, const SamplePool& pool, const std::vector<std::string>& classes,
                         eval::TaskRunner& runner) {
  constexpr std::size_t kMinSampleCount = 50;
  std::vector<std::pair<std::string, std::size_t>> counts;
  for (int index = 0; index < std::ssize(classes); ++index) {
    if (const std::size_t count = pool.count_samples(index); count > 0) counts.emplace_back(classes[index], count);
  }
  for (const auto& [name, count] : counts) {
    if (counts.size() == 1) {
      runner.report_warning(
          std::format("the {} gets no forest, because all of its {} training cells are '{}'; it needs two classes",
                      sensor, count, name));
    } else if (count < kMinSampleCount) {
      runner.report_warning(
          std::format("the {} has only {} training cells of class '{}'; it needs {} or more to learn it", sensor, count,
                      name, kMinSampleCount));
    }
  }
}

void check_trained_classes(const TerrainModel& model, eval::TaskRunner& runner) {
  std::bitset<kMaxTerrainClasses> is_trained;
  for (const std::uint8_t index : model.lidar.classes) is_trained.set(index);
  for (const std::uint8_t index : model.image.classes) is_trained.set(index);
  if (is_trained.none()) {
    throw Error(
        "training needs cells of at least two classes from one sensor; check that the ids in the class file match the "
        "labels");
  }
  for (std::size_t index = 0; index < model.classes.size(); ++index) {
    if (is_trained[index]) continue;
    runner.report_warning(
        std::format("no forest was trained on class '{}', so the model never predicts it", model.classes[index]));
  }
}

}  // namespace

TerrainTrainingResult train_terrain(const eval::TerrainDataset& dataset, const TerrainOptions& options,
                                    eval::TaskRunner& runner) {
  require_training_support();
  TerrainModel placeholder_model = make_placeholder_terrain_model(dataset, options);
  const CollectedSamples samples = collect_samples(dataset, placeholder_model, options, runner);
  check_sample_counts("lidar", samples.lidar, placeholder_model.classes, runner);
  check_sample_counts("camera", samples.image, placeholder_model.classes, runner);
  placeholder_model.lidar_domain = compute_lidar_domain(samples.lidar_heights_m);
  Folds folds = make_folds(samples.sequences, options.fold_protocol, options.forest.seed);
  const std::vector<TerrainModel> models = fit_fold_models(placeholder_model, samples, folds, options, runner);
  TerrainTrainingResult result{models.back(), std::move(folds), {}};
  check_trained_classes(result.model, runner);
  if (result.folds.count > 0) {
    const CrossValidation validation(dataset, result.folds, models, runner);
    validation.tune_weights(result.model);
    validation.calibrate_confidence(result.model);
    result.scores = validation.score_methods(result.model);
  } else if (options.fold_protocol != FoldProtocol::kNone) {
    runner.report_warning(
        "there are too few frames for two folds, so the model is not tuned, calibrated or cross-validated");
  }
  return result;
}

}  // namespace tussock::train
