// Tests how the map marks, keeps and clears solids and foliage.
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "support/mapper.h"

namespace tussock::test {
namespace {

Config make_passable_foliage_config(float max_foliage_height_m) {
  Config config = make_mapping_config();
  config.robot.max_foliage_height_m = max_foliage_height_m;
  return config;
}

TEST(MapObstacles, MarksOnlyCurrentPositionOfMovingPersonLethal) {
  for (const double robot_m_per_frame : {0.0, 0.3}) {
    Mapper mapper;
    for (int frame = 0; frame < 3; ++frame) mapper.process_scene({});
    constexpr int kFrameCount = 8;
    for (int frame = 0; frame < kFrameCount; ++frame) {
      sim::Scene scene;
      const sim::Vec2 person{6 + 0.1 * frame, -2 + 0.5 * frame};
      sim::add_person(scene, person, 90);
      mapper.process_scene(scene, {robot_m_per_frame * frame, 0});
      EXPECT_GT(mapper.compute_lethal_fraction(Area::make_square(person, 0.3)), 0.1) << frame;
    }
    EXPECT_EQ(mapper.compute_lethal_fraction({{5, -3}, {8, 0.5}}), 0) << robot_m_per_frame;
  }
}

TEST(MapObstacles, KeepsUnobservedObstaclesLethal) {
  sim::Scene scene;
  sim::add_pole(scene, {6, 0.1});
  sim::add_rock(scene, {-5, 0});
  Mapper mapper;
  mapper.lidar.sector_deg = 180;
  mapper.process_scene(scene, {}, 180);
  mapper.process_scene(scene);
  sim::add_wall(scene, {3, -2}, {3, 2});
  for (int frame = 0; frame < 10; ++frame) mapper.process_scene(scene);
  EXPECT_GT(mapper.compute_solid_fraction(Area::make_square({6, 0.1}, 0.2)), 0) << "behind the wall";
  EXPECT_GT(mapper.compute_solid_fraction(Area::make_square({-5, 0}, 0.5)), 0.1) << "outside the field of view";
}

TEST(MapObstacles, KeepsWallBeyondMaxRangeLethal) {
  sim::Scene scene;
  sim::add_wall(scene, {6.05, -2}, {6.05, 2});
  Mapper mapper;
  mapper.lidar.max_range_m = 8;
  for (int frame = 0; frame < 12; ++frame) mapper.process_scene(scene, {-0.7 * frame, 0});
  EXPECT_EQ(mapper.compute_solid_fraction({{5.8, -1.5}, {6, 1.5}}), 1);
}

TEST(MapObstacles, MarksObjectsInPassableGrassLethalInFirstFrame) {
  sim::Scene scene;
  sim::add_tall_grass(scene, {5, 0}, 2.5, 0.6);
  sim::add_rock(scene, {3.7, -1}, 0.35, 0.5);
  sim::add_pole(scene, {4.1, 0.1}, 0.06, 1);
  sim::add_person(scene, {5, 1.5});
  Mapper mapper(make_passable_foliage_config(0.9F));
  mapper.process_scene(scene);
  for (const sim::Vec2 position : {sim::Vec2{3.7, -1}, {4.1, 0.1}, {5, 1.5}}) {
    EXPECT_GT(mapper.compute_solid_fraction(Area::make_square(position, 0.35)), 0) << position.x;
  }
}

TEST(MapObstacles, KeepsPostLethalWhenFoliageOccludesIt) {
  sim::Scene scene;
  sim::add_pole(scene, {5.1, 0.1}, 0.05, 0.6);
  Mapper mapper(make_passable_foliage_config(1.2F));
  mapper.process_scene(scene);
  sim::add_tall_grass(scene, {5, 0}, 2, 0.9, 4);
  for (int frame = 0; frame < 20; ++frame) {
    mapper.process_scene(scene, {0.1 * frame, 0.15 * frame - 1.5});
    EXPECT_EQ(mapper.get_cost({5.1, 0.1}), kLethalCost) << frame;
  }
}

/// Grass of 0.6 m around (5, 0), and a bush of 1.6 m around (0, 5).
sim::Scene make_foliage_scene() {
  sim::Scene scene;
  sim::add_tall_grass(scene, {5, 0}, 1.5, 0.6);
  sim::add_bush(scene, {0, 5}, 1, 1.6);
  return scene;
}

Area get_grass_area() { return Area::make_square({4.3, 0}, 0.45); }

TEST(MapFoliage, IsLethalByDefault) {
  Mapper mapper;
  mapper.process_scene(make_foliage_scene());
  EXPECT_GE(mapper.compute_lethal_fraction(get_grass_area()), 0.75) << "some cells have no foliage return";
}

TEST(MapFoliage, IsFreeAtRaisedCostBelowMaxFoliageHeight) {
  Mapper mapper(make_passable_foliage_config(0.9F));
  mapper.process_scene(make_foliage_scene());
  const Map& map = mapper.map();
  const auto is_foliage_without_cost = [&](std::size_t cell) {
    return map.foliage_height_cm[cell] > 0 && map.cost[cell] == 0;
  };
  const auto has_expected_height = [&](std::size_t cell) { return std::abs(map.foliage_height_cm[cell] - 45) <= 18; };
  EXPECT_GE(mapper.compute_free_fraction(get_grass_area()), 0.8);
  EXPECT_EQ(mapper.compute_fraction(get_grass_area(), is_foliage_without_cost), 0);
  EXPECT_GE(mapper.compute_fraction(get_grass_area(), has_expected_height), 0.6);
}

TEST(MapFoliage, IsLethalAboveMaxFoliageHeight) {
  Mapper mapper(make_passable_foliage_config(0.9F));
  mapper.process_scene(make_foliage_scene());
  EXPECT_EQ(mapper.compute_lethal_fraction({{-0.3, 4.2}, {0.3, 4.6}}), 1);
}

TEST(MapObstacles, MarksOverhangLethalOnlyBelowRobotHeight) {
  sim::Scene scene;
  sim::add_limb(scene, {5.1, -2}, {5.1, 2}, 1.5);
  for (const float height_m : {1.2F, 1.8F}) {
    Config config = make_mapping_config();
    config.robot.height_m = height_m;
    Mapper mapper(config);
    mapper.process_scene(scene);
    const Area below_limb{{5, -1.5}, {5.2, 1.5}};
    EXPECT_EQ(height_m < 1.5 ? mapper.compute_free_fraction(below_limb) : mapper.compute_lethal_fraction(below_limb), 1)
        << height_m;
  }
}

TEST(MapObstacles, MarksPostLethalFromSecondReturnsOnly) {
  const sim::Lidar lidar = Mapper().lidar;
  const sim::Pose pose{{0, 0, 1.2}};
  sim::Scene wall_scene;
  sim::add_wall(wall_scene, {3, -1}, {3, 1});
  sim::Scene post_scene;
  sim::add_pole(post_scene, {6.1, 0.1}, 0.04);
  sim::Scan scan = sim::scan(wall_scene, lidar, pose);
  Pipeline pipeline(make_mapping_config());
  const auto compute_post_solidity = [&] {
    const Map& map = pipeline.process(Frame{scan.view()}).map;
    return map.solid[map.index_at(6.1, 0.1).value()];
  };
  EXPECT_EQ(compute_post_solidity(), 0);
  for (const sim::Point& point : sim::scan(post_scene, lidar, pose).points) {
    if (std::hypot(point.x - 6.1, point.y - 0.1) < 0.1 && std::abs(point.z) < 0.5) scan.points.push_back(point);
  }
  EXPECT_GE(compute_post_solidity(), kLethalSolid);
}

TEST(MapObstacles, DeskewsPolesToTheirTruePositions) {
  sim::Scene scene;
  const std::vector<sim::Vec2> poles{{-6.1, 0.9}, {-5.1, -2.1}, {0.1, 6.1}, {7.1, 0.1}};
  for (const sim::Vec2 pole : poles) sim::add_pole(scene, pole, 0.06);
  Mapper mapper;
  for (int frame = 0; frame < 2; ++frame) mapper.process_scene(scene, {}, 10, Twist{{8, 0, 0}, {0, 0, 1}});
  for (const sim::Vec2 pole : poles) {
    EXPECT_EQ(mapper.get_cost(pole), kLethalCost) << pole.x;
    EXPECT_LT(mapper.compute_lethal_fraction(Area::make_square(pole, 1.05)), 2.5 / 121) << pole.x;
  }
}

TEST(MapObstacles, MarksWallsLethalAndNoCellFreeWithoutGround) {
  sim::Scene scene;
  scene.ground.height_variation_m = [](sim::Vec2 position) { return sim::length(position) < 0.1 ? 40 : 0; };
  scene.ground.height_variation_max_slope = 1;
  sim::add_wall(scene, {4, -9}, {4, 9}, 60);
  Mapper mapper;
  EXPECT_EQ(mapper.process_scene(scene).status, Status::kNoGround);
  EXPECT_EQ(mapper.compute_free_fraction({{0.5, -5}, {9, 5}}), 0);
  EXPECT_GT(mapper.compute_lethal_fraction({{3.7, -3}, {4.1, 3}}), 0.45);
}

}  // namespace
}  // namespace tussock::test
