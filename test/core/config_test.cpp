#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <variant>

#include "support/capture_error.h"
#include "support/scans.h"
#include "tussock/settings.h"

namespace tussock::test {
namespace {

TEST(Config, OutOfRangeValueIsRejectedWithItsKey) {
  Config config;
  for (const Setting& setting : list_settings(config)) {
    auto* const* number = std::get_if<float*>(&setting.value);
    if (number == nullptr) continue;
    const float valid = **number;
    for (const double invalid : {setting.min_value - 1, setting.max_value + 1, std::nan("")}) {
      **number = static_cast<float>(invalid);
      EXPECT_THAT(capture_error([&] { const Pipeline pipeline(config); }), testing::HasSubstr(setting.key));
    }
    **number = valid;
  }
  config.hough.bin_per_radius = 0.1F;
  EXPECT_THAT(capture_error([&] { validate(config); }), testing::HasSubstr("hough.bin_per_radius"));
}

TEST(Config, EachRangeLimitRunsOrIsRejected) {
  Config config = make_cpu_config(Method::kLearned);
  const sim::Scan scan = make_scan(sim::demo_scene(), sim::make_uniform_lidar(16, 10, -25, 200));
  int run_count = 0;
  for (const Setting& setting : list_settings(config)) {
    auto* const* number = std::get_if<float*>(&setting.value);
    if (number == nullptr) continue;
    const float valid = **number;
    for (const double extreme : {setting.min_value, setting.max_value}) {
      **number = static_cast<float>(extreme);
      if (capture_error([&] { validate(config); }) != "no error") continue;
      Pipeline pipeline(config);
      const Span<float> scores = pipeline.process({scan.view()}).score;
      EXPECT_TRUE(std::all_of(scores.begin(), scores.end(), [](float s) { return s >= 0 && s <= 1; })) << setting.key;
      ++run_count;
    }
    **number = valid;
  }
  EXPECT_GT(run_count, 30);
}

}  // namespace
}  // namespace tussock::test
