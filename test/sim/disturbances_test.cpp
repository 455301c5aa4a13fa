#include "sim/disturbances.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "common/angles.h"

namespace tussock::sim {
namespace {

TEST(SimDisturbances, PoseNoiseHasDocumentedStandardDeviations) {
  constexpr int kSampleCount = 4000;
  constexpr std::array kExpected{0.01, 0.01, 0.02, 0.5, 0.5, 0.2};
  RandomGenerator rng(1);
  std::array<double, kExpected.size()> variances{};
  for (int i = 0; i < kSampleCount; ++i) {
    const Pose pose = add_pose_noise({{1, 2, 3}, 4, 5, 6}, rng);
    const std::array errors{pose.position_m.x - 1, pose.position_m.y - 2, pose.position_m.z - 3,
                            pose.roll_deg - 4,     pose.pitch_deg - 5,    pose.yaw_deg - 6};
    for (std::size_t axis = 0; axis < errors.size(); ++axis)
      variances[axis] += errors[axis] * errors[axis] / kSampleCount;
  }
  for (std::size_t axis = 0; axis < kExpected.size(); ++axis) {
    EXPECT_NEAR(std::sqrt(variances[axis]), kExpected[axis], 0.05 * kExpected[axis]) << axis;
  }
}

TEST(SimDisturbances, DropsTenthOfReturnsAndSectorInFifthOfScans) {
  constexpr int kScanCount = 500;
  const Scan complete = scan(Scene{}, make_uniform_lidar(1, -20, -20, 360));
  ASSERT_EQ(complete.points.size(), 360U);
  RandomGenerator rng(1);
  int sector_scan_count = 0;
  double kept_point_count = 0;
  for (int i = 0; i < kScanCount; ++i) {
    Scan disturbed = complete;
    drop_returns(disturbed, rng);
    double max_gap_deg = 0;
    for (std::size_t j = 0; j < disturbed.points.size(); ++j) {
      const Point& from = disturbed.points[j];
      const Point& to = disturbed.points[(j + 1) % disturbed.points.size()];
      max_gap_deg =
          std::max(max_gap_deg, degrees(std::atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y)));
    }
    if (max_gap_deg > 10) {
      ++sector_scan_count;
      EXPECT_NEAR(max_gap_deg, 63, 3);
    } else {
      kept_point_count += static_cast<double>(disturbed.points.size());
    }
  }
  EXPECT_NEAR(sector_scan_count, 0.2 * kScanCount, 25);
  EXPECT_NEAR(kept_point_count / (kScanCount - sector_scan_count), 0.9 * 360, 1);
}

}  // namespace
}  // namespace tussock::sim
