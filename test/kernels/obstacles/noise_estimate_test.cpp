// Tests `Result::range_noise_m`, on which the learned classifier depends.
#include <gtest/gtest.h>

#include <cmath>

#include "sim/random.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

Pipeline make_noise_pipeline() {
  Config config = make_cpu_config(Method::kScatter);
  config.terrain.enabled = false;
  config.map.enabled = false;
  return Pipeline(config);
}

void expect_simulated_noise(const sim::Scene& scene, const char* lidar_name, sim::Lidar lidar) {
  for (const double noise_m : {0.01, 0.03}) {
    lidar.range_noise_m = noise_m;
    const sim::Scan scan = sim::scan(scene, lidar, sim::pose_above(scene.ground, {}, 0.8));
    EXPECT_NEAR(make_noise_pipeline().process({scan.view()}).range_noise_m.value_or(0), noise_m, 0.3 * noise_m)
        << lidar_name;
  }
}

TEST(NoiseEstimate, MatchesTheSimulatedNoiseAmongWallsAndBushes) {
  sim::Scene scene;
  sim::add_wall(scene, {5, -4}, {7, 4}, 3);
  sim::add_wall(scene, {-6, 5}, {4, 6}, 3);
  sim::add_car(scene, {-4, -3});
  sim::add_bush(scene, {4, 1.5}, 0.7, 1.5);
  sim::add_bush(scene, {0, -4});
  expect_simulated_noise(scene, "VLP-16", sim::vlp16());
  expect_simulated_noise(scene, "Mid-360", sim::mid360());
  expect_simulated_noise(scene, "Mid-70", sim::mid70());
  expect_simulated_noise(scene, "Avia", sim::avia());
}

// Sparser lidars have too few returns on the smooth surfaces of this scene.
TEST(NoiseEstimate, MatchesTheSimulatedNoiseOfDenseLidarsOffRoad) {
  const sim::Scene scene = sim::demo_scene();
  expect_simulated_noise(scene, "32 beams", sim::make_uniform_lidar(32, 10, -25, 720));
  expect_simulated_noise(scene, "Avia", sim::avia());
}

TEST(NoiseEstimate, IsEmptyWithoutSurfaces) {
  Pipeline pipeline = make_noise_pipeline();
  sim::Scan scan = get_small_scan();
  ASSERT_TRUE(pipeline.process({scan.view()}).range_noise_m);

  sim::RandomGenerator rng(1);
  for (sim::Point& point : scan.points) {
    const auto scale = static_cast<float>(rng.uniform(3, 25) / std::hypot(point.x, point.y, point.z));
    for (const auto axis : {&sim::Point::x, &sim::Point::y, &sim::Point::z}) point.*axis *= scale;
  }
  const Result& result = pipeline.process({scan.view()});
  EXPECT_LT(result.label_counts[static_cast<int>(Label::kUnknown)], scan.points.size()) << "the frame must be labelled";
  EXPECT_FALSE(result.range_noise_m);

  ASSERT_TRUE(pipeline.process({get_small_scan().view()}).range_noise_m);
  EXPECT_FALSE(pipeline.process({sim::Scan{}.view()}).range_noise_m);
}

}  // namespace
}  // namespace tussock::test
