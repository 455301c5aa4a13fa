#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tussock/error.h"

namespace tussock::io {

/// Splits text into lines of tokens without copying it. It skips a byte order mark, blank lines and `#` comments.
class TokenReader {
 public:
  explicit TokenReader(std::string_view text);

  /// Advances to the next line that has tokens. Returns false at the end of the text.
  bool read_next_line();
  const std::vector<std::string_view>& tokens() const { return tokens_; }
  std::size_t line_number() const { return line_number_; }  ///< One-based.
  /// The bytes after the current line, which may be binary.
  std::string_view remaining_bytes() const { return remaining_bytes_; }

  /// Returns an error with the message "line N: MESSAGE".
  Error make_error(const std::string& message) const;
  /// Parses a token of the current line. Throws `Error` unless it is a non-negative integer.
  std::size_t parse_count(std::size_t token_index) const;

 private:
  std::string_view remaining_bytes_;
  char line_terminator_;
  std::size_t line_number_ = 0;
  std::vector<std::string_view> tokens_;
};

/// Returns `token` in quotes for an error message, truncated and with unprintable characters replaced.
std::string quote_token(std::string_view token);

}  // namespace tussock::io
