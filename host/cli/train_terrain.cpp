// tussock train terrain: trains a terrain model on labelled sequences, and cross-validates it.
#include "train/train_terrain.h"

#include <print>

#include "cli/commands.h"
#include "cli/labelled_data.h"
#include "cli/terrain_report.h"
#include "io/file.h"

namespace tussock::cli {
namespace {

void print_terrain_training(const train::TerrainTrainingResult& result, const std::filesystem::path& model_file) {
  const TerrainModel& model = result.model;
  if (!result.scores.empty()) {
    std::println("Cross-validation in {} folds, holding out {}:\n{}", result.folds.count, result.folds.description,
                 format_terrain_scores(model.classes, result.scores));
  }
  std::println("The lidar forest has {} of {} classes, and the camera forest {}. Lidar weight {}, lambda {}, beta {}.",
               model.lidar.classes.size(), model.classes.size(), model.image.classes.size(), model.lidar_weight,
               model.crf_lambda, model.crf_beta);
  std::println("Use it with --terrain-model {}", model_file.string());
}

}  // namespace

int execute_train_terrain(const TrainTerrainOptions& options) {
  train::require_training_support();
  ConsoleListener listener;
  io::ConfigPaths paths;
  eval::TerrainDataset dataset = load_terrain_dataset(options.dataset, listener, paths);
  FieldConfig& crf_config = dataset.config.terrain.field;
  if (options.lidar_weight) crf_config.lidar_weight = options.lidar_weight;
  if (options.lambda) crf_config.lambda = options.lambda;
  if (options.beta) crf_config.beta = options.beta;
  io::OutputGuard guard = make_dataset_guard(options.dataset.pipeline, dataset.sequences, paths);
  guard.protect_input(options.dataset.classes_file.value_or(""));
  prepare_output_file(options.output_file, guard);

  eval::TaskRunner runner(dataset.config.threads, listener);
  const bool has_corrupt_frames = drop_corrupt_frames(dataset.sequences, runner, options.output_file);
  const train::TerrainTrainingResult result = train::train_terrain(dataset, options.training, runner);
  listener.clear_progress();
  io::write_file(options.output_file, encode(result.model));
  if (options.dataset.print_json) {
    std::print("{}", format_training_json(result));
  } else {
    print_terrain_training(result, options.output_file);
  }
  return has_corrupt_frames ? kExitFailure : kExitSuccess;
}

}  // namespace tussock::cli
