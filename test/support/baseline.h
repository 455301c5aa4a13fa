// Compares measured values with test/baselines.txt, which describes its own format.
#pragma once

#include <gtest/gtest.h>

#include <format>
#include <fstream>
#include <functional>
#include <iostream>
#include <istream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tussock::test {

struct Baseline {
  bool is_higher_better = true;
  double value = 0;
  double tolerance = 0;

  /// Returns whether `measured` is at most `tolerance` worse than `value`. Returns false for NaN.
  bool accepts(double measured) const {
    return is_higher_better ? measured >= value - tolerance : measured <= value + tolerance;
  }
};

using BaselineTable = std::map<std::string, Baseline, std::less<>>;

/// Throws `std::runtime_error` for a malformed line or a duplicate name.
inline BaselineTable parse_baselines(std::istream& input) {
  BaselineTable baselines;
  for (std::string line; std::getline(input, line);) {
    std::istringstream fields(line.substr(0, line.find('#')));
    std::string name;
    if (!(fields >> name)) continue;
    std::string direction;
    std::string extra_field;
    Baseline baseline;
    if (!(fields >> direction >> baseline.value >> baseline.tolerance) || fields >> extra_field ||
        (direction != "higher" && direction != "lower") || baseline.tolerance < 0) {
      throw std::runtime_error(std::format("baseline line '{}' is not NAME higher|lower VALUE TOLERANCE", line));
    }
    baseline.is_higher_better = direction == "higher";
    if (!baselines.emplace(name, baseline).second) throw std::runtime_error("duplicate baseline name " + name);
  }
  return baselines;
}

inline const BaselineTable& get_baselines() {
  static const BaselineTable kBaselines = [] {
    const std::string path = TUSSOCK_SOURCE_DIR "/test/baselines.txt";
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot open " + path);
    return parse_baselines(file);
  }();
  return kBaselines;
}

/// Fails the current test if `measured` is worse than the baseline `name` by more than its tolerance, or if there is no
/// such baseline. Prints the line that would record `measured` in test/baselines.txt.
inline void expect_baseline(std::string_view name, double measured) {
  const auto entry = get_baselines().find(name);
  if (entry == get_baselines().end()) {
    ADD_FAILURE() << std::format("test/baselines.txt has no entry {}; the measured value is {:.5g}", name, measured);
    return;
  }
  const Baseline& baseline = entry->second;
  std::cout << std::format("baseline: {} {} {:.5g} {}\n", name, baseline.is_higher_better ? "higher" : "lower",
                           measured, baseline.tolerance);
  EXPECT_TRUE(baseline.accepts(measured))
      << std::format("{} is {:.5g}, which is worse than {} in test/baselines.txt by more than the tolerance, {}", name,
                     measured, baseline.value, baseline.tolerance);
}

}  // namespace tussock::test
