// Suggests the intended key for a misspelled one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "io/config/text.h"

namespace tussock::io {

/// Returns the Levenshtein distance.
inline std::size_t compute_edit_distance(const std::string& from, const std::string& to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char character : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t substitution_cost = diagonal + (character == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({substitution_cost, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

/// Returns the dotted key in `keys` with the smallest edit distance to `unknown_key`. A missing suffix, such as a unit,
/// counts as one edit, and a wrong section as two.
inline std::string find_nearest_key(const std::string& unknown_key, const std::vector<std::string>& keys) {
  constexpr std::size_t kMaxComparedLength = 80;
  const std::string query = to_lower_case(unknown_key.substr(0, kMaxComparedLength));
  const auto strip_section = [](const std::string& key) { return key.substr(key.rfind('.') + 1); };
  const auto compute_cost = [&](const std::string& key) {
    const std::size_t distance = compute_edit_distance(query, key);
    const std::size_t full_key_cost = key.starts_with(query) ? 1 : distance;
    const std::size_t wrong_section_cost = 2 + compute_edit_distance(strip_section(query), strip_section(key));
    return std::pair{std::min(full_key_cost, wrong_section_cost), distance};
  };
  return *std::ranges::min_element(keys, {}, compute_cost);
}

}  // namespace tussock::io
