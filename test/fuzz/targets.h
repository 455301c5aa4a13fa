#pragma once

#include <map>
#include <string>
#include <vector>

namespace tussock::fuzz {

struct Target {
  /// May throw `Error`. Any other exception is a failure, as is a sanitizer report.
  void (*run)(const std::string& bytes);
  /// Returns the initial corpus, every input of which `run` must accept.
  std::vector<std::string> (*make_seeds)();
};

using Targets = std::map<std::string, Target>;

/// Returns the targets for the parsers. A parser that takes a path gets a file in the working directory.
Targets make_file_targets();
/// Returns the targets for the model loaders and `Pipeline::process`.
Targets make_pipeline_targets();

}  // namespace tussock::fuzz
