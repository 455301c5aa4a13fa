#pragma once

#include <optional>

namespace tussock::eval {

/// A ratio of counts. It is empty if the denominator is zero.
using Rate = std::optional<double>;

template <class Count>
constexpr Rate compute_rate(Count numerator, Count denominator) {
  return denominator > 0 ? Rate(static_cast<double>(numerator) / static_cast<double>(denominator)) : std::nullopt;
}

}  // namespace tussock::eval
