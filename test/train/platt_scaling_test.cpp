#include "train/platt_scaling.h"

#include <cmath>

#include <gtest/gtest.h>

namespace tussock::train {
namespace {

TEST(PlattScaling, MapsAnticorrelatedScoresToAboutTheBaseRate) {
  PlattScaling scaling;
  scaling.add_sample(0.999F, false, 3000);
  scaling.add_sample(0.9F, true, 1000);
  const auto [gain, offset] = scaling.fit_gain_and_offset();
  EXPECT_GT(gain, 0);
  EXPECT_NEAR(1 / (1 + std::exp(-(gain * std::log(99.0) + offset))), 0.25, 0.02);
}

}  // namespace
}  // namespace tussock::train
