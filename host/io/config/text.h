// String helpers that need no <format>, which GCC 11 lacks.
#pragma once

#include <array>
#include <cctype>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace tussock::io {

inline std::string to_lower_case(std::string text) {
  for (char& character : text) character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  return text;
}

/// Parses a decimal number, independently of the locale. Returns nothing unless all of `text` is a number.
inline std::optional<double> parse_number(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Formats `number` like printf's "%g", independently of the locale.
inline std::string format_number(double number) {
  constexpr int kSignificantDigitCount = 6;
  std::array<char, 32> buffer{};
  char* const first = buffer.data();
  return {first,
          std::to_chars(first, first + buffer.size(), number, std::chars_format::general, kSignificantDigitCount).ptr};
}

/// Concatenates a range of strings, with `separator` between them.
template <class Strings>
std::string join_strings(const Strings& strings, std::string_view separator) {
  std::string text;
  std::string_view prefix;
  for (const auto& string : strings) {
    text.append(prefix).append(string);
    prefix = separator;
  }
  return text;
}

}  // namespace tussock::io
