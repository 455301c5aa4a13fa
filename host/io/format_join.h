// Formats values and lists for text files and messages.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <format>
#include <ranges>
#include <string>
#include <string_view>

#include "io/config/text.h"

namespace tussock::io {

/// Formats `value` with "{}". A floating-point value gets the fewest digits that round-trip, in fixed notation from
/// 1e-4 to 1e16: std::format would write 0.0001 as "1e-04", which a YAML 1.1 parser reads as a string.
template <class Value>
std::string format_value(const Value& value) {
  if constexpr (std::floating_point<Value>) {
    if (std::abs(value) >= static_cast<Value>(1e-4) && std::abs(value) < static_cast<Value>(1e16)) {
      std::array<char, 32> buffer{};
      char* const first = buffer.data();
      return {first, std::to_chars(first, first + buffer.size(), value, std::chars_format::fixed).ptr};
    }
  }
  return std::format("{}", value);
}

/// Applies `format_value` to each element of `values`, and concatenates the results with `separator` between them.
template <std::ranges::input_range Values>
std::string join(const Values& values, std::string_view separator) {
  return join_strings(values | std::views::transform([](const auto& value) { return format_value(value); }), separator);
}

}  // namespace tussock::io
