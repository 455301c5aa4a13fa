// tussock train obstacles: trains an obstacle model on labelled and simulated scans, and optionally cross-validates it.
#include "train/train_obstacles.h"

#include <memory>
#include <optional>
#include <print>
#include <span>

#include "cli/commands.h"
#include "cli/label_maps.h"
#include "cli/labelled_data.h"
#include "cli/obstacle_plots.h"
#include "cli/obstacle_report.h"
#include "cli/tables.h"
#include "io/file.h"

namespace tussock::cli {
namespace {

/// Scores each sequence with the model that was trained without its fold.
ObstacleReport score_fold_models(const train::ObstacleTrainingResult& result,
                                 std::span<const eval::LabelledSequence> sequences, Config config,
                                 eval::TaskRunner& runner) {
  config.obstacles.method = Method::kLearned;
  const auto make_fold_config = [&](std::size_t sequence_index) {
    const int fold = result.folds.frame_folds[sequence_index].front();
    Config fold_config = config;
    fold_config.obstacles.model = std::make_shared<ObstacleModel>(result.fold_models[fold]);
    return fold_config;
  };
  ObstacleReport obstacles = make_obstacle_report(config.obstacles);
  obstacles.is_cross_validated = true;
  for (const eval::BeamSelection beams : {eval::BeamSelection::kAll, eval::BeamSelection::kHalf}) {
    obstacles.evaluations.push_back(eval::evaluate_obstacles(sequences, make_fold_config, beams, runner));
  }
  return obstacles;
}

}  // namespace

int execute_train_obstacles(const TrainObstaclesOptions& options) {
  if (options.plot_directory && !options.training.cross_validate) throw Error("--plots needs --folds places");
  ConsoleListener listener;
  io::ConfigPaths paths;
  const Config config = io::load_config(options.pipeline, &paths);
  std::vector<eval::LabelledSequence> sequences = eval::list_labelled_scans(options.sequences, listener);
  io::OutputGuard guard = make_dataset_guard(options.pipeline, sequences, paths);
  const LabelMaps label_maps(options.label_maps, options.sequences);
  label_maps.protect_files(guard);
  prepare_output_file(options.output_file, guard);
  if (options.plot_directory) prepare_plot_files(*options.plot_directory, guard);

  eval::TaskRunner runner(config.threads, listener);
  const bool has_corrupt_frames = drop_corrupt_frames(sequences, runner, options.output_file);
  label_maps.assign_maps(sequences);
  const train::ObstacleTrainingResult result = train::train_obstacles(sequences, config, options.training, runner);
  io::write_file(options.output_file, encode(result.model));
  std::optional<ObstacleReport> validation;
  if (result.folds.count > 0) validation = score_fold_models(result, sequences, config, runner);
  listener.clear_progress();
  if (validation && options.plot_directory) write_plots(*validation, *options.plot_directory);

  if (options.print_json) {
    Json json;
    json["obstacle_model"]["training_data"] = result.model.training_data;
    json["folds"] = result.folds.count;
    if (validation) add_to_json(*validation, json);
    std::print("{}", report::format_json(json));
  } else {
    if (validation) std::println("Cross-validation in {} folds. {}", result.folds.count, to_text(*validation));
    std::println("{}\nUse it with --obstacle-model {}", result.model.training_data, options.output_file.string());
  }
  return has_corrupt_frames ? kExitFailure : kExitSuccess;
}

}  // namespace tussock::cli
