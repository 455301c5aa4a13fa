// Writes a `Config` as YAML.
#pragma once

#include <string>
#include <vector>

#include "io/config/config_reader.h"
#include "tussock/config.h"

namespace tussock::io {

/// Returns every setting, with its description and range as comments. Parsing the text gives a bit-identical `Config`.
std::string config_to_yaml(Config config, const ConfigPaths& paths = {});

/// Returns the key `body_boxes` and its value, indented for the section `robot`.
std::string body_boxes_to_yaml(const std::vector<BodyBox>& boxes);

}  // namespace tussock::io
