// Converts a data set's label ids to the ids of truth_class.h, according to a file:
//
//   ground: [22]
//   vegetation: [9]
//   solid: [7, 15, 17]
//   ignored: [0]
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "io/class_file.h"

namespace tussock::eval {

class LabelMap {
 public:
  /// Throws `Error`, with the line number, for an unknown class name or an id that has two classes.
  explicit LabelMap(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  /// Returns nothing if the file does not list `file_id`.
  std::optional<std::uint16_t> find_id(std::uint16_t file_id) const;
  /// Converts the ids of a label file. Throws `Error` for one that is not listed.
  std::vector<std::uint16_t> convert_ids(std::span<const std::uint16_t> file_ids) const;

 private:
  std::filesystem::path path_;
  io::ClassTable table_;
  std::vector<std::uint16_t> class_ids_;  ///< One per name of `table_`.
};

/// Returns the name of the label map's class that is converted to `id`, or null if there is none.
const char* find_label_map_class(std::uint16_t id);

}  // namespace tussock::eval
