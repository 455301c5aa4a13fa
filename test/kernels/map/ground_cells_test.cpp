// Tests how the map represents the ground: free and unknown cells, slopes, steps, ditches and terrain costs.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <string>
#include <utility>

#include "support/mapper.h"
#include "support/terrain_models.h"
#include "tussock/terrain_model.h"

namespace tussock::test {
namespace {

/// Returns a scene whose ground height is a function of x.
sim::Scene make_profile_scene(const std::function<double(double)>& compute_height_m, double max_slope) {
  sim::Scene scene;
  scene.ground.height_variation_m = [compute_height_m](sim::Vec2 position) { return compute_height_m(position.x); };
  scene.ground.height_variation_max_slope = max_slope;
  return scene;
}

/// The ditch is up to 0.5 m deep, and runs along y.
sim::Scene make_ditch_scene(double start_x_m, double width_m, double wall_slope) {
  return make_profile_scene(
      [=](double x) { return -std::clamp(wall_slope * std::min(x - start_x_m, start_x_m + width_m - x), 0.0, 0.5); },
      wall_slope);
}

TEST(MapGround, MarksOnlyObservedAndInterpolatedCellsFree) {
  sim::Scene scene;
  sim::add_wall(scene, {-4, -2}, {-4, 2});
  Mapper mapper;
  mapper.process_scene(scene);
  EXPECT_EQ(mapper.compute_free_fraction({{2.4, -2}, {4.7, 2}}), 1) << "the rings are within max_gap_m up to 5.1 m";
  EXPECT_EQ(mapper.get_cost({4, 0}), 0);
  EXPECT_NEAR(mapper.map().ground_z_m[mapper.get_cell_index({4, 0})], 0, 0.03);
  EXPECT_EQ(mapper.get_cost({0.1, 0.1}), 0) << "in the footprint";
  EXPECT_EQ(mapper.get_cost({1.2, 0}), kUnknownCost) << "in the blind zone";
  EXPECT_EQ(mapper.compute_free_fraction({{-15, -1.5}, {-4, 1.5}}), 0) << "behind the wall";
  EXPECT_TRUE(std::isnan(mapper.map().ground_z_m[mapper.get_cell_index({-8, 0})]));
  EXPECT_LT(mapper.compute_free_fraction({{12, -1}, {15, 1}}), 0.3) << "the gap between rings exceeds max_gap_m";
}

TEST(MapGround, InterpolatesBetweenRingsOnlyWithinMaxGap) {
  for (const float max_gap_m : {RobotConfig{}.max_gap_m, 0.5F}) {
    Config config = make_mapping_config();
    config.robot.max_gap_m = max_gap_m;
    Mapper mapper(config);
    mapper.process_scene({});
    // The rings are up to 0.45 m apart.
    EXPECT_EQ(mapper.compute_free_fraction({{2.4, -2}, {5.5, 2}}) == 1, max_gap_m > 0.45) << max_gap_m;
  }
}

/// A person stands in the blind zone, and the first frame has almost no returns.
class ClearStartRadius : public testing::Test {
 protected:
  ClearStartRadius() {
    sim::Scene scene;
    sim::add_person(scene, {0, 1.1});
    mapper_.lidar.dropout_probability = 0.9999;
    EXPECT_NE(mapper_.process_scene(scene).status, Status::kOk);
    mapper_.lidar.dropout_probability = 0;
    mapper_.process_scene(scene);
  }

  const Mapper& mapper() const { return mapper_; }

 private:
  static Config make_config() {
    Config config = make_mapping_config();
    config.map.clear_start_radius_m = 2.4F;
    return config;
  }

