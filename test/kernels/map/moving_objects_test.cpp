// Tests how the map represents objects that move, and objects that have moved out of view.
#include <gtest/gtest.h>

#include "support/mapper.h"

namespace tussock::test {
namespace {

constexpr Area kEntireMap{{-100, -100}, {100, 100}};

sim::Scene make_person_scene(sim::Vec2 position, double height_m = 1.75) {
  sim::Scene scene;
  sim::add_person(scene, position, 0, height_m);
  return scene;
}

TEST(MovingObjects, FollowerIsLethalAndLeavesNoTrail) {
  Mapper mapper = make_small_mapper();
  for (int frame = 0; frame < 15; ++frame) mapper.process_scene({}, {0.3 * frame - 4.5, 0});
  for (int frame = 0; frame < 40; ++frame) {
    SCOPED_TRACE(testing::Message() << "frame " << frame);
    const sim::Vec2 follower{0.12 * frame - 2, 0};
    mapper.process_scene(make_person_scene(follower), {0.12 * frame, 0});
    const Area body = Area::make_square(follower, 0.3);
    EXPECT_GT(mapper.compute_lethal_fraction(body), 0.1);
    if (frame < 12) continue;
    EXPECT_GT(mapper.compute_moving_fraction(body, kObservedMovingObject), 0.1);
    EXPECT_EQ(mapper.compute_lethal_fraction({{-4, -1}, {follower.x - 0.9, 1}}), 0);
  }
  EXPECT_EQ(mapper.compute_free_fraction({{-2, -0.3}, {1.5, 0.3}}), 1);
}

TEST(MovingObjects, StaticObstacleStaysLethalWhilePersonOccludesIt) {
  // The first path is well in front of the pole, and the second passes within the person's trail radius of it.
  for (const double path_x_m : {3.5, 4.6}) {
    Mapper mapper = make_small_mapper();
    for (int frame = 0; frame < 40; ++frame) {
      sim::Scene scene = make_person_scene({path_x_m, 0.12 * frame - 2.5});
      sim::add_pole(scene, {5.1, 0.1}, 0.06, 1);
      mapper.process_scene(scene);
      EXPECT_EQ(mapper.get_cost({5.1, 0.1}), kLethalCost) << path_x_m << " m, frame " << frame;
    }
    EXPECT_GT(mapper.compute_moving_fraction(Area::make_square({path_x_m, 2.2}, 0.4), kObservedMovingObject), 0);
    EXPECT_EQ(mapper.map().moving[mapper.get_cell_index({5.1, 0.1})], kNoMovingObject);
  }
}

/// The robot is stationary. Its lowest beam meets the ground at 2.9 m, and passes over the child within 1.4 m.
class HiddenChild : public testing::Test {
 protected:
  static constexpr Area kPath{{0.6, -0.3}, {1.2, 0.3}};

  HiddenChild() { mapper_.lidar_height_m = 1.5; }

  void walk_child(double from_x_m, double to_x_m) {
    constexpr int kFrameCount = 30;
    for (int frame = 0; frame <= kFrameCount; ++frame)
      mapper_.process_scene(make_person_scene({from_x_m + (to_x_m - from_x_m) * frame / kFrameCount, 0}, 0.8));
  }

  Mapper& mapper() { return mapper_; }

 private:
  static Config make_config() {
    Config config = make_mapping_config();
    config.map.clear_start_radius_m = 3.2F;
    return config;
  }

  Mapper mapper_ = make_small_mapper(make_config());
};

TEST_F(HiddenChild, PathIsFreeWithoutChild) {
  for (int frame = 0; frame < 30; ++frame) mapper().process_scene({});
  EXPECT_EQ(mapper().compute_free_fraction(kPath), 1);
  EXPECT_EQ(mapper().compute_moving_fraction(kEntireMap, kNoMovingObject), 1);
}

TEST_F(HiddenChild, BlocksBlindZoneWhileUnderLowestBeam) {
  walk_child(4.6, 1);
  for (int frame = 0; frame < 30; ++frame) mapper().process_scene(make_person_scene({1, 0}, 0.8));
  EXPECT_EQ(mapper().compute_moving_fraction(kPath, kPossibleMovingObject), 1);
  EXPECT_EQ(mapper().compute_lethal_fraction(kPath), 1);
  EXPECT_EQ(mapper().compute_free_fraction({{3.2, -1}, {4.6, 1}}), 1) << "the observed ground";
}

TEST_F(HiddenChild, ReleasesBlindZoneAfterWalkingAway) {
  walk_child(4.6, 1);
  for (int frame = 0; frame < 15; ++frame) mapper().process_scene(make_person_scene({1, 0}, 0.8));
  EXPECT_EQ(mapper().compute_free_fraction(kPath), 0);
  walk_child(1, 4.6);
  EXPECT_EQ(mapper().compute_moving_fraction(kEntireMap, kPossibleMovingObject), 0);
  EXPECT_EQ(mapper().compute_free_fraction(kPath), 1);
}

}  // namespace
}  // namespace tussock::test
