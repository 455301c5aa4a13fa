#include "io/directory.h"

#include <algorithm>
#include <format>
#include <system_error>
#include <utility>

#include "io/file.h"

namespace tussock::io {
namespace {

namespace fs = std::filesystem;

/// Pads every run of digits to a fixed width, so that lexicographic order equals numeric order.
std::string make_natural_sort_key(const std::string& name) {
  constexpr const char* kDigits = "0123456789";
  std::string key;
  for (std::size_t position = 0; position < name.size();) {
    const std::size_t digit_count = std::min(name.find_first_not_of(kDigits, position), name.size()) - position;
    // Digits after a decimal point, as in a timestamp, are a fraction and already sort lexicographically.
    const bool is_integer = digit_count > 0 && (position == 0 || name[position - 1] != '.');
    const std::string segment = name.substr(position, std::max<std::size_t>(digit_count, 1));
    key += is_integer ? std::format("{:0>20}", segment) : segment;
    position += segment.size();
  }
  return key;
}

}  // namespace

std::vector<NamedFile> list_files(const fs::path& directory, StemExtractor get_stem) {
  std::error_code error;
  const fs::directory_iterator entries(directory, error);
  if (error) throw make_file_error(directory, "cannot list the directory: " + error.message());

  std::vector<std::pair<std::string, fs::path>> keyed_paths;
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename().string();
    const bool is_hidden = name.front() == '.';  // For example, macOS's "._NAME" metadata files.
    if (!is_hidden && get_stem(entry.path()) && !entry.is_directory(error)) {
      keyed_paths.emplace_back(make_natural_sort_key(name), entry);
    }
  }
  std::ranges::sort(keyed_paths);

  std::vector<NamedFile> files;
  files.reserve(keyed_paths.size());
  for (const auto& [key, path] : keyed_paths) files.push_back({path, get_stem(path).value_or("")});
  return files;
}

}  // namespace tussock::io