  Mapper mapper_{make_config()};
};

TEST_F(ClearStartRadius, MarksUnobservedCellsFreeAfterDegradedFirstFrame) {
  EXPECT_EQ(mapper().compute_free_fraction({{0.5, -0.5}, {5, 0.3}}), 1);
}

TEST_F(ClearStartRadius, KeepsObservedObstaclesLethal) {
  EXPECT_GT(mapper().compute_lethal_fraction(Area::make_square({0, 1.1}, 0.3)), 0);
}

TEST(MapGround, KeepsCellsInWorldFrameUntilTheyLeaveMap) {
  sim::Scene scene;
  scene.ground.slope = {0.1, 0};
  Mapper mapper;
  mapper.process_scene(scene);
  mapper.process_scene(scene, {3.5, 0.7}, 70);
  EXPECT_EQ(mapper.compute_free_fraction(Area::make_square({4, 0}, 1)), 1) << "now in the blind zone";
  EXPECT_NEAR(mapper.map().ground_z_m[mapper.get_cell_index({4.5, 0.1})], 0.45, 0.03);
  EXPECT_EQ(mapper.map().age_s[mapper.get_cell_index({4.5, 0.1})], 1);
  EXPECT_EQ(mapper.map().age_s[mapper.get_cell_index({7, 0.7})], 0);
  mapper.process_scene(scene, {30, 0});
  mapper.process_scene(scene, {3.5, 0.7});
  EXPECT_EQ(mapper.get_cost({4.5, 0.1}), kUnknownCost) << "the cell was outside the map for one frame";
  EXPECT_TRUE(std::isinf(mapper.map().age_s[mapper.get_cell_index({4.5, 0.1})]));
}

TEST(MapGround, ExpiresFreeCellsButNotLethalCells) {
  sim::Scene scene;
  sim::add_rock(scene, {4, 1}, 0.3, 0.4);
  Config config = make_mapping_config();
  config.map.free_lasts_s = 1.5F;
  Mapper mapper(config);
  mapper.process_scene(scene);
  mapper.process_scene(scene, {4, 0});
  EXPECT_EQ(mapper.get_cost({5, 0}), 0);
  mapper.process_scene(scene, {4, 0});
  EXPECT_EQ(mapper.get_cost({5, 0}), kUnknownCost);
  EXPECT_GT(mapper.compute_lethal_fraction(Area::make_square({4, 1}, 0.4)), 0);
}

TEST(MapGround, RaisesCostWithSlopeUpToLethal) {
  for (const double slope_deg : {8, 20, 30}) {
    sim::Scene scene;
    scene.ground.slope = std::tan(slope_deg * EIGEN_PI / 180) * sim::make_unit_vector(30);
    Mapper mapper;
    mapper.process_scene(scene);
    const Area uphill = Area::make_square({2.1, 1.1}, 0.5);
    EXPECT_NEAR(mapper.map().slope_deg[mapper.get_cell_index({2.1, 1.1})], slope_deg, 2.5);
    EXPECT_GE(slope_deg < 25 ? mapper.compute_free_fraction(uphill) : mapper.compute_lethal_fraction(uphill), 0.97)
        << slope_deg;
    EXPECT_EQ(mapper.get_cost({2.1, 1.1}) > 0, slope_deg > 12.5) << slope_deg;
  }
}

TEST(MapGround, MarksStepLethalOnlyAboveMaxStep) {
  for (const double step_m : {0.08, 0.25}) {
    Mapper mapper;
    mapper.process_scene(make_profile_scene([=](double x) { return std::clamp(10 * (x - 4.05), 0.0, step_m); }, 10));
    for (const double y : {-1.1, 0.1, 0.7}) {
      EXPECT_EQ(mapper.compute_lethal_fraction({{3.6, y - 0.05}, {4.6, y + 0.05}}) > 0, step_m > 0.18) << step_m;
    }
    if (step_m < 0.15) {
      const auto get_step_cm = [&](double x) { return mapper.map().step_cm[mapper.get_cell_index({x, 0.1})]; };
      EXPECT_NEAR(std::max(get_step_cm(4.1), get_step_cm(4.3)), 8, 3);
    }
  }
}

TEST(MapGround, NeverMarksDitchFreeDuringApproach) {
  for (const auto& [width_m, wall_slope] : {std::pair{0.6, 8.0}, {1.0, 8.0}, {1.2, 1.0}, {3.0, 2.0}}) {
    const sim::Scene scene = make_ditch_scene(12, width_m, wall_slope);
    Mapper mapper;
    for (int frame = 0; frame < 8; ++frame) {
      mapper.process_scene(scene, {1.5 * frame, 0});
      EXPECT_EQ(mapper.compute_free_fraction({{12.2, -3}, {11.8 + width_m, 3}}), 0)
          << width_m << " m wide, frame " << frame;
    }
    EXPECT_EQ(mapper.compute_free_fraction({{9, -1}, {11.4, 1}}), 1) << width_m;
    EXPECT_GT(mapper.compute_lethal_fraction({{12, -1}, {12.2 + width_m, 1}}), 0.1) << width_m;
  }
}

TEST(MapGround, NeverMarksNarrowTrenchFreeDuringApproach) {
  constexpr double kWidthM = 0.4;
  for (const double start_x_m : {8.0, 8.1}) {
    const sim::Scene scene = make_ditch_scene(start_x_m, kWidthM, 10);
    Mapper mapper = make_small_mapper();
    mapper.lidar.sector_deg = 120;
    for (int frame = 0; frame < 28; ++frame) {
      mapper.process_scene(scene, {0.25 * frame, 0});
      // A cell that contains a rim has ground returns, so this requires one cell per row that is not free.
      const auto is_row_free = [&](int row) {
        return mapper.compute_free_fraction({{8, 0.2 * row}, {8.6, 0.2 * row + 0.2}}) == 1;
      };
      EXPECT_EQ(std::ranges::count_if(std::views::iota(-5, 5), is_row_free), 0) << start_x_m << " m, frame " << frame;
    }
    EXPECT_EQ(mapper.compute_free_fraction({{4, -1}, {7.4, 1}}), 1) << start_x_m;
  }
}

TEST(MapGround, LeavesLevelGroundBehindDitchFree) {
  const sim::Scene scene = make_ditch_scene(8, 1.2, 8);
  Mapper mapper;
  for (int frame = 0; frame < 14; ++frame) mapper.process_scene(scene, {0.5 * frame, 0});
  EXPECT_LT(mapper.compute_lethal_fraction({{9.8, -2}, {12, 2}}), 0.02);
  EXPECT_GT(mapper.compute_free_fraction({{9.8, -2}, {11, 2}}), 0.9);
}

TEST(MapGround, NeverMarksEdgeOfDropFree) {
  for (const double drop_m : {0.25, 1.0}) {
    const sim::Scene scene = make_profile_scene([=](double x) { return -std::clamp(10 * (x - 8), 0.0, drop_m); }, 10);
    Mapper mapper;
    for (int frame = 0; frame < 6; ++frame) {
      mapper.process_scene(scene, {1.4 * frame, 0});
      EXPECT_EQ(mapper.compute_free_fraction({{8.2, -2}, {8.4, 2}}), 0) << drop_m << " m deep, frame " << frame;
    }
  }
}

TEST(MapGround, WaterHasADefaultCostThatUnclassifiedGroundDoesNotShare) {
  const auto model = make_placeholder_model(2);
  model->classes = {"grass", "water"};
  model->lidar = make_constant_classifier(lidar_feature_count(model->features), {0, 1}, {0.1F, 0.9F});
  Config config = make_mapping_config();
  config.terrain.enabled = true;
  config.terrain.model = model;
  config.terrain.grid.reach_m = 4.8F;
  for (const int water_cost : {kDefaultWaterCost, 0}) {
    if (water_cost == 0) config.robot.terrain_costs["water"] = 0;
    Mapper mapper(config);
    mapper.process_scene({});
    const Map& map = mapper.map();
    EXPECT_GE(
        mapper.compute_fraction({{2.4, -1}, {4, 1}}, [&](std::size_t cell) { return map.cost[cell] == water_cost; }),
        0.9);
    EXPECT_GT(mapper.compute_fraction({{5.2, -1}, {8, 1}},
                                      [&](std::size_t cell) { return map.cost[cell] == 0 && map.terrain[cell] == 0; }),
              0.2);
  }
}

TEST(MapGround, AddsTerrainCosts) {
  const auto model = built_in_terrain_model();
  if (!model) GTEST_SKIP() << "this build has no terrain model";
  for (const int cost : {30, int{kLethalCost}}) {
    Config config = make_mapping_config();
    config.terrain.enabled = true;
    config.terrain.grid.reach_m = 6;
    for (const std::string& name : model->classes) config.robot.terrain_costs[name] = cost;
    Mapper mapper(config);
    mapper.process_scene({});
    const Map& map = mapper.map();
    const auto has_terrain_cost = [&](std::size_t cell) {
      return map.terrain[cell] > 0 && map.confidence[cell] > 0 && map.cost[cell] == cost;
    };
    EXPECT_GE(mapper.compute_fraction({{2.4, -1}, {4, 1}}, has_terrain_cost), 0.9);
    const auto has_lower_cost = [&](std::size_t cell) { return is_free(map.cost[cell]) && map.cost[cell] < cost; };
    EXPECT_EQ(mapper.compute_fraction({{1, -15}, {15, 15}}, has_lower_cost), 0)
        << "including cells beyond the terrain grid";
  }
}

}  // namespace
}  // namespace tussock::test
