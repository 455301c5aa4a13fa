#include "cli/drives.h"

#include <algorithm>
#include <format>
#include <set>
#include <system_error>
#include <utility>

#include "io/file.h"
#include "io/point_labels.h"
#include "io/poses.h"
#include "report/frame_loop.h"
#include "report/progress.h"

namespace tussock::cli {

bool Drive::has_labels() const {
  return std::ranges::any_of(sequence.frames, [](const io::FrameFiles& files) { return !files.labels.empty(); });
}

std::vector<Drive> list_drives(const EvalOptions& options, const Config& config, const io::ConfigPaths& paths) {
  std::vector<Drive> drives;
  if (!config.map.enabled) return drives;
  for (const std::filesystem::path& path : options.dataset.sequences) {
    if (std::error_code ignored; !options.single_frames && !exists(path / "poses.txt", ignored)) continue;
    io::Sequence sequence = options.dataset.classes_file
                                ? io::list_sequence(path, io::get_camera_sources(config, paths))
                                : io::list_sequence_without_cameras(path);
    io::drop_image_only_frames(sequence);
    sequence.warnings.clear();  // Those about images are printed when the labelled sequences are listed.
    try {
      io::read_poses(path, config.lidar, sequence);
    } catch (const Error& error) {
      sequence.warnings.push_back(std::format("{}. The poses are ignored", error.what()));
    }
    for (const std::string& warning : sequence.warnings) report::print_notice("warning", warning);
    if (sequence.frames.empty() || (!options.single_frames && !sequence.frames.front().T_world_robot)) continue;
    if (std::ranges::any_of(drives, [&](const Drive& other) { return equivalent(other.path, path); })) {
      throw io::make_file_error(path, "this sequence is given twice");
    }
    drives.push_back({path, std::move(sequence)});
  }
  return drives;
}

void drop_reported_frames(std::span<const eval::LabelledSequence> sequences, std::vector<Drive>& drives) {
  std::set<std::filesystem::path> valid_labels{""};
  for (const io::FrameFiles& files : eval::collect_frames(sequences)) valid_labels.insert(files.labels);
  for (Drive& drive : drives) {
    std::erase_if(drive.sequence.frames,
                  [&](const io::FrameFiles& files) { return !valid_labels.contains(files.labels); });
  }
  std::erase_if(drives, [](const Drive& drive) { return drive.sequence.frames.empty(); });
}

DriveEvaluation evaluate_drive(const Drive& drive, Config config, const io::ClassTable& terrain_classes,
                               std::shared_ptr<const eval::LabelMap> label_map, bool reset_each_frame) {
  config.cameras = drive.sequence.cameras;
  Pipeline pipeline(config);
  eval::MapTruthOptions truth_options = eval::make_map_truth_options(config.robot);
  truth_options.terrain_classes = terrain_classes;
  eval::MapEvaluator evaluator(config, std::move(truth_options), std::move(label_map));
  const auto evaluate_frame = [&](std::size_t index, const io::FrameData& frame) {
    const std::filesystem::path& labels = drive.sequence.frames[index].labels;
    std::vector<std::uint16_t> point_ids;
    if (!labels.empty()) point_ids = io::read_class_ids(labels, frame.scan.size());
    if (reset_each_frame) pipeline.reset_map();
    const Result& result = io::process_frame(pipeline, frame);
    evaluator.add_frame(frame, point_ids, result);
    return report::FrameOutcome{.status = result.status, .map_status = result.map_status};
  };
  const report::FrameErrors errors =
      report::for_each_frame(drive.sequence, "Scoring the map", report::ReadMode::kPrefetch, evaluate_frame);
  return {drive.path, evaluator.evaluation(), !errors.empty()};
}

}  // namespace tussock::cli
