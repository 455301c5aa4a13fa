// The option --label-map of `eval` and `train obstacles`.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "eval/labelled_sequence.h"
#include "io/output_guard.h"

namespace tussock::cli {

/// Selects the label map of each sequence.
class LabelMaps {
 public:
  /// Each argument is FILE, for all sequences, or DIR=FILE, for those in DIR. Throws `Error` if a file is invalid, or
  /// if DIR contains none of `sequence_paths`.
  LabelMaps(std::span<const std::string> arguments, std::span<const std::filesystem::path> sequence_paths);

  /// Returns the label map of the innermost directory that is or contains `sequence_path`, or null.
  std::shared_ptr<const eval::LabelMap> find_map(const std::filesystem::path& sequence_path) const;

  /// Sets the label map of each sequence. Throws `Error` if a label file has an id that its label map does not list.
  void assign_maps(std::span<eval::LabelledSequence> sequences) const;

  void protect_files(io::OutputGuard& guard) const;

 private:
  /// The keys are normalized paths. The empty path contains every sequence.
  std::map<std::filesystem::path, std::shared_ptr<const eval::LabelMap>> maps_by_directory_;
};

}  // namespace tussock::cli
