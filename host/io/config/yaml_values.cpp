#include "io/config/yaml_values.h"

#include <cmath>
#include <limits>
#include <map>

#include "io/config/text.h"
#include "tussock/image.h"

namespace tussock::io {

Error make_yaml_error(const std::string& source, const YAML::Exception& exception) {
  return Error{source + ":" + std::to_string(exception.mark.line + 1) + ": " + exception.msg};
}

std::string describe_node(const YAML::Node& node) {
  constexpr std::size_t kMaxQuotedLength = 40;
  if (node.IsSequence()) return "a list of " + std::to_string(node.size());
  if (node.IsMap()) return "a mapping";
  return node.IsScalar() ? "'" + node.Scalar().substr(0, kMaxQuotedLength) + "'" : "null";
}

float read_finite_number(const YAML::Node& node, const std::string& name) {
  const std::optional<double> number = parse_number(node.Scalar());
  if (!number || !(std::abs(*number) <= std::numeric_limits<float>::max())) {
    throw make_node_error(node, name + " must be a finite number, not " + describe_node(node));
  }
  return static_cast<float>(*number);
}

int read_integer(const YAML::Node& node, const std::string& name, int min, int max) {
  const double number = read_finite_number(node, name);
  if (number < min || number > max || number != std::floor(number)) {
    throw make_node_error(node, name + " must be an integer from " + std::to_string(min) + " to " +
                                    std::to_string(max) + ", not " + describe_node(node));
  }
  return static_cast<int>(number);
}

int read_image_dimension(const YAML::Node& node, const std::string& name) {
  return read_integer(node, name, 1, kMaxImageSide);
}

std::vector<float> read_finite_numbers(const YAML::Node& node, const std::string& name) {
  if (!node.IsSequence()) throw make_node_error(node, name + " must be a list of numbers, not " + describe_node(node));
  std::vector<float> numbers;
  for (const YAML::Node& element : node) {
    if (!element.IsSequence()) {
      numbers.push_back(read_finite_number(element, name));
      continue;
    }
    for (const YAML::Node& row_element : element) numbers.push_back(read_finite_number(row_element, name));
  }
  return numbers;
}

std::string read_nonempty_string(const YAML::Node& node, const std::string& name) {
  if (node.Scalar().empty()) {
    throw make_node_error(node, name + " must be a non-empty string, not " + describe_node(node));
  }
  return node.Scalar();
}

YAML::Exception make_duplicate_key_error(const YAML::Node& key, const std::string& name, int first_line) {
  return make_node_error(key, "duplicate key " + name + ", first defined on line " + std::to_string(first_line));
}

void check_no_duplicate_keys(const YAML::Node& map) {
  std::map<std::string, int> key_lines;
  for (const auto& entry : map) {
    if (const auto [first, is_new] = key_lines.emplace(entry.first.Scalar(), entry.first.Mark().line + 1); !is_new) {
      throw make_duplicate_key_error(entry.first, first->first, first->second);
    }
  }
}

}  // namespace tussock::io
