// Defines and parses the command line. CLI11 is slow to compile, so no other file includes it.
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <print>
#include <string>
#include <system_error>
#include <vector>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/commands.h"
#include "cli/signals.h"
#include "report/progress.h"
#include "tussock/build_info.h"
#include "tussock/settings.h"

namespace tussock::cli {
namespace {

constexpr const char* kInputHelp =
    "A scan (.bin, .pcd.bin), an image (.png, .jpg), a directory of either, or a sequence in KITTI's layout";
constexpr const char* kJsonHelp = "Print JSON instead of tables";
constexpr const char* kModelOutputHelp = "Model file to write";
constexpr const char* kNoteHelp = "Text to store in the model, such as the licence of the data";
constexpr const char* kTrainingSeedHelp = "Random seed; the same data and seed give the same model";

void throw_on_failure(int exit_code) {
  if (exit_code != kExitSuccess) throw CLI::RuntimeError(exit_code);
}

/// Makes `command` call `execute` after parsing, and returns the options object to which its arguments must be bound.
template <class Options>
Options& bind_command(CLI::App& command, int (*execute)(const Options&)) {
  const auto options = std::make_shared<Options>();
  command.callback([options, execute] { throw_on_failure(execute(*options)); });
  return *options;
}

template <class Names>
CLI::IsMember make_name_validator(const Names& names) {
  return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
}

/// Adds an optional path, and rejects an empty string as its value.
CLI::Option* add_path_option(CLI::App& command, const char* flag, std::optional<std::filesystem::path>& path,
                             const char* help) {
  const auto set_path = [&path](const std::string& text) { path = text; };
  const auto check_not_empty = [](const std::string& text) { return text.empty() ? "the path is empty" : ""; };
  return command.add_option_function<std::string>(flag, set_path, help)->type_name("FILE")->check(check_not_empty);
}

/// Adds an option that sets `value` to the enumerator whose index is that of the argument in `names`.
template <class Enum, class Names>
void add_enum_option(CLI::App& command, const char* flag, Enum& value, const Names& names, const char* help) {
  const auto set_value = [&value, &names](const std::string& name) {
    value = static_cast<Enum>(std::ranges::find(names, name) - names.begin());
  };
  command.add_option_function<std::string>(flag, set_value, help)
      ->check(make_name_validator(names))
      ->default_str(names[static_cast<std::size_t>(value)]);
}

void add_config_option(CLI::App& command, io::PipelineOptions& options) {
  add_path_option(command, "--config", options.config_file,
                  "YAML configuration in the format of `tussock config`; other options override it");
}

void add_pipeline_options(CLI::App& command, io::PipelineOptions& options) {
  add_config_option(command, options);
  command.add_option("--backend", options.backend, "Compute back end")->check(make_name_validator(kBackendNames));
  command.add_option("--method", options.method, "Classifier that separates solid obstacles from foliage")
      ->check(make_name_validator(kMethodNames));
  command.add_option("--threads", options.threads, "Number of CPU threads; 0 selects one per core, up to eight");
}

void add_model_options(CLI::App& command, io::PipelineOptions& options) {
  add_path_option(command, "--obstacle-model", options.obstacle_model,
                  "Model from `tussock train obstacles`, to use instead of the built-in one");
  add_path_option(command, "--terrain-model", options.terrain_model,
                  "Model from `tussock train terrain`, to use instead of the built-in one");
  command.add_flag("--no-crf", options.no_crf, "Classify each terrain cell by the forests only, without the CRF");
}

void add_dataset_options(CLI::App& command, DatasetOptions& options) {
  command.add_option("SEQUENCE", options.sequences, "Directories with velodyne/ and labels/, or images/ and masks/")
      ->required();
  add_path_option(command, "--classes", options.classes_file,
                  "YAML file that maps terrain class names to label ids, such as `road: [40, 44, 60]`")
      ->required();
  command.add_flag("--in-view", options.only_in_view, "Score only the terrain cells that a camera observed");
  command.add_flag("--json", options.print_json, kJsonHelp);
  add_pipeline_options(command, options.pipeline);
}

void add_label_map_option(CLI::App& command, std::vector<std::string>& label_maps) {
  command
      .add_option("--label-map", label_maps,
                  "YAML file that maps the classes ground, foliage, vegetation, solid, trunk, pole, person and ignored "
                  "to label ids, such as `ground: [1, 2]`; with DIR, only for the sequences in it; repeatable")
      ->type_name("[DIR=]FILE")
      ->allow_extra_args(false);
}

void add_forest_options(CLI::App& command, train::ForestOptions& options) {
  add_enum_option(command, "--forest", options.ensemble, train::kEnsembleNames,
                  "Ensemble type: boosted trees or a random forest");
  command.add_option("--trees", options.trees_per_output, "Number of trees per class")
      ->check(CLI::Range(1, Forest::kMaxTreesPerOutput))
      ->capture_default_str();
  command.add_option("--depth", options.depth, "Tree depth, in levels; each level doubles the inference time")
      ->check(CLI::Range(Forest::kMinDepth, Forest::kMaxDepth))
      ->capture_default_str();
  command.add_option("--seed", options.seed, kTrainingSeedHelp)->capture_default_str();
}

void add_run_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("run", "Label scans and images, and write point clouds, visualizations and a summary");
  report::RunOptions& options = bind_command(command, execute_run);
  command.add_option("INPUT", options.input, kInputHelp)->required();
  command.add_option("--out", options.output_directory, "Output directory")->required()->type_name("DIR");
  command.add_flag("--no-pictures", options.skip_visualizations,
                   "Skip the visualizations, which take longer than the labelling");
  add_pipeline_options(command, options.pipeline);
  add_model_options(command, options.pipeline);
}

void add_bench_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("bench", "Measure the time per frame and per stage");
  BenchOptions& options = bind_command(command, execute_bench);
  command.add_option("INPUT", options.input, kInputHelp)->required();
  command.add_flag("--json", options.print_json, kJsonHelp);
  command
      .add_option("--repeats", options.repeat_count,
                  "Number of measurements per frame; the default gives at least 60 in total")
      ->check(CLI::Range(1, 1000000));
  add_pipeline_options(command, options.pipeline);
  add_model_options(command, options.pipeline);
}

