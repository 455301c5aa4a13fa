// Loading and checking of labelled sequences, for `train` and `eval`.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "eval/evaluate_terrain.h"
#include "eval/task_runner.h"
#include "io/output_guard.h"
#include "report/progress.h"

namespace tussock::cli {

/// Prints progress and warnings on stderr.
class ConsoleListener : public eval::ProgressListener {
 public:
  void on_start(const std::string& activity, std::size_t step_count) override {
    progress_.emplace(activity, step_count);
  }
  void on_step() override {
    if (progress_) progress_->advance();
  }
  void on_warning(const std::string& message) override { report::print_notice("warning", message); }
  void clear_progress() { progress_.reset(); }

 private:
  std::optional<report::Progress> progress_;
};

eval::TerrainDataset load_terrain_dataset(const DatasetOptions& options, eval::ProgressListener& listener,
                                          io::ConfigPaths& paths);

/// As above, with a configuration that is already loaded.
eval::TerrainDataset load_terrain_dataset(const DatasetOptions& options, Config config, const io::ConfigPaths& paths,
                                          eval::ProgressListener& listener);

/// Returns a guard that protects the files of `options`, `sequences` and `paths`.
io::OutputGuard make_dataset_guard(const io::PipelineOptions& options,
                                   std::span<const eval::LabelledSequence> sequences, const io::ConfigPaths& paths);

/// Reads every frame once, prints an error for each corrupt one and removes it. Returns whether there were any.
/// Throws `Error` if no frame remains, or if a frame is corrupt and `model_file` exists: a model trained on incomplete
/// data must not replace an earlier one.
bool drop_corrupt_frames(std::vector<eval::LabelledSequence>& sequences, eval::TaskRunner& runner,
                         const std::filesystem::path& model_file = {});

/// Creates the parent directory of `path`. Throws `Error` if `path` is not writable or is an input, so that a command
/// fails before its long computation.
void prepare_output_file(const std::filesystem::path& path, io::OutputGuard& guard);

}  // namespace tussock::cli
