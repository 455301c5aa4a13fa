// Lists the sequences whose map `eval` scores, and runs the pipeline on them.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "cli/commands.h"
#include "eval/labelled_sequence.h"
#include "eval/map_evaluator.h"
#include "io/sequence.h"

namespace tussock::cli {

struct Drive {
  std::filesystem::path path;  ///< As given on the command line.
  io::Sequence sequence;       ///< All scans, with or without labels.

  bool has_labels() const;
};

/// Returns the sequences that have poses, or with `--single-frames` all that have scans. A sequence with invalid poses
/// is skipped with a warning. Images are listed only with `--classes`.
std::vector<Drive> list_drives(const EvalOptions& options, const Config& config, const io::ConfigPaths& paths);

/// Removes the labelled scans that are not in `sequences`, because `drop_corrupt_frames` has reported them.
void drop_reported_frames(std::span<const eval::LabelledSequence> sequences, std::vector<Drive>& drives);

struct DriveEvaluation {
  std::filesystem::path path;
  eval::MapEvaluation map;
  bool has_corrupt_frames = false;
};

/// Prints progress, the warnings about statuses, and an error for each corrupt frame.
DriveEvaluation evaluate_drive(const Drive& drive, Config config, const io::ClassTable& terrain_classes,
                               std::shared_ptr<const eval::LabelMap> label_map, bool reset_each_frame);

}  // namespace tussock::cli
