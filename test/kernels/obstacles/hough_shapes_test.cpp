// Runs the Hough classifier on single shapes on level ground, for which the expected results are known.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "support/scans.h"
#include "tussock/details.h"

namespace tussock::test {
namespace {

class HoughShape : public testing::Test {
 protected:
  void process_scene() {
    sim::Lidar lidar = sim::make_uniform_lidar(48, 6, -20, 2048);
    lidar.range_noise_m = range_noise_m_;
    lidar.max_range_m = 25;
    scan_ = make_scan(scene_, lidar);
    result_ = &pipeline_.process({scan_.view()});
    details_ = pipeline_.details();
    ASSERT_FALSE(details_.cells.empty());
  }

  /// Returns each detector's mean response over the cells.
  std::array<float, kDetectorCount> compute_mean_responses() const {
    std::array<float, kDetectorCount> mean{};
    for (const Details::Cell& cell : details_.cells) {
      for (int i = 0; i < kDetectorCount; ++i) mean[i] += cell.response[i] / static_cast<float>(details_.cells.size());
    }
    return mean;
  }

  long find_strongest_detector() const {
    const auto mean = compute_mean_responses();
    return std::ranges::max_element(mean) - mean.begin();
  }

  double compute_object_fraction(Label expected) const {
    return compute_label_fraction(
        scan_, *result_, [](const sim::Point& point) { return point.object_id != 0 && point.z > -1.25F; },
        [&](Label label) { return label == expected; });
  }

  const Details::Pixel& find_nearest_pixel(const Eigen::Vector3f& target_m) const {
    return *std::ranges::min_element(
        details_.pixels, {}, [&](const Details::Pixel& pixel) { return (pixel.position_m - target_m).squaredNorm(); });
  }

  double range_noise_m_ = 0;
  sim::Scene scene_;
  sim::Scan scan_;
  Pipeline pipeline_{make_cpu_config()};
  const Result* result_ = nullptr;
  Details details_;
};

TEST_F(HoughShape, WallAcrossSeamHasMaxEdgeLengthsAndFacesLidar) {
  sim::add_wall(scene_, {8.1, -3}, {8.1, 3}, 3);
  process_scene();
  for (const float y : {-0.03F, 0.0F, 0.03F}) {
    const Details::Pixel& pixel = find_nearest_pixel({8, y, -0.3F});
    EXPECT_EQ(pixel.edge_pixels, (std::array<std::uint8_t, 4>{8, 8, 5, 5}));
    EXPECT_NEAR(pixel.steepness_deg, 0, 0.05);
    EXPECT_NEAR(pixel.normal.x(), -1, 1e-4);
  }
  EXPECT_GT(compute_mean_responses()[kSteepLineDetector], 0.6);
  EXPECT_GT(compute_mean_responses()[kParallelLineDetector], 0.6);
  EXPECT_EQ(compute_object_fraction(Label::kFlatObstacle), 1);
}

TEST_F(HoughShape, NoisyWallAtGrazingAngleIsFlat) {
  range_noise_m_ = 0.02;
  sim::add_wall(scene_, {2, 3}, {12, 3}, 2);
  process_scene();
  EXPECT_GT(compute_object_fraction(Label::kFlatObstacle), 0.9);
  EXPECT_EQ(compute_object_fraction(Label::kFoliage), 0);
}

TEST_F(HoughShape, SingleColumnPoleVotesByThinPoleRule) {
  sim::add_pole(scene_, 12.0 * sim::make_unit_vector(180.0 / 2048), 0.02);
  process_scene();
  const Details::Pixel& pixel = find_nearest_pixel({12, 0, 0});
  ASSERT_EQ(pixel.edge_pixels[Details::kLeft] + pixel.edge_pixels[Details::kRight], 0);
  const auto mean = compute_mean_responses();
  EXPECT_GT(mean[0], 0.9);
  EXPECT_EQ(*std::max_element(mean.begin() + 1, mean.end()), 0);
  EXPECT_EQ(compute_object_fraction(Label::kCurvedObstacle), 1);
}

TEST_F(HoughShape, ConeIsCurvedObstacle) {
  sim::add_cone(scene_, {5, 1}, 0.18, 0.9);
  process_scene();
  // The cone's side is 11.3 degrees off the vertical, and steepness is the minimum over four facets.
  EXPECT_NEAR(find_nearest_pixel({4.9F, 0.98F, -1.15F}).steepness_deg, 9, 2.3);
  EXPECT_LT(find_strongest_detector(), 2);
  EXPECT_EQ(compute_object_fraction(Label::kCurvedObstacle), 1);
}

TEST_F(HoughShape, BushIsFoliage) {
  sim::add_bush(scene_, {6, -2}, 1.5, 1.8);
  process_scene();
  EXPECT_GT(compute_object_fraction(Label::kFoliage), 0.8);
}

TEST_F(HoughShape, PointsBeyondMaxRangeAreUnknown) {
  Config config = make_cpu_config();
  config.obstacles.max_range_m = 10;
  pipeline_ = Pipeline(config);
  sim::add_trunk(scene_, {5, 5});
  const sim::ObjectId far_bush = sim::add_bush(scene_, {14, 0});
  process_scene();
  const auto is_on_far_bush = [&](const sim::Point& point) { return point.object_id == far_bush && point.z > -1.2F; };
  EXPECT_EQ(
      compute_label_fraction(scan_, *result_, is_on_far_bush, [](Label label) { return label == Label::kUnknown; }), 1);
}

class HoughTrunk : public HoughShape, public testing::WithParamInterface<int> {};

TEST_P(HoughTrunk, StrongestDetectorHasTrunkRadius) {
  const double radius_m = HoughConfig{}.radii_m[GetParam()];
  for (int bearing_deg = 10; bearing_deg < 360; bearing_deg += 50) {
    sim::add_trunk(scene_, (5 + bearing_deg / 100.0) * sim::make_unit_vector(bearing_deg), radius_m);
  }
  process_scene();
  EXPECT_EQ(find_strongest_detector(), GetParam());
  EXPECT_GT(compute_object_fraction(Label::kCurvedObstacle), 0.99);
}

INSTANTIATE_TEST_SUITE_P(Radii, HoughTrunk, testing::Range(0, kCurvedDetectorCount));

}  // namespace
}  // namespace tussock::test
