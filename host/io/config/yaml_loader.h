#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <yaml-cpp/yaml.h>

#include "io/config/input_file.h"

namespace tussock::io {

inline constexpr std::size_t kMaxYamlBytes = kMebibyte;

/// Parses the documents in `text`. It rejects tab indentation and no-break spaces, which yaml-cpp misparses or reports
/// misleadingly, and limits the nesting depth and the node count after alias expansion. Throws `YAML::Exception`.
std::vector<YAML::Node> load_yaml(std::string text);

}  // namespace tussock::io
