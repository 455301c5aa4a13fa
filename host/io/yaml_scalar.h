#pragma once

#include <string>

#include <yaml-cpp/yaml.h>

namespace tussock::io {

/// Returns `text` as a YAML scalar, quoted and escaped if necessary.
inline std::string to_yaml_scalar(const std::string& text) {
  YAML::Emitter emitter;
  emitter << text;
  return emitter.c_str();
}

}  // namespace tussock::io
