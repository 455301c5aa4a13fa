// Converts YAML nodes to values. An invalid node throws a `YAML::Exception` with its line, which calls it `name`.
#pragma once

#include <string>
#include <vector>

#include <yaml-cpp/yaml.h>

#include "tussock/error.h"

namespace tussock::io {

inline YAML::Exception make_node_error(const YAML::Node& node, const std::string& message) {
  return {node.Mark(), message};
}

/// Converts `exception` to an error with the message "SOURCE:LINE: MESSAGE".
Error make_yaml_error(const std::string& source, const YAML::Exception& exception);

/// Describes `node` for an error message, such as "'abc'" or "a list of 3".
std::string describe_node(const YAML::Node& node);

float read_finite_number(const YAML::Node& node, const std::string& name);
int read_integer(const YAML::Node& node, const std::string& name, int min, int max);
/// Reads an image width or height, from 1 to `kMaxImageSide`.
int read_image_dimension(const YAML::Node& node, const std::string& name);
/// Reads a list of numbers, or a list of rows, which it flattens.
std::vector<float> read_finite_numbers(const YAML::Node& node, const std::string& name);
std::string read_nonempty_string(const YAML::Node& node, const std::string& name);

/// Returns the error for `key`, which repeats the key `name` of the line `first_line`.
YAML::Exception make_duplicate_key_error(const YAML::Node& key, const std::string& name, int first_line);

/// Rejects duplicate keys, of which yaml-cpp would silently use the first.
void check_no_duplicate_keys(const YAML::Node& map);

}  // namespace tussock::io
