#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tussock::io {

struct NamedFile {
  std::filesystem::path path;
  std::string stem;  ///< The file name without its extension. The file's labels and outputs have the same stem.
};

/// Returns the stem of a file of one type, or nothing for a file of any other type.
using StemExtractor = std::optional<std::string> (*)(const std::filesystem::path&);

/// Lists the files in `directory` that `get_stem` accepts, except hidden ones, in natural order (9 before 10).
std::vector<NamedFile> list_files(const std::filesystem::path& directory, StemExtractor get_stem);

}  // namespace tussock::io
