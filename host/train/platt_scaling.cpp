#include "train/platt_scaling.h"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>

namespace tussock::train {

void PlattScaling::add_sample(float probability, bool is_positive, double weight) {
  const double log_odds = std::clamp<double>(std::log(probability / (1.0 - probability)), -kMaxLogOdds, kMaxLogOdds);
  bin_weights_[std::lround((log_odds + kMaxLogOdds) * kBinsPerUnit)][is_positive ? 1 : 0] += weight;
}

std::pair<float, float> PlattScaling::fit_gain_and_offset() const {
  // `parameters` is (gain, offset).
  const auto run_newton_iterations = [this](Eigen::Vector2d parameters, bool is_gain_fixed) {
    constexpr int kIterationCount = 30;
    // The gain is fixed at its minimum only if the classes overlap, and then the optimum is finite without a penalty.
    const double penalty = is_gain_fixed ? 0 : 10;
    const Eigen::Vector2d identity_parameters(1, 0);
    for (int iteration = 0; iteration < kIterationCount; ++iteration) {
      Eigen::Vector2d gradient = penalty * (parameters - identity_parameters);
      Eigen::Matrix2d hessian = penalty * Eigen::Matrix2d::Identity();
      for (int bin = 0; bin < kBinCount; ++bin) {
        const Eigen::Vector2d input(bin / kBinsPerUnit - kMaxLogOdds, 1);
        const double probability = 1 / (1 + std::exp(-parameters.dot(input)));
        const double weight = bin_weights_[bin][0] + bin_weights_[bin][1];
        gradient += (weight * probability - bin_weights_[bin][1]) * input;
        hessian += weight * probability * (1 - probability) * input * input.transpose();
      }
      parameters -= is_gain_fixed ? Eigen::Vector2d(0, gradient[1] / hessian(1, 1)) : hessian.inverse() * gradient;
    }
    return parameters;
  };

  constexpr double kMinGain = 0.05;
  Eigen::Vector2d fitted = run_newton_iterations({0, 0}, false);
  if (fitted[0] < kMinGain) fitted = run_newton_iterations({kMinGain, 0}, true);
  return {static_cast<float>(fitted[0]), static_cast<float>(fitted[1])};
}

}  // namespace tussock::train
