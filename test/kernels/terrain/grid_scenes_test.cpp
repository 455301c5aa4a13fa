// The terrain grid on simulated scenes with known geometry.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <set>

#include "kernels/terrain/grid_fixtures.h"

namespace tussock::test {
namespace {

constexpr double kRigHeightM = 1.5;

sim::Scan make_dense_scan(const sim::Scene& scene) {
  return make_scan(scene, sim::make_uniform_lidar(48, 10, -25, 900));
}

struct CellFractions {
  double obstacle = 0;
  double eligible = 0;
  double sampled = 0;  ///< Cells with a lidar sample.
};

/// Returns the fractions among the cells whose centres are in the rectangle from `min_corner` to `max_corner`.
CellFractions compute_cell_fractions(const GridTestRun& grid, sim::Vec2 min_corner, sim::Vec2 max_corner) {
  CellFractions counts;
  int cell_count = 0;
  for (int cell = 0; cell < static_cast<int>(grid.samples.is_eligible.size()); ++cell) {
    const sim::Vec2 position = grid.get_cell_center(cell);
    if (position.x < min_corner.x || position.x > max_corner.x || position.y < min_corner.y ||
        position.y > max_corner.y)
      continue;
    ++cell_count;
    counts.obstacle += grid.is_obstacle(cell) ? 1 : 0;
    counts.eligible += grid.is_eligible(cell) ? 1 : 0;
    counts.sampled += grid.find_features(cell) != nullptr ? 1 : 0;
  }
  return {counts.obstacle / cell_count, counts.eligible / cell_count, counts.sampled / cell_count};
}

TEST(TerrainGridScenes, TheBlindZoneAndTheGapsBetweenRingsAreEligible) {
  const GridTestRun grid(sim::scan(sim::Scene{}, sim::hdl64(), {{0, 0, 1.73}}).view());
  const CellFractions all_cells = compute_cell_fractions(grid, {-24, -24}, {24, 24});
  EXPECT_EQ(all_cells.eligible, 1);
  EXPECT_EQ(all_cells.obstacle, 0);
  EXPECT_EQ(compute_cell_fractions(grid, {-2, -2}, {2, 2}).sampled, 0);
  EXPECT_GT(compute_cell_fractions(grid, {4, -1}, {6, 1}).sampled, 0.99);
  EXPECT_GT(compute_cell_fractions(grid, {20, -2}, {24, 2}).sampled, 0.1);
}

TEST(TerrainGridScenes, AHillIsAnObstacleOnlyWithThePlaneBase) {
  sim::Scene scene;
  scene.ground.height_variation_m = [](sim::Vec2 position) { return 0.25 * std::max(position.x - 8, 0.0); };
  const sim::Scan scan = make_dense_scan(scene);
  const GridTestRun surface(scan.view());
  EXPECT_EQ(compute_cell_fractions(surface, {0, -5}, {20, 5}).obstacle, 0);
  EXPECT_EQ(compute_cell_fractions(surface, {0, -5}, {20, 5}).eligible, 1);
  for (const double x : {3.1, 6.1, 10.1, 15.1, 19.1}) {
    EXPECT_NEAR(surface.samples.ground_z_m[surface.get_cell_index(x, 1.1)],
                scene.ground.compute_height_m({x, 1.1}) - kRigHeightM, 0.04)
        << x;
  }

  const GridTestRun plane(scan.view(), make_grid_config(GridBase::kPlane));
  EXPECT_EQ(compute_cell_fractions(plane, {-20, -5}, {8, 5}).obstacle, 0);
  EXPECT_GT(compute_cell_fractions(plane, {9, -5}, {15, 5}).obstacle, 0.3);
  EXPECT_EQ(compute_cell_fractions(plane, {9, -5}, {15, 5}).sampled, 0);
}

TEST(TerrainGridScenes, FitsThePlaneToTiltedGroundAmongObjects) {
  sim::Scene scene;
  scene.ground.slope = {0.05, -0.02};
  scene.ground.bump_amplitude_m = 0.03;
  sim::add_wall(scene, {6, -6}, {6, 2});
  sim::add_car(scene, {-4, 3});
  const GridTestRun grid(make_dense_scan(scene).view(), make_grid_config(GridBase::kPlane));
  for (const double x : {-20.1, 20.1}) {
    for (const double y : {-20.1, 20.1}) {
      EXPECT_NEAR(grid.samples.ground_z_m[grid.get_cell_index(x, y)] + kRigHeightM + scene.ground.compute_height_m({}),
                  0.05 * x - 0.02 * y, 0.03);
    }
  }
}

TEST(TerrainGridScenes, TallGrassIsSampledButIsAnObstacleWithThePlaneBase) {
  sim::Scene scene;
  sim::add_tall_grass(scene, {6, 0}, 2, 0.6);
  const sim::Scan scan = make_dense_scan(scene);
  const GridTestRun surface(scan.view());
  const GridTestRun plane(scan.view(), make_grid_config(GridBase::kPlane));
  std::set<int> tall_grass_cells;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    if (scan.points[i].z > 0.2 - kRigHeightM) tall_grass_cells.insert(surface.samples.point_to_cell[i]);
  }
  ASSERT_GT(tall_grass_cells.size(), 100);
  double tall_sample_count = 0;
  for (const int cell : tall_grass_cells) {
    EXPECT_TRUE(plane.is_obstacle(cell) && !plane.is_eligible(cell)) << cell;
    const std::uint8_t* features = surface.find_features(cell);
    if (surface.is_obstacle(cell) || features == nullptr) continue;
    if (features[kFirstHeightFeature + kMaxLevel] > kBaseHeightLevel + 0.15 * kHeightLevelsPerM) ++tall_sample_count;
  }
  EXPECT_GT(tall_sample_count / tall_grass_cells.size(), 0.7);  // Some blades of grass are labelled solid.
}

TEST(TerrainGridScenes, ClassifiesBothSidesOfAKerbAndTheKerbItself) {
  sim::Scene scene;
  scene.ground.height_variation_m = [](sim::Vec2 position) { return std::clamp(5 * (position.y - 4.1), 0.0, 0.12); };
  scene.ground.height_variation_max_slope = 5;
  const GridTestRun grid(make_dense_scan(scene).view());
  EXPECT_EQ(compute_cell_fractions(grid, {-10, 2}, {10, 6}).eligible, 1);
  EXPECT_EQ(compute_cell_fractions(grid, {-10, 2}, {10, 4}).obstacle, 0);
  EXPECT_EQ(compute_cell_fractions(grid, {-10, 4.4}, {10, 6}).obstacle, 0);
  const auto get_height_range_m = [&](double y) {
    const std::uint8_t* features = grid.find_features(grid.get_cell_index(0.1, y));
    return features == nullptr ? std::nan("") : features[kFirstHeightFeature + kLevelRange] / kHeightLevelsPerM;
  };
  EXPECT_GT(get_height_range_m(4.1), 0.06);
  EXPECT_LT(get_height_range_m(-4.1), 0.03);
}

TEST(TerrainGridScenes, AWallIsAnObstacleAndTheCellsItOccludesAreIneligible) {
  sim::Scene scene;
  sim::add_wall(scene, {5.2, -3}, {5.2, 3});  // The wall's face passes through the cell centres.
  const GridTestRun grid(make_dense_scan(scene).view());
  const CellFractions face = compute_cell_fractions(grid, {5, -2.8}, {5.2, 2.8});
  EXPECT_EQ(face.obstacle, 1);
  EXPECT_EQ(face.sampled, 1);  // The samples come from the ground points at the base of the wall.
  EXPECT_EQ(compute_cell_fractions(grid, {0, -3}, {5, 3}).obstacle, 0);
  EXPECT_EQ(compute_cell_fractions(grid, {10, -2}, {24, 2}).eligible, 0);
}

TEST(TerrainGridScenes, MarksAnOverhangOnlyBelowTheClearance) {
  sim::Scene scene;
  scene.add(sim::ClassId::kBuilding, {{sim::Box{{10.2, 0, 2.8}, {0.1, 3, 0.4}}}});
  const sim::Scan scan = make_dense_scan(scene);
  Config config = make_grid_config();
  const CellFractions below_overhang = compute_cell_fractions(GridTestRun(scan.view(), config), {10, -2}, {10.2, 2});
  EXPECT_EQ(below_overhang.obstacle, 0);
  EXPECT_EQ(below_overhang.eligible, 1);
  config.terrain.grid.clearance_m = 3;
  EXPECT_EQ(compute_cell_fractions(GridTestRun(scan.view(), config), {10, -2}, {10.2, 2}).obstacle, 1);
}

TEST(TerrainGridScenes, SupportsTheLowResolutionLidarOfLaible2013) {
  sim::Scene scene;
  scene.add(sim::ClassId::kOtherObject, {{sim::Box{{1.7, 0.5, 0.2}, {0.2, 0.2, 0.2}}}});
  sim::Lidar lidar = sim::make_uniform_lidar(59, 30, -30, 209);
  lidar.sector_deg = 50;
  const sim::Scan scan = sim::scan(scene, lidar, {{0, 0, 0.6}, 0, 25});
  for (const GridBase base : {GridBase::kGroundSurface, GridBase::kPlane}) {
    Config config = make_grid_config(base);
    config.lidar.pitch_deg = 25;
    config.terrain.grid.min_points = 10;
    const GridTestRun grid(scan.view(sim::RingField::kAbsent), config);
    ASSERT_EQ(grid.result.status, Status::kOk);
    EXPECT_NEAR(grid.samples.ground_z_m[grid.get_cell_index(2.1, -0.5)], -0.6, 0.02);
    EXPECT_EQ(compute_cell_fractions(grid, {0.6, -0.2}, {1.4, 0.2}).sampled, 1);
    EXPECT_EQ(compute_cell_fractions(grid, {3, -1}, {6, 0}).sampled,
              0);  // These cells have fewer than min_points points.
    EXPECT_EQ(compute_cell_fractions(grid, {3, -1}, {6, 0}).eligible, 1);
    EXPECT_EQ(compute_cell_fractions(grid, {1.4, 0.4}, {1.6, 0.6}).obstacle, 1);
    EXPECT_EQ(compute_cell_fractions(grid, {0, -2}, {6, 0.2}).obstacle, 0);
  }
}

}  // namespace
}  // namespace tussock::test
