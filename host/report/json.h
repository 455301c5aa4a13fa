#pragma once

#include <cmath>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

namespace tussock::report {

using Json = nlohmann::ordered_json;

/// Returns `value` rounded to four decimals, or null if it is empty.
inline Json to_rounded_json(std::optional<double> value) {
  return value ? Json(std::round(*value * 1e4) / 1e4) : Json();
}

/// Serializes `json` with indentation. Invalid UTF-8, which file names may contain, is replaced with U+FFFD.
inline std::string format_json(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tussock::report
