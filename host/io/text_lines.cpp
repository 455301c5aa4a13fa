#include "io/text_lines.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "io/config/text.h"
#include "io/file.h"
#include "io/token_reader.h"

namespace tussock::io {

std::vector<TextLine> read_lines(const std::filesystem::path& path, std::string_view separators) {
  std::string text = read_text(path);
  if (text.contains('\0')) throw make_file_error(path, "the file contains null bytes; save it as UTF-8 text");
  for (const char separator : separators) std::ranges::replace(text, separator, ' ');

  std::vector<TextLine> lines;
  for (TokenReader reader(text); reader.read_next_line();) {
    lines.push_back({reader.line_number(), {reader.tokens().begin(), reader.tokens().end()}});
  }
  return lines;
}

Error make_line_error(const std::filesystem::path& path, const TextLine& line, const std::string& message) {
  return Error{std::format("{}:{}: {}", path.string(), line.number, message)};
}

std::vector<double> parse_numbers(const std::filesystem::path& path, const TextLine& line, std::size_t first_index,
                                  std::size_t expected_count, const std::string& name) {
  std::vector<double> values;
  for (std::size_t i = first_index; i < line.tokens.size(); ++i) {
    const std::optional<double> value = parse_number(line.tokens[i]);
    if (!value || !std::isfinite(*value)) {
      throw make_line_error(
          path, line,
          std::format("'{:.40}' in {} is not a finite number; expected decimals such as 1.5, separated by spaces",
                      line.tokens[i], name));
    }
    values.push_back(*value);
  }
  if (values.size() != expected_count) {
    throw make_line_error(path, line,
                          std::format("{} has {} numbers, expected {}", name, values.size(), expected_count));
  }
  return values;
}

}  // namespace tussock::io
