// Reads the file that names the terrain classes and maps label ids to them:
//
//   road: [40, 44, 60]
//   grass: {points: [72], masks: [3]}     # if point labels and image masks use different ids
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace tussock::io {

struct ClassTable {
  static constexpr int kIdCount = 1 << 16;

  std::vector<std::string> names;
  /// Each maps a label id to 1 + the index of its class in `names`, or to 0 if the id has no class.
  std::vector<std::uint8_t> point_id_to_class = std::vector<std::uint8_t>(kIdCount);
  std::vector<std::uint8_t> mask_id_to_class = std::vector<std::uint8_t>(kIdCount);
};

/// Describes one kind of class file. The default is that of terrain classes.
struct ClassSchema {
  /// If not empty, these are the only valid class names, and a class may have no ids.
  std::span<const char* const> fixed_names{};
  const char* example = "road: [40, 44, 60]";  ///< A valid line, for error messages.
};

/// Throws `Error`, with `source` and the line number, unless `yaml` defines 1 to 32 classes with disjoint ids.
ClassTable parse_classes(const std::string& yaml, const std::string& source, const ClassSchema& schema = {});
ClassTable read_classes(const std::filesystem::path& path, const ClassSchema& schema = {});

}  // namespace tussock::io
