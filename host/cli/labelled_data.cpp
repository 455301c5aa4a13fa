#include "cli/labelled_data.h"

#include <unistd.h>

#include <utility>

#include "io/file.h"

namespace tussock::cli {

eval::TerrainDataset load_terrain_dataset(const DatasetOptions& options, eval::ProgressListener& listener,
                                          io::ConfigPaths& paths) {
  Config config = io::load_config(options.pipeline, &paths);
  return load_terrain_dataset(options, std::move(config), paths, listener);
}

eval::TerrainDataset load_terrain_dataset(const DatasetOptions& options, Config config, const io::ConfigPaths& paths,
                                          eval::ProgressListener& listener) {
  eval::TerrainDataset dataset;
  dataset.config = std::move(config);
  dataset.class_table = io::read_classes(options.classes_file.value_or(""));
  dataset.sequences =
      eval::list_labelled_sequences(options.sequences, io::get_camera_sources(dataset.config, paths), listener);
  dataset.only_in_view = options.only_in_view;
  return dataset;
}

io::OutputGuard make_dataset_guard(const io::PipelineOptions& options,
                                   std::span<const eval::LabelledSequence> sequences, const io::ConfigPaths& paths) {
  io::OutputGuard guard = io::make_output_guard(options, eval::collect_frames(sequences), paths);
  for (const eval::LabelledSequence& sequence : sequences) {
    for (const char* name : {"calib.txt", "poses.txt", "times.txt"}) guard.protect_input(sequence.path / name);
  }
  return guard;
}

bool drop_corrupt_frames(std::vector<eval::LabelledSequence>& sequences, eval::TaskRunner& runner,
                         const std::filesystem::path& model_file) {
  struct FrameCheck {
    const eval::LabelledSequence* sequence;
    std::size_t frame_index;
    std::string error_message;
  };
  std::vector<FrameCheck> checks;
  for (const eval::LabelledSequence& sequence : sequences) {
    for (std::size_t index = 0; index < sequence.frames.size(); ++index) checks.push_back({&sequence, index, {}});
  }
  runner.run_tasks("Checking files", checks.size(), [&](std::size_t i) {
    try {
      eval::read_labelled_frame(*checks[i].sequence, checks[i].frame_index);
    } catch (const Error& error) {
      checks[i].error_message = error.what();
    }
  });

  bool has_corrupt_frames = false;
  std::vector<eval::LabelledSequence> valid_sequences;
  for (const auto& [sequence, frame_index, error_message] : checks) {
    if (!error_message.empty()) {
      report::print_notice("error", error_message);
      has_corrupt_frames = true;
      continue;
    }
    if (valid_sequences.empty() || valid_sequences.back().path != sequence->path) {
      valid_sequences.push_back({sequence->path, sequence->cameras, {}, sequence->label_map});
    }
    valid_sequences.back().frames.push_back(sequence->frames[frame_index]);
  }
  if (has_corrupt_frames && valid_sequences.empty()) throw Error("every frame is corrupt");
  if (has_corrupt_frames && exists(model_file)) {
    throw io::make_file_error(
        model_file, "not replaced, because the new model would lack the corrupt frames; fix them, or change --out");
  }
  sequences = std::move(valid_sequences);
  return has_corrupt_frames;
}

void prepare_output_file(const std::filesystem::path& path, io::OutputGuard& guard) {
  if (path.empty()) throw Error("--out is empty; it must be the name of a file");
  if (path.filename().empty() || is_directory(path)) {
    throw io::make_file_error(path, "is a directory; --out must be the name of a file");
  }
  if (is_other(path)) throw io::make_file_error(path, "cannot write the file: it is not a regular file");
  guard.reserve_path(path, path);
  const std::filesystem::path directory = absolute(path).parent_path();
  io::ensure_directory(directory);
  if (access(directory.c_str(), W_OK) != 0) throw io::make_file_error(directory, "this directory is not writable");
}

}  // namespace tussock::cli
