// Reads the `cameras` list of a configuration file.
#pragma once

#include <filesystem>

#include <yaml-cpp/yaml.h>

#include "io/config/config_reader.h"
#include "tussock/config.h"

namespace tussock::io {

/// Appends the cameras in `list` to `config`. Relative paths are resolved against `base_directory`.
/// Throws `YAML::Exception`.
void read_cameras(const YAML::Node& list, const std::filesystem::path& base_directory, Config& config,
                  ConfigPaths& paths);

}  // namespace tussock::io
