#include "io/token_reader.h"

#include <algorithm>
#include <charconv>
#include <format>

namespace tussock::io {

TokenReader::TokenReader(std::string_view text)
    : remaining_bytes_(text), line_terminator_(text.find('\n') == std::string_view::npos ? '\r' : '\n') {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (remaining_bytes_.starts_with(kByteOrderMark)) remaining_bytes_.remove_prefix(kByteOrderMark.size());
}

bool TokenReader::read_next_line() {
  const auto is_space = [](char character) { return character == ' ' || (character >= '\t' && character <= '\r'); };
  tokens_.clear();
  while (tokens_.empty() && !remaining_bytes_.empty()) {
    std::string_view line = remaining_bytes_.substr(0, remaining_bytes_.find(line_terminator_));
    remaining_bytes_.remove_prefix(std::min(line.size() + 1, remaining_bytes_.size()));
    ++line_number_;
    line = line.substr(0, line.find('#'));
    const char* end = line.data() + line.size();
    for (const char* cursor = line.data(); (cursor = std::find_if_not(cursor, end, is_space)) != end;
         cursor += tokens_.back().size()) {
      tokens_.emplace_back(cursor, std::find_if(cursor, end, is_space) - cursor);
    }
  }
  return !tokens_.empty();
}

Error TokenReader::make_error(const std::string& message) const {
  return Error{std::format("line {}: {}", line_number_, message)};
}

std::size_t TokenReader::parse_count(std::size_t token_index) const {
  if (token_index >= tokens_.size()) throw make_error(quote_token(tokens_.front()) + " must be followed by a number");
  const std::string_view text = tokens_[token_index];
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || end != text.data() + text.size()) {
    throw make_error(quote_token(text) + " is not a non-negative integer");
  }
  return count;
}

std::string quote_token(std::string_view token) {
  constexpr std::size_t kMaxQuotedLength = 40;
  std::string excerpt(token.substr(0, kMaxQuotedLength));
  std::ranges::replace_if(excerpt, [](char character) { return character < ' ' || character > '~'; }, '?');
  return "'" + excerpt + "'";
}

}  // namespace tussock::io
