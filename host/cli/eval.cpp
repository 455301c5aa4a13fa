// tussock eval: scores the pipeline on labelled sequences, and its map on sequences with poses.
#include <functional>
#include <memory>
#include <optional>
#include <print>
#include <span>
#include <utility>

#include "cli/commands.h"
#include "cli/drives.h"
#include "cli/label_maps.h"
#include "cli/labelled_data.h"
#include "cli/map_report.h"
#include "cli/obstacle_plots.h"
#include "cli/obstacle_report.h"
#include "cli/tables.h"
#include "cli/terrain_report.h"
#include "cli/worst_frames.h"
#include "eval/evaluate_obstacles.h"
#include "eval/evaluate_terrain.h"

namespace tussock::cli {
namespace {

eval::ConfusionMatrix score_terrain_model(const eval::TerrainDataset& dataset, eval::TaskRunner& runner) {
  const eval::TerrainCandidate get_config = [&](int /*fold*/) { return dataset.config.terrain; };
  eval::ConfusionMatrix confusion =
      eval::evaluate_terrain(dataset, eval::make_batches(dataset.sequences), {get_config}, "Scoring terrain", runner)
          .front();
  if (!confusion.compute_coverage()) throw Error("no cell has any of the label ids that the --classes file lists");
  return confusion;
}

bool requires_obstacle_scores(const EvalOptions& options) {
  return options.plot_directory || options.half_beams || options.range_noise_m > 0 || !options.label_maps.empty();
}

/// Returns the options without the drives that have no labels. If that leaves nothing for an option that needs labels,
/// they are kept, so that listing them reports the missing labels.
DatasetOptions exclude_unlabelled_drives(const EvalOptions& options, std::span<const Drive> drives) {
  DatasetOptions labelled = options.dataset;
  for (const Drive& drive : drives) {
    if (!drive.has_labels()) std::erase(labelled.sequences, drive.path);
  }
  const bool needs_labels = options.dataset.classes_file || requires_obstacle_scores(options);
  return labelled.sequences.empty() && needs_labels ? options.dataset : labelled;
}

/// With --classes, sequences may be image-only. Without it, images and their calibration are never read.
eval::TerrainDataset load_evaluation_dataset(const DatasetOptions& options, const Config& config,
                                             const io::ConfigPaths& paths, eval::ProgressListener& listener) {
  eval::TerrainDataset dataset;
  if (!options.classes_file) {
    dataset.config = config;
    dataset.sequences = eval::list_labelled_scans(options.sequences, listener);
    return dataset;
  }
  dataset = load_terrain_dataset(options, config, paths, listener);
  std::shared_ptr<const TerrainModel>& model = dataset.config.terrain.model;
  if (!model) model = built_in_terrain_model();
  if (!model) throw Error("this build has no built-in terrain model; give one with --terrain-model");
  dataset.class_table = eval::remap_class_table(model->classes, std::move(dataset.class_table));
  return dataset;
}

/// Returns the sequences without their cameras, images and image-only frames.
std::vector<eval::LabelledSequence> select_scan_frames(std::span<const eval::LabelledSequence> sequences) {
  std::vector<eval::LabelledSequence> selected;
  for (const eval::LabelledSequence& sequence : sequences) {
    eval::LabelledSequence scans{sequence.path, {}, {}};
    for (const io::FrameFiles& files : sequence.frames) {
      if (files.has_scan()) scans.frames.push_back({files.stem, files.scan, {}, files.labels, {}});
    }
    if (!scans.frames.empty()) selected.push_back(std::move(scans));
  }
  return selected;
}

/// Scores the obstacles, and writes the files of --out. If the label ids are not recognized, it returns nothing if the
/// terrain or a map is scored and no option needs obstacle scores, and otherwise throws.
std::optional<ObstacleReport> score_obstacle_labels(const EvalOptions& options, const eval::TerrainDataset& dataset,
                                                    const LabelMaps& label_maps, bool has_drives,
                                                    eval::TaskRunner& runner) {
  // Terrain classes refer to the ids in the label files, so only these copies get the label maps.
  std::vector<eval::LabelledSequence> sequences = select_scan_frames(dataset.sequences);
  label_maps.assign_maps(sequences);
  WorstFrames worst_frames;
  eval::ScanOptions scan_options{.range_noise_m = options.range_noise_m};
  if (options.plot_directory) scan_options.on_scan = std::bind_front(&WorstFrames::add_scan, &worst_frames);

  ObstacleReport obstacles = make_obstacle_report(dataset.config.obstacles);
  const auto get_config = [&](std::size_t /*sequence_index*/) { return dataset.config; };
  const eval::BeamSelection beams = options.half_beams ? eval::BeamSelection::kHalf : eval::BeamSelection::kAll;
  obstacles.evaluations.push_back(eval::evaluate_obstacles(sequences, get_config, beams, runner, scan_options));
  if (!has_recognized_ids(obstacles.evaluations.front().overall)) {
    if ((options.dataset.classes_file || has_drives) && !requires_obstacle_scores(options)) return std::nullopt;
    throw Error(
        "obstacles cannot be scored: every point is unlabelled, or the labels are not SemanticKITTI's ids; map other "
        "ids with --label-map");
  }
  if (options.plot_directory) {
    write_plots(obstacles, *options.plot_directory);
    worst_frames.write_files(*options.plot_directory);
  }
  return obstacles;
}

}  // namespace

int execute_eval(const EvalOptions& options) {
  ConsoleListener listener;
  io::ConfigPaths paths;
  const Config config = io::load_config(options.dataset.pipeline, &paths);
  if (options.single_frames && !config.map.enabled)
    throw Error("--single-frames scores the map, but map.enabled is false");
  const LabelMaps label_maps(options.label_maps, options.dataset.sequences);
  std::vector<Drive> drives = list_drives(options, config, paths);
  eval::TerrainDataset dataset =
      load_evaluation_dataset(exclude_unlabelled_drives(options, drives), config, paths, listener);
  if (options.plot_directory) {
    io::OutputGuard guard = make_dataset_guard(options.dataset.pipeline, dataset.sequences, paths);
    if (options.dataset.classes_file) guard.protect_input(*options.dataset.classes_file);
    label_maps.protect_files(guard);
    prepare_plot_files(*options.plot_directory, guard);
    WorstFrames::prepare_files(*options.plot_directory, guard);
  }
  eval::TaskRunner runner(dataset.config.threads, listener);
  bool has_corrupt_frames = drop_corrupt_frames(dataset.sequences, runner);
  drop_reported_frames(dataset.sequences, drives);
  std::optional<eval::ConfusionMatrix> terrain;
  if (options.dataset.classes_file) terrain = score_terrain_model(dataset, runner);
  const std::optional<ObstacleReport> obstacles =
      score_obstacle_labels(options, dataset, label_maps, !drives.empty(), runner);
  listener.clear_progress();
  std::vector<DriveEvaluation> maps;
  for (const Drive& drive : drives) {
    maps.push_back(evaluate_drive(drive, dataset.config, dataset.class_table, label_maps.find_map(drive.path),
                                  options.single_frames));
    has_corrupt_frames |= maps.back().has_corrupt_frames;
  }

  const TerrainModel* model = dataset.config.terrain.model.get();
  if (options.dataset.print_json) {
    Json json;
    if (obstacles) add_to_json(*obstacles, json);
    if (terrain) add_to_json(*model, *terrain, json);
    if (!maps.empty()) json["map"] = make_map_tables(maps);
    std::print("{}", report::format_json(json));
  } else {
    if (obstacles) std::print("{}{}", to_text(*obstacles), terrain ? "\n" : "");
    if (terrain) {
      std::print("The terrain model's training data: {}\n\n{}", model->training_data,
                 format_terrain_scores(model->classes, {{"terrain", *terrain}}));
    }
    if (!maps.empty()) std::print("{}{}", obstacles || terrain ? "\n" : "", format_map_tables(make_map_tables(maps)));
  }
  return has_corrupt_frames ? kExitFailure : kExitSuccess;
}

}  // namespace tussock::cli
