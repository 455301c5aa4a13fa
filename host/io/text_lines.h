// Reads line-oriented text files, such as KITTI's calib.txt and poses.txt.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tussock/error.h"

namespace tussock::io {

struct TextLine {
  std::size_t number = 0;  ///< The one-based line number in the file.
  std::vector<std::string> tokens;
};

/// Reads the lines that are not blank or `#` comments, split at white space and at any character of `separators`.
std::vector<TextLine> read_lines(const std::filesystem::path& path, std::string_view separators = "");

/// Returns an error with the message "PATH:LINE: MESSAGE".
Error make_line_error(const std::filesystem::path& path, const TextLine& line, const std::string& message);

/// Parses the tokens from `first_index` to the end of `line`. Throws `Error`, which calls them `name`, unless they are
/// `expected_count` finite numbers.
std::vector<double> parse_numbers(const std::filesystem::path& path, const TextLine& line, std::size_t first_index,
                                  std::size_t expected_count, const std::string& name);

}  // namespace tussock::io
