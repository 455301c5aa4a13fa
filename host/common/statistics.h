// Order statistics. Each function requires at least one value.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <ranges>
#include <vector>

namespace tussock {

/// Returns the element of rank `floor(fraction * (size - 1))`, for `fraction` from 0 to 1. Reorders `values`.
template <std::ranges::random_access_range Values>
auto select_quantile(Values&& values, double fraction) {
  const auto last_rank = static_cast<double>(std::ranges::size(values) - 1);
  const auto nth = std::ranges::begin(values) + static_cast<std::ptrdiff_t>(fraction * last_rank);
  std::nth_element(std::ranges::begin(values), nth, std::ranges::end(values));
  return *nth;
}

/// Returns the middle value, or the mean of the two middle values if the count is even.
template <class Value>
Value compute_median(std::vector<Value> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace tussock