void add_simulate_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("simulate", "Write scans and images of a built-in scene, with exact labels");
  SimulateOptions& options = bind_command(command, execute_simulate);
  command.option_defaults()->always_capture_default();
  command.add_option("--out", options.output_directory, "Output directory, which must be new or empty")
      ->required()
      ->type_name("DIR")
      ->default_str("");
  command.add_option("--scene", options.scene, "Scene to simulate")->check(make_name_validator(list_scene_names()));
  command.add_option("--lidar", options.lidar, "Lidar to simulate")->check(make_name_validator(list_lidar_names()));
  command
      .add_option("--image-width", options.image_width,
                  "Image width, in pixels; the height is half of it, and 0 writes no images")
      ->check(CLI::Range(0, 4096));
  command.add_option("--seed", options.seed, "Random seed for the scene and the sensor noise");
  command.add_option("--frames", options.frame_count, "Number of frames, which are 0.2 m and 0.1 s apart")
      ->check(CLI::Range(1, 1000000));
  command.add_option("--integration-time", options.integration_time_s, "Duration of a Livox frame, in seconds")
      ->check(CLI::Range(0.01, 10.0));
}

void add_train_foliage_command(CLI::App& parent) {
  CLI::App& command =
      *parent.add_subcommand("foliage", "Fit the Hough detectors' mean response to foliage as a function of range");
  TrainFoliageOptions& options = bind_command(command, execute_train_foliage);
  command.add_option("SEQUENCE", options.sequences, "Directories with velodyne/ and labels/")->required();
  command.add_option("--out", options.output_file, "Configuration file to write")->required()->type_name("FILE");
  command.add_option("--foliage-ids", options.foliage_ids, "Comma-separated label ids of foliage")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(0, 65535))
      ->capture_default_str();
  add_pipeline_options(command, options.pipeline);
}

