// Encodes the cost layer of a map as the two files that the map servers of ROS 1 and Nav2 load.
#pragma once

#include <filesystem>
#include <string>

#include "tussock/map.h"

namespace tussock::io {

/// Returns a binary PGM image with x to the right and y up. A pixel's value is its cell's cost, or 255 for unknown.
std::string encode_map_pgm(const Map& map);

/// Returns the YAML metadata of the PGM image. `image_name` is relative to the YAML file.
/// The origin is in the map frame. If that is not the world frame, the key `T_map_world` is added, which ROS ignores.
std::string format_map_yaml(const Map& map, const std::string& image_name);

/// Returns whether `format_map_yaml` generated the file at `path`.
bool is_tussock_map_yaml(const std::filesystem::path& path);

}  // namespace tussock::io
