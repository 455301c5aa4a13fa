// Accuracy of ground segmentation on labelled real scans.
#include <gtest/gtest.h>

#include <string>

#include "support/baseline.h"
#include "support/obstacle_metrics.h"
#include "support/real_data.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

void expect_ground_baselines(const std::string& data_set) {
  const eval::ObstacleMetrics metrics = compute_obstacle_metrics(data_set, make_cpu_config());
  const std::string prefix = "ground." + data_set;
  expect_baseline(prefix + ".f1", metrics.ground_f1.value_or(0));
  expect_baseline(prefix + ".solid_labelled_ground", metrics.solid_called_ground.value_or(1));
  expect_baseline(prefix + ".foliage_labelled_ground", metrics.foliage_called_ground.value_or(1));
}

TEST(GroundAccuracy, MeetsBaselinesOnKitti) {
  REQUIRE_REAL_DATA();
  expect_ground_baselines("kitti");
}

TEST(GroundAccuracy, MeetsBaselinesOnNuScenes) {
  REQUIRE_REAL_DATA();
  expect_ground_baselines("beams32");
}

TEST(GroundAccuracy, MeetsBaselinesOnRellis) {
  REQUIRE_REAL_DATA();
  expect_ground_baselines("rellis");
}

}  // namespace
}  // namespace tussock::test