void add_train_terrain_command(CLI::App& parent) {
  CLI::App& command = *parent.add_subcommand("terrain", "Train and cross-validate a terrain model");
  TrainTerrainOptions& options = bind_command(command, execute_train_terrain);
  train::TerrainOptions& training = options.training;
  command.add_option("--out", options.output_file, kModelOutputHelp)->required()->type_name("MODEL");
  add_dataset_options(command, options.dataset);
  add_enum_option(command, "--folds", training.fold_protocol, train::kFoldProtocolNames,
                  "What each cross-validation fold holds out: a recording site, consecutive frames, or random frames");
  add_enum_option(command, "--features", training.features.set, train::kTerrainFeatureSetNames,
                  "Cell feature set: that of Laible, Khan and Zell (2013), or an extended one");
  command.add_option("--cell-size", training.features.cell_size_m, "Side length of a grid cell, in metres")
      ->capture_default_str();
  command
      .add_option("--cell-pixels", training.features.image_cell_pixels,
                  "Side length of a cell in an image without a scan, in pixels")
      ->capture_default_str();
  add_forest_options(command, training.forest);
  command.add_flag("--small-lidar-forest", training.small_lidar_forest,
                   "Use 32 boosted trees of depth 4 for the lidar, which is faster and slightly less accurate");
  command
      .add_option("--samples", training.max_samples_per_class, "Maximum number of training cells per class and sensor")
      ->check(CLI::Range(1, 1000000))
      ->capture_default_str();
  command.add_option("--variations", training.augmentation_count, "Number of augmented copies of each training frame")
      ->check(CLI::Range(0, 100))
      ->capture_default_str();
  command.add_option("--lidar-weight", options.lidar_weight,
                     "Weight of the lidar in sensor fusion, from 0 to 1; by default tuned by cross-validation");
  command.add_option(
      "--lambda", options.lambda,
      "Weight of the CRF's unary term relative to its pairwise term; by default tuned by cross-validation");
  command.add_option(
      "--beta", options.beta,
      "Decay rate of the CRF's pairwise term with colour difference; by default tuned by cross-validation");
  command.add_option("--note", training.note, kNoteHelp);
}

void add_train_obstacles_command(CLI::App& parent) {
  CLI::App& command = *parent.add_subcommand("obstacles", "Train a model that separates solid obstacles from foliage");
  TrainObstaclesOptions& options = bind_command(command, execute_train_obstacles);
  train::ObstacleOptions& training = options.training;
  command.add_option("SEQUENCE", options.sequences,
                     "Directories with velodyne/ and labels/; without any, only simulated scans are used");
  command.add_option("--out", options.output_file, kModelOutputHelp)->required()->type_name("MODEL");
  add_label_map_option(command, options.label_maps);
  command.add_option("--simulated", training.simulated_scan_count, "Number of simulated training scans")
      ->check(CLI::Range(0, 10000))
      ->capture_default_str();
  command
      .add_option("--scans", training.max_scan_count,
                  "Maximum number of labelled training scans; a larger set is subsampled evenly")
      ->check(CLI::Range(1, 10000))
      ->capture_default_str();
  add_enum_option(command, "--features", training.feature_set, train::kObstacleFeatureSetNames,
                  "Feature set; `all` adds edge, Hough, cell shape and wide depth features, and makes frames slower");
  const std::string site_protocol = train::kFoldProtocolNames.front();
  const auto set_folds = [&training, site_protocol](const std::string& name) {
    training.cross_validate = name == site_protocol;
  };
  command
      .add_option_function<std::string>(
          "--folds", set_folds, "Cross-validate by holding out each recording site; each fold trains one more model")
      ->check(CLI::IsMember(std::vector<std::string>{site_protocol, "none"}))
      ->default_str("none");
  add_path_option(command, "--plots", options.plot_directory, "Output directory for the cross-validation plots")
      ->type_name("DIR");
  command.add_flag("--json", options.print_json, kJsonHelp);
  command.add_option("--seed", training.seed, kTrainingSeedHelp)->capture_default_str();
  command.add_option("--note", training.note, kNoteHelp);
  add_config_option(command, options.pipeline);
  command.add_option("--threads", options.pipeline.threads,
                     "Number of scans or folds to process in parallel; 0 selects one per core, up to eight");
}

