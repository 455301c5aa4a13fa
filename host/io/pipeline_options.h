#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/config/config_reader.h"
#include "io/output_guard.h"
#include "io/sequence.h"
#include "tussock/config.h"

namespace tussock::io {

/// The options of every command that runs a pipeline. An empty option was not given.
struct PipelineOptions {
  std::optional<std::filesystem::path> config_file;
  std::optional<std::string> backend;
  std::optional<std::string> method;
  std::optional<int> threads;
  std::optional<std::filesystem::path> obstacle_model;
  std::optional<std::filesystem::path> terrain_model;
  bool no_crf = false;
};

/// Returns the default configuration, overridden by `options.config_file` and then by the other options.
Config load_config(const PipelineOptions& options, ConfigPaths* paths = nullptr);

/// Returns `config`, overridden by every option except `config_file`.
Config apply_overrides(Config config, const PipelineOptions& options, ConfigPaths* paths = nullptr);

/// Returns a guard that protects the files in `options`, `frames` and `paths`.
OutputGuard make_output_guard(const PipelineOptions& options, const std::vector<FrameFiles>& frames,
                              const ConfigPaths& paths = {});

}  // namespace tussock::io
