// Describes the values that a setting accepts, for error messages and for the comments that `tussock config` writes.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "io/config/config_reader.h"
#include "io/config/text.h"
#include "tussock/settings.h"

namespace tussock::io {

inline constexpr const char* kAllowedCosts = "an integer from 0 to 98, or 100 for lethal";

/// A visitor of `Setting::Value`.
struct AllowedValuesVisitor {
  std::string range;  ///< Such as "from 0 to 1".

  std::string operator()(bool* /*value*/) const { return "true or false"; }
  std::string operator()(int* /*value*/) const { return "an integer " + range; }
  std::string operator()(float* /*value*/) const { return "a number " + range; }
  std::string operator()(std::vector<float>* /*value*/) const { return "a list of numbers " + range; }
  std::string operator()(Setting::Array array) const {
    return "a list of " + std::to_string(array.size) + " numbers " + range;
  }
  template <class Number>
  std::string operator()(std::optional<Number>* /*value*/) const {
    return std::string(kAutoValue) + ", or " + (*this)(static_cast<Number*>(nullptr));
  }
  template <class Enum>
  std::string operator()(Enum* value) const {
    return "one of " + join_strings(get_choice_names(*value), ", ");
  }
};

/// Returns a phrase such as "a number from 0 to 1".
inline std::string describe_allowed_values(const Setting& setting) {
  const std::string range = "from " + format_number(setting.min_value) + " to " + format_number(setting.max_value);
  return std::visit(AllowedValuesVisitor{range}, setting.value);
}

}  // namespace tussock::io
