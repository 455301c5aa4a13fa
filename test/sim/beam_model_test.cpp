#include "sim/beam_model.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "sim/objects.h"
#include "sim/scan.h"

namespace tussock::sim {
namespace {

/// A wall with its face at x = 5 m, and an ideal lidar with 1000 horizontal firings per ring that all hit it.
class SimBeamModel : public testing::Test {
 protected:
  SimBeamModel() {
    add_wall(scene_, {5.1, -5}, {5.1, 5});
    lidar_.sector_deg = 36;
    lidar_.range_noise_m = 0;
  }

  /// Returns the number of returns with x from `min_x_m` to `max_x_m`.
  double count_returns(double min_x_m, double max_x_m) const {
    return static_cast<double>(std::ranges::count_if(
        scan(scene_, lidar_).points, [&](const Point& point) { return point.x > min_x_m && point.x < max_x_m; }));
  }

  Scene scene_;
  Lidar lidar_ = make_uniform_lidar(1, 0, 0, 10'000);
};

TEST_F(SimBeamModel, MixesReturnsOnlyAtEdgesWithinPulseLength) {
  add_wall(scene_, {4.5, 0}, {4.5, 5}, 2, 0.001);
  lidar_.beam_model = {.divergence_rad = 0.02, .pulse_length_m = 1};
  EXPECT_GT(count_returns(4.55, 4.95), 3);
  EXPECT_LT(count_returns(4.55, 4.95), 50);
  lidar_.beam_model.pulse_length_m = 0.3;
  EXPECT_EQ(count_returns(4.55, 4.95), 0);
}

TEST_F(SimBeamModel, RangeBiasIsConstantPerRing) {
  lidar_.beams.resize(200);
  lidar_.column_count = 20;
  lidar_.beam_model.range_bias_m = 0.02;
  const std::vector<Point> points = scan(scene_, lidar_).points;
  ASSERT_EQ(points.size(), 400U);
  double squared_bias_sum = 0;
  for (int ring = 0; ring < 200; ++ring) {
    EXPECT_NEAR(points[2 * ring].x, points[2 * ring + 1].x, 1e-5);
    squared_bias_sum += std::pow(points[2 * ring].x - 5, 2);
  }
  EXPECT_NEAR(std::sqrt(squared_bias_sum / 200), 0.02, 0.003);
}

TEST_F(SimBeamModel, QuantizesRanges) {
  lidar_.beam_model.range_step_m = 0.04;
  for (const Point& point : scan(scene_, lidar_).points)
    ASSERT_NEAR(std::remainder(std::hypot(point.x, point.y), 0.04), 0, 1e-5);
}

TEST_F(SimBeamModel, TransmittedBeamsHitNextSurface) {
  scene_.parts[0].surface.transmittance = 0.7;
  add_wall(scene_, {8, -5}, {8, 5});
  EXPECT_NEAR(count_returns(7, 9), 700, 100);
  EXPECT_EQ(count_returns(0, 9), 1000);
}

TEST_F(SimBeamModel, AbsorbedBeamsGiveNoReturn) {
  scene_.parts[0].surface.absorptance = 0.7;
  add_wall(scene_, {8, -5}, {8, 5});
  EXPECT_NEAR(count_returns(0, 9), 300, 50);
}

TEST_F(SimBeamModel, UndulationIsBoundedAndSmooth) {
  scene_.parts[0].surface.undulation_m = 0.1;
  EXPECT_EQ(count_returns(5, 5.1), 1000);
  EXPECT_GT(count_returns(5, 5.045), 50);
  EXPECT_GT(count_returns(5.055, 5.1), 50);
  const std::vector<Point> points = scan(scene_, lidar_).points;
  for (int i = 1; i < 1000; ++i) ASSERT_NEAR(points[i].x, points[i - 1].x, 0.005);
}

TEST(SimRoundedBox, ClipRadiusRemovesCornersAndKeepsFaces) {
  const Box box{{}, {1, 1, 1}, {1, 0}, 1.2};
  EXPECT_NEAR(intersect(box, {{}, {1, 0, 0}}).exit_m, 1, 1e-9);
  EXPECT_NEAR(intersect(box, {{}, make_direction(45, 30)}).exit_m, 1.2, 1e-9);
}

}  // namespace
}  // namespace tussock::sim
