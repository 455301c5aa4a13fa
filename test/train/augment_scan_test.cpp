#include "train/augment_scan.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <tuple>

#include "support/scans.h"

namespace tussock::test {
namespace {

constexpr std::uint64_t kAugmentedCopyCount = 60;

/// The ground is level, 1.5 m below the lidar. A bush is within 5.2 m of it, and a wall is 14 m away.
train::ScanAugmenter make_bush_and_wall_augmenter() {
  sim::Scene scene;
  sim::add_bush(scene, {-4, 0}, 1, 1.5);
  sim::add_wall(scene, {14, -5}, {14, 5}, 4);
  return train::ScanAugmenter::create({.scan = make_scan(scene, sim::make_uniform_lidar(32, 10, -25, 360))}).value();
}

bool have_equal_points(const sim::Scan& a, const sim::Scan& b) {
  const auto get_fields = [](const sim::Point& point) {
    return std::tuple(point.x, point.y, point.z, point.ring, point.class_id);
  };
  return std::ranges::equal(a.points, b.points, {}, get_fields, get_fields);
}

TEST(ScanAugmenter, CopyDependsOnlyOnTheSeed) {
  const train::ScanAugmenter augmenter = make_bush_and_wall_augmenter();
  const train::ScanAugmenter other_augmenter = make_bush_and_wall_augmenter();
  for (std::uint64_t seed = 0; seed < kAugmentedCopyCount; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const train::TrainingScan copy = augmenter.make_copy(seed);
    EXPECT_FALSE(have_equal_points(copy.scan, other_augmenter.make_copy(seed + 1).scan));
    const train::TrainingScan repeated = other_augmenter.make_copy(seed);
    EXPECT_TRUE(have_equal_points(copy.scan, repeated.scan));
    EXPECT_TRUE(std::ranges::equal(copy.earlier_scans, repeated.earlier_scans, have_equal_points));
    EXPECT_EQ(copy.lidar.roll_deg, repeated.lidar.roll_deg);
    EXPECT_EQ(copy.lidar.pitch_deg, repeated.lidar.pitch_deg);
  }
}

// The bounds allow for scaling by 0.74 to 1.17, a shift of 1.5 m, and noise.
TEST(ScanAugmenter, LabelsStayOnTheirObjects) {
  const train::ScanAugmenter augmenter = make_bush_and_wall_augmenter();
  std::set<sim::RingField> ring_fields;
  for (std::uint64_t seed = 0; seed < kAugmentedCopyCount; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const train::TrainingScan copy = augmenter.make_copy(seed);
    ring_fields.insert(copy.ring);
    std::set<eval::TruthClass> truths;
    for (int i = 0; i < std::ssize(copy.scan.points); ++i) {
      const sim::Point& point = copy.scan.points[i];
      const eval::TruthClass truth = train::get_point_truth(copy, i);
      if (truth == eval::TruthClass::kUnlabelled) continue;  // Added dust.
      truths.insert(truth);
      if (truth == eval::TruthClass::kGround) {
        ASSERT_NEAR(point.z, -1.43, 0.42) << "point " << i;
      } else {
        ASSERT_EQ(std::hypot(point.x, point.y) < 8, truth == eval::TruthClass::kFoliage) << "point " << i;
      }
    }
    EXPECT_EQ(truths, (std::set{eval::TruthClass::kGround, eval::TruthClass::kFoliage, eval::TruthClass::kBulky}));
  }
  EXPECT_EQ(ring_fields.size(), 2U);
}

TEST(ScanAugmenter, LabelsNearReturnsSolidOnlyInAMostlyLabelledScan) {
  sim::Scene scene;
  const sim::ObjectId near_id = sim::add_person(scene, {1.2, 0});
  const sim::ObjectId distant_id = sim::add_person(scene, {-5, 0});
  train::TrainingScan scan{.scan = make_scan(scene, sim::make_uniform_lidar(32, 10, -25, 360))};
  const auto count_solid_points = [&](sim::ObjectId id) {
    return std::ranges::count_if(
        train::ScanAugmenter::create(scan).value().get_original().scan.points,
        [&](const sim::Point& point) { return point.object_id == id && sim::is_solid(point.class_id); });
  };
  for (sim::Point& point : scan.scan.points) {
    if (point.object_id != 0) point.class_id = sim::ClassId::kNoReturn;
  }
  EXPECT_EQ(count_solid_points(near_id), std::ranges::count(scan.scan.points, near_id, &sim::Point::object_id));
  EXPECT_EQ(count_solid_points(distant_id), 0);

  for (sim::Point& point : scan.scan.points) point.class_id = sim::ClassId::kNoReturn;
  EXPECT_EQ(count_solid_points(near_id), 0);
}

TEST(ScanAugmenter, IsNotCreatedForAnEmptyScan) { EXPECT_FALSE(train::ScanAugmenter::create({})); }

}  // namespace
}  // namespace tussock::test
