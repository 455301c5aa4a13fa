#pragma once

#include <array>
#include <utility>

namespace tussock::train {

/// Platt scaling: fits `logistic(gain * log_odds + offset)` to binary outcomes by maximum likelihood.
class PlattScaling {
 public:
  void add_sample(float probability, bool is_positive, double weight = 1);

  /// Returns the gain and the offset. The gain is at least 0.05. A weak L2 penalty towards gain 1 and offset 0 keeps
  /// both finite if the classes are separable.
  std::pair<float, float> fit_gain_and_offset() const;

 private:
  static constexpr double kMaxLogOdds = 12;
  static constexpr double kBinsPerUnit = 10;
  static constexpr int kBinCount = 241;

  /// The summed weights of the negative and the positive samples, in bins of log odds.
  std::array<std::array<double, 2>, kBinCount> bin_weights_{};
};

}  // namespace tussock::train