void add_train_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("train", "Train a model on labelled sequences")->require_subcommand(0, 1);
  command.callback([&command] {
    if (command.get_subcommands().empty()) throw CLI::RequiredError("One of obstacles, terrain and foliage");
  });
  add_train_obstacles_command(command);
  add_train_terrain_command(command);
  add_train_foliage_command(command);
}

void add_eval_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("eval", "Score obstacles, the map of a sequence with poses, and with --classes also terrain");
  EvalOptions& options = bind_command(command, execute_eval);
  add_path_option(command, "--out", options.plot_directory,
                  "Output directory for the obstacle plots and the error images of the worst frames")
      ->type_name("DIR");
  add_label_map_option(command, options.label_maps);
  command
      .add_option("--range-noise-m", options.range_noise_m,
                  "Standard deviation of Gaussian noise to add to each range before scoring obstacles, in metres")
      ->check(CLI::Range(0.0F, 1.0F));
  command.add_flag("--half-beams", options.half_beams, "Drop every second beam before scoring obstacles");
  command.add_flag("--single-frames", options.single_frames,
                   "Reset the map before each scan, and also score the map of sequences without poses");
  add_dataset_options(command, options.dataset);
  command.get_option("SEQUENCE")
      ->description("Directories with velodyne/ and labels/ or poses.txt, or with images/ and masks/");
  command.get_option("--classes")->required(false);
  command.get_option("--in-view")->needs("--classes");
  add_model_options(command, options.dataset.pipeline);
}

void add_propose_body_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "propose-body", "Print robot.body_boxes that enclose the lidar's returns from the robot itself");
  ProposeBodyOptions& options = bind_command(command, execute_propose_body);
  command.add_option("INPUT", options.input, "Scans recorded while driving: a directory of scans, or a sequence")
      ->required();
  command
      .add_option("--within", options.max_body_range_m,
                  "Maximum distance from the lidar to any part of the robot, in metres")
      ->check(CLI::Range(0.1F, 10.0F))
      ->capture_default_str();
  add_config_option(command, options.pipeline);
}

void add_config_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("config", "Print the configuration as commented YAML");
  io::PipelineOptions& options = bind_command(command, execute_config);
  add_pipeline_options(command, options);
  add_model_options(command, options);
}

void add_doctor_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("doctor", "Describe the build and the hardware, and check the GPU against the CPU");
  command.callback([] { throw_on_failure(execute_doctor()); });
}

int parse_and_execute(int argc, char** argv) {
  CLI::App app("Tussock separates solid obstacles from foliage, and classifies the terrain.", "tussock");
  app.set_version_flag("--version", build_info().version);
  app.require_subcommand(0, 1);
  add_run_command(app);
  add_bench_command(app);
  add_simulate_command(app);
  add_train_command(app);
  add_eval_command(app);
  add_propose_body_command(app);
  add_config_command(app);
  add_doctor_command(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::RuntimeError& error) {
    return error.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitSuccess : kExitUsageError;
  } catch (const std::system_error& error) {
    // The exception of a failed `std::print` does not say what was being written.
    if (std::ferror(stdout) != 0) throw std::system_error(error.code(), "cannot write the output");
    throw;
  }
  if (app.get_subcommands().empty()) {
    std::print(stderr, "{}", app.help());
    return kExitUsageError;
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
  return kExitSuccess;
}

}  // namespace
}  // namespace tussock::cli

int main(int argc, char** argv) {
  try {
    tussock::cli::install_signal_handling();
    return tussock::cli::parse_and_execute(argc, argv);
  } catch (const std::exception& error) {
    tussock::report::print_notice("error", error.what());
    return tussock::cli::kExitFailure;
  }
}
