#include "sim/training_sweep.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <map>
#include <variant>

#include "sim/training/trees.h"

namespace tussock::sim {
namespace {

TEST(SimTrainingSweep, CoversAllObjectClassesAndBothLidarKinds) {
  constexpr int kSweepCount = 10;
  std::map<ClassId, int> point_counts;
  int solid_count = 0;
  int ring_sweep_count = 0;
  for (int seed = 0; seed < kSweepCount; ++seed) {
    const Scan sweep = simulate_training_sweep(seed);
    EXPECT_GT(sweep.points.size(), 2000U) << seed;
    ring_sweep_count += sweep.has_rings ? 1 : 0;
    for (const Point& point : sweep.points) {
      ASSERT_LT(std::hypot(point.x, point.y, point.z), 37) << seed;
      ++point_counts[point.class_id];
      solid_count += is_solid(point.class_id) ? 1 : 0;
    }
  }
  using enum ClassId;
  for (const ClassId id : {kCar, kPerson, kBuilding, kFence, kTrunk, kPole, kOtherObject, kRoad, kTerrain}) {
    EXPECT_GT(point_counts[id], 200) << static_cast<int>(id);
  }
  EXPECT_GT(solid_count, point_counts[kVegetation] / 4);
  EXPECT_GT(point_counts[kVegetation], solid_count / 4);
  EXPECT_GT(ring_sweep_count, 0);
  EXPECT_LT(ring_sweep_count, kSweepCount);
}

TEST(SimTrainingSweep, DependsOnlyOnSeed) {
  const Scan first = simulate_training_sweep(3);
  const Scan second = simulate_training_sweep(3);
  ASSERT_EQ(first.points.size(), second.points.size());
  EXPECT_EQ(std::memcmp(first.view().data, second.view().data, first.points.size() * sizeof(Point)), 0);
  EXPECT_NE(make_training_scene(3).parts.size(), make_training_scene(13).parts.size());
}

TEST(SimTrainingScene, SensorIsOutsideEveryPart) {
  for (int seed = 0; seed < 30; ++seed) {
    const Scene scene = make_training_scene(seed);
    for (const Part& part : scene.parts) {
      const RayInterval interval = intersect(part.shape, {scene.ground.compute_point({}), {0, 0, 1}});
      ASSERT_TRUE(interval.empty() || interval.enter_m > 2.3 || interval.exit_m < 0) << seed;
    }
  }
}

TEST(SimTrainingScene, BranchesBelowFourCentimetresAreFoliage) {
  Scene scene;
  RandomGenerator rng(1);
  training::add_tree_of_species(scene, rng, {}, {});
  std::map<ClassId, int> branch_counts;
  for (const Part& part : scene.parts) {
    if (part.leaves.hits_per_m > 0) continue;
    EXPECT_EQ(is_solid(part.class_id), std::get<Frustum>(part.shape).from_radius_m >= 0.04);
    ++branch_counts[part.class_id];
  }
  EXPECT_GT(branch_counts[ClassId::kTrunk], 0);
  EXPECT_GT(branch_counts[ClassId::kVegetation], 0);
}

}  // namespace
}  // namespace tussock::sim
