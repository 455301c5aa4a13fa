// Tests the solids that the map finds in passable foliage although single scans label them foliage.
#include <gtest/gtest.h>

#include "support/mapper.h"

namespace tussock::test {
namespace {

Config make_tall_grass_config() {
  Config config = make_mapping_config();
  config.robot.max_foliage_height_m = 1.3F;
  return config;
}

/// Approaches x = 5 from 3.6 m to 1.2 m with a lidar that looks steeply down.
void approach_with_wide_lidar(Mapper& mapper, const sim::Scene& scene) {
  mapper.lidar = sim::make_uniform_lidar(64, 45, -45, 1024);
  mapper.lidar.sector_deg = 120;
  mapper.lidar.max_range_m = 8;
  mapper.lidar.range_noise_m = 0.015;
  mapper.lidar_height_m = 1.5;
  for (int frame = 0; frame < 7; ++frame) mapper.process_scene(scene, {1.4 + 0.4 * frame, 0});
}

TEST(MapOpacity, BlocksThinPostInDenseGrass) {
  sim::Scene scene;
  sim::add_tall_grass(scene, {5.5, 0}, 1.5, 0.9, 4);
  sim::add_pole(scene, {5.1, 0.1}, 0.03, 0.8);
  Mapper mapper(make_tall_grass_config());
  approach_with_wide_lidar(mapper, scene);
  EXPECT_EQ(mapper.get_cost({5.1, 0.1}), kLethalCost);
}

TEST(MapOpacity, LeavesGrassWithoutSolidsFree) {
  sim::Scene scene;
  sim::add_tall_grass(scene, {5.5, 0}, 1.5, 0.9, 4);
  Mapper mapper(make_tall_grass_config());
  approach_with_wide_lidar(mapper, scene);
  EXPECT_GE(mapper.compute_free_fraction({{4.4, -0.6}, {5.6, 0.6}}), 0.95);
}

TEST(MapFences, BlocksPorousLineBetweenPosts) {
  sim::Scene scene;
  scene.add(sim::ClassId::kFence, {{sim::Box{{5.1, 0, 0.45}, {0.19, 3, 0.45}}, {6, 0.025, 0.05}}});
  for (const double y : {-3.0, 0.0, 3.0}) sim::add_pole(scene, {5.1, y}, 0.04, 1);
  Mapper mapper(make_tall_grass_config());
  for (int frame = 0; frame < 3; ++frame) mapper.process_scene(scene, {0.4 * frame, 0});
  for (int row = -14; row < 14; ++row) {
    const double y = 0.2 * row;
    EXPECT_GT(mapper.compute_lethal_fraction({{4.8, y}, {5.4, y + 0.2}}), 0) << "a gap at y = " << y;
  }
}

TEST(MapFences, BlocksWireFenceBelowMaxFoliageHeight) {
  sim::Scene scene;
  sim::add_wire_fence(scene, {5.1, -3}, {5.1, 3}, 1);
  Mapper mapper(make_tall_grass_config());
  for (int frame = 0; frame < 7; ++frame) mapper.process_scene(scene, {0.4 * frame, 0});
  EXPECT_EQ(mapper.compute_lethal_fraction({{5, -2}, {5.2, 2}}), 1);
}

}  // namespace
}  // namespace tussock::test
