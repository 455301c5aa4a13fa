#include "eval/range_noise.h"

#include <cmath>

#include <gtest/gtest.h>

namespace tussock::eval {
namespace {

TEST(AddedRangeNoise, MovesReturnsAlongTheirBeamsWithTheGivenDeviation) {
  constexpr int kReturnCount = 4000;
  io::Scan scan{{0, 0, 0, 1}};
  for (int i = 0; i < kReturnCount; ++i) scan.values.insert(scan.values.end(), {5, 0, 2, 1});
  LidarConfig lidar;
  lidar.position_m = {0, 0, 2};
  lidar.points_in_robot_frame = true;
  add_range_noise(0.03F, 1, lidar, scan);

  EXPECT_EQ(scan.point(0)[2], 0) << "a no-return must not move";
  double square_sum = 0;
  for (int i = 1; i <= kReturnCount; ++i) {
    square_sum += std::pow(scan.point(i)[0] - 5, 2);
    ASSERT_EQ(scan.point(i)[2], 2);
  }
  EXPECT_NEAR(std::sqrt(square_sum / kReturnCount), 0.03, 0.002);
}

}  // namespace
}  // namespace tussock::eval
