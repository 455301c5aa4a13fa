#include "sim/geometry.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "sim/ground.h"
#include "sim/random.h"
#include "sim/shapes.h"

namespace tussock::sim {
namespace {

void expect_interval(const Shape& shape, const Ray& ray, double enter_m, double exit_m) {
  const RayInterval interval = intersect(shape, ray);
  EXPECT_NEAR(interval.enter_m, enter_m, 1e-6);
  EXPECT_NEAR(interval.exit_m, exit_m, 1e-6);
}

TEST(SimGeometry, UnitVectorMatchesStandardLibrary) {
  for (int angle_deg = -720; angle_deg <= 720; angle_deg += 9) {
    EXPECT_NEAR(make_unit_vector(angle_deg).x, std::cos(angle_deg * std::numbers::pi / 180), 1e-14);
    EXPECT_NEAR(make_unit_vector(angle_deg).y, std::sin(angle_deg * std::numbers::pi / 180), 1e-14);
  }
}

TEST(SimGeometry, PosesFollowRep103) {
  EXPECT_NEAR(Axes({{}, 90, 0, 0}).y.z, 1, 1e-12);
  EXPECT_NEAR(Axes({{}, 0, 90, 0}).x.z, -1, 1e-12);
  EXPECT_NEAR(Axes({{}, 0, 0, 90}).x.y, 1, 1e-12);
  EXPECT_NEAR(Axes({{}, 90, 90, 90}).y.y, 1, 1e-12);  // The y axis is unchanged only for the order roll, pitch, yaw.
}

TEST(SimGeometry, RayIntervalsMatchAnalyticValues) {
  const Ray along_x{{0, 0, 1}, {1, 0, 0}};
  const Frustum cone{{5, 0, 0}, {5, 0, 2}, 1, 0};
  expect_interval(cone, along_x, 4.5, 5.5);
  expect_interval(cone, {{5.5, 0, 10}, {0, 0, -1}}, 9, 10);  // Ignores the second nappe, above the apex.
  expect_interval(cone, {{5.5, 0, -1}, {0, 0, 1}}, 1, 2);
  expect_interval(Frustum{{3, 0, 1}, {7, 0, 1}, 0.2, 0.2}, along_x, 3, 7);
  expect_interval(Ellipsoid{{5, 0, 1}, {1, 2, 3}, {0, 1}}, along_x, 3, 7);
  expect_interval(Box{{5, 0, 1}, {1, 1, 1}, make_unit_vector(45)}, along_x, 5 - std::numbers::sqrt2,
                  5 + std::numbers::sqrt2);
  EXPECT_TRUE(intersect(cone, {{0, 0, 3}, {1, 0, 0}}).empty());
  EXPECT_TRUE(intersect(Frustum{{3, 1, 1}, {7, 1, 1}, 0.2, 0.2}, along_x).empty());
}

TEST(SimGeometry, GroundIntersectionIsFirstCrossing) {
  Ground ground;
  ground.height_variation_m = [](Vec2 position) { return position.x > 10 && position.x < 11 ? -1.0 : 0.0; };
  const auto make_ray_to = [](Vec3 target) {
    return Ray{make_z_offset(2), (1 / length(target - make_z_offset(2))) * (target - make_z_offset(2))};
  };
  for (const double x_m : {5.0, 9.9, 11.1, 30.0}) {
    const Ray ray = make_ray_to({x_m, 0, 0});
    EXPECT_NEAR(ray.get_point(ground.intersect(ray, 100)).x, x_m, 0.01);
  }
  const Ray into_ditch = make_ray_to({10.2, 0, 0});
  EXPECT_NEAR(into_ditch.get_point(ground.intersect(into_ditch, 100)).x, 11, 0.01);
  EXPECT_EQ(ground.intersect(make_ray_to({10, 0, 3}), 100), 100);
}

TEST(SimGeometry, NormalDrawsHaveZeroMeanAndUnitVariance) {
  constexpr int kDrawCount = 20000;
  RandomGenerator rng(1);
  double sum = 0;
  double squared_sum = 0;
  for (int i = 0; i < kDrawCount; ++i) {
    const double value = rng.normal();
    sum += value;
    squared_sum += value * value;
  }
  EXPECT_NEAR(sum / kDrawCount, 0, 0.03);
  EXPECT_NEAR(squared_sum / kDrawCount, 1, 0.04);
}

}  // namespace
}  // namespace tussock::sim
