// Compares the terrain grid with the reference implementation, and tests the invariances of its features.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <utility>
#include <vector>

#include "kernels/terrain/grid_fixtures.h"
#include "reference/terrain_grid.h"
#include "tussock/details.h"

namespace tussock::test {
namespace {

/// Returns a scan whose intensities are integer percentages times `unit`, as real lidars report them. Rounding errors
/// cannot move such an intensity to another level.
sim::Scan make_percent_intensity_scan(float unit = 1) {
  sim::Scan scan = get_small_scan();
  for (sim::Point& point : scan.points) point.intensity = std::round(100 * point.intensity) * unit;
  return scan;
}

void expect_equal_grids(const TerrainSamples& actual, const TerrainSamples& expected) {
  ASSERT_GT(expected.lidar.cells.size(), 1000);
  EXPECT_EQ(actual.lidar.cells, expected.lidar.cells);
  EXPECT_EQ(actual.lidar.values, expected.lidar.values);
  EXPECT_EQ(actual.is_eligible, expected.is_eligible);
  EXPECT_EQ(actual.ground_z_m, expected.ground_z_m);
}

std::vector<reference::GridPoint> make_reference_points(const sim::Scan& scan, const GridTestRun& grid, GridBase base) {
  std::vector<double> heights_m(scan.points.size(), std::nan(""));
  for (const Details::Pixel& pixel : grid.pipeline.details().pixels) {
    if (pixel.point >= 0) heights_m[pixel.point] = pixel.height_m;
  }
  const auto get_ground_z = [&](double x, double y) -> double {
    return grid.samples.ground_z_m[grid.get_cell_index(x, y)];
  };
  const auto compute_plane_z = [&](double x, double y) {
    return get_ground_z(0.1, 0.1) + (get_ground_z(20.1, 0.1) - get_ground_z(0.1, 0.1)) * (x - 0.1) / 20 +
           (get_ground_z(0.1, 20.1) - get_ground_z(0.1, 0.1)) * (y - 0.1) / 20;
  };
  std::vector<reference::GridPoint> points;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const sim::Point& point = scan.points[i];
    const int cell = grid.samples.point_to_cell[i];
    if (cell < 0) continue;
    const double height_m = base == GridBase::kPlane ? point.z - compute_plane_z(point.x, point.y) : heights_m[i];
    points.push_back(
        {cell, height_m, point.intensity / grid.result.ground_intensity.value_or(0), grid.result.label[i]});
  }
  return points;
}

/// Returns the lidar sample count.
std::size_t expect_grid_matches_reference(const sim::Scan& scan, const GridTestRun& grid, const Config& config) {
  std::size_t sample_count = 0;
  int mismatch_count = 0;
  for (const auto& [cell, expected] :
       reference::compute_grid_cells(make_reference_points(scan, grid, config.terrain.grid.base), config)) {
    EXPECT_EQ(grid.is_obstacle(cell), expected.is_obstacle) << cell;
    const std::uint8_t* features = grid.find_features(cell);
    EXPECT_EQ(features == nullptr, expected.features.empty()) << cell;
    if (features == nullptr) continue;
    EXPECT_EQ(expected.features.size(), grid.samples.lidar.features);
    ++sample_count;
    const auto is_within_rounding = [](double exact, std::uint8_t byte) { return std::abs(exact - byte) < 0.501; };
    if (!std::equal(expected.features.begin(), expected.features.end(), features, is_within_rounding)) ++mismatch_count;
  }
  EXPECT_EQ(sample_count, grid.samples.lidar.cells.size());
  EXPECT_LE(mismatch_count, 2);  // Single precision may round a height to the next level.
  return sample_count;
}

TEST(TerrainGrid, MatchesTheReference) {
  const sim::Scan scan = make_percent_intensity_scan();
  for (const GridBase base : {GridBase::kGroundSurface, GridBase::kPlane}) {
    for (const int min_points : {1, 5}) {
      Config config = make_grid_config(base);
      config.terrain.grid.min_points = min_points;
      EXPECT_GT(expect_grid_matches_reference(scan, GridTestRun(scan.view(), config), config), 50);
    }
  }
}

TEST(TerrainGrid, HandlesSumsOfSquaresThatExceed31Bits) {
  sim::Scan scan = sim::scan(sim::Scene{}, sim::make_uniform_lidar(80, -10, -45, 2048), {{0, 0, 0.4}});
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const bool is_bright = scan.points[i].x > 0 && scan.points[i].y > 0 && i % 64 != 0;
    scan.points[i].intensity = is_bright ? 100 : 10;
  }
  Config config = make_grid_config();
  const auto model = std::make_shared<TerrainModel>(*config.terrain.model);
  model->features.cell_size_m = 2;
  config.terrain.model = model;
  const GridTestRun grid(scan.view(), config);
  const std::vector<int>& cells = grid.samples.point_to_cell;
  ASSERT_GT(std::ranges::count(cells, grid.get_cell_index(1, 1)), INT32_MAX / (250 * 250));
  EXPECT_EQ(grid.find_features(grid.get_cell_index(1, 1))[kFirstIntensityFeature + kMeanLevel], 252);
  EXPECT_GE(expect_grid_matches_reference(scan, grid, config), 4);
}

TEST(TerrainGrid, IncludesPointsThatHaveNoRangeImagePixel) {
  sim::Scan scan = make_scan(sim::Scene{}, sim::make_uniform_lidar(16, -5, -25, 360));
  GridTestRun grid(scan.view());
  const std::size_t first_return_count = scan.points.size();
  for (std::size_t i = 0; i < first_return_count; i += 7) {  // Adds second returns at 1.01 times the range.
    sim::Point& second_return = scan.points.emplace_back(scan.points[i]);
    for (float* coordinate : {&second_return.x, &second_return.y, &second_return.z}) *coordinate *= 1.01F;
  }
  grid.pipeline.process(Frame{scan.view()});
  grid.samples = grid.pipeline.terrain_samples();
  int second_return_count = 0;
  for (std::size_t i = first_return_count; i < scan.points.size(); ++i) {
    const int cell = grid.samples.point_to_cell[i];
    if (cell < 0) continue;
    const double level = kBaseHeightLevel + (scan.points[i].z - grid.samples.ground_z_m[cell]) * kHeightLevelsPerM;
    ASSERT_NE(grid.find_features(cell), nullptr) << i;
    ASSERT_LE(grid.find_features(cell)[kFirstHeightFeature + kMinLevel], level + 1.5) << i;
    ++second_return_count;
  }
  EXPECT_GT(second_return_count, 500);
}

TEST(TerrainGrid, AssignsEachReturnToTheCellThatContainsIt) {
  const sim::Scan scan =
      sim::scan(sim::Scene{}, sim::make_uniform_lidar(16, 2, -20, 360), {}, {sim::PointOrder::kFiring, true});
  const GridTestRun grid(scan.view());
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const sim::Point& point = scan.points[i];
    const int cell = grid.samples.point_to_cell[i];
    const bool is_inside =
        point.class_id != sim::ClassId::kNoReturn && std::max(std::abs(point.x), std::abs(point.y)) < 24;
    ASSERT_EQ(cell >= 0, is_inside) << i;
    if (!is_inside) continue;
    ASSERT_NEAR(grid.get_cell_center(cell).x, point.x, 0.1001);
    ASSERT_NEAR(grid.get_cell_center(cell).y, point.y, 0.1001);
  }
}

TEST(TerrainGrid, GivesEachPointTheClassOfItsCell) {
  Config config = make_grid_config();
  TerrainModel model = *config.terrain.model;
  Forest& forest = model.lidar.forest;
  forest = {kHistogramLidarFeatureCount,       4, 1, 0.1F, {0, 0}, std::vector<Forest::Split>(30),
            std::vector<std::uint8_t>(32, 100)};
  forest.splits[0] = {kFirstHeightFeature + kMaxLevel, kBaseHeightLevel + 15};
  std::fill_n(forest.leaves.begin(), 16, 0);
  forest.leaves[0] = 200;  // The forest predicts class 0 where the maximum height is below the split.
  model.lidar.classes = {0, 1};
  model.lidar.means.assign(2 * kHistogramLidarFeatureCount, 0);
  model.lidar.deviations.assign(2 * kHistogramLidarFeatureCount, 1);
  config.terrain.model = std::make_shared<TerrainModel>(model);

  const GridTestRun grid(get_small_scan().view(), config);
  int class_counts[3] = {};
  for (std::size_t i = 0; i < grid.result.terrain.size(); ++i) {
    const int cell = grid.samples.point_to_cell[i];
    ASSERT_EQ(grid.result.terrain[i], cell < 0 ? 0 : grid.result.terrain_grid.terrain[cell]) << i;
    ++class_counts[grid.result.terrain[i]];
  }
  for (const int count : class_counts) EXPECT_GT(count, 100);
}

TEST(TerrainGrid, IsIndependentOfThreadCountAndPreviousFrame) {
  const sim::Scan previous_scan = make_scan(sim::forest_scene(), sim::make_uniform_lidar(32, 10, -25, 720));
  for (const GridBase base : {GridBase::kGroundSurface, GridBase::kPlane}) {
    Config config = make_grid_config(base);
    const GridTestRun single_threaded(get_small_scan().view(), config);
    config.threads = 3;
    Pipeline pipeline(config);
    pipeline.process(Frame{previous_scan.view()});
    const Result& result = pipeline.process(Frame{get_small_scan().view()});
    expect_equal_grids(pipeline.terrain_samples(), single_threaded.samples);
    EXPECT_TRUE(have_equal_bytes(result.terrain_grid.obstacle, single_threaded.result.terrain_grid.obstacle));
  }
}

TEST(TerrainGrid, IsIndependentOfPointOrder) {
  sim::Scan shuffled_scan = get_small_scan();
  std::ranges::shuffle(shuffled_scan.points, std::mt19937(1));
  expect_equal_grids(GridTestRun(shuffled_scan.view()).samples, GridTestRun(get_small_scan().view()).samples);
}

TEST(TerrainGrid, IsEmptyAfterAFrameThatIsUnusableOrHasNoGround) {
  sim::Scan millimetre_scan = get_small_scan();
  for (sim::Point& point : millimetre_scan.points)
    point = {1000 * point.x, 1000 * point.y, 1000 * point.z, 0, point.ring};
  sim::Scan ceiling_scan = make_scan(sim::Scene{}, sim::make_uniform_lidar(16, -5, -25, 360));
  for (sim::Point& point : ceiling_scan.points) point.z = -point.z;

  Pipeline pipeline(make_grid_config());
  for (const CloudView& cloud : {millimetre_scan.view(), CloudView{}, ceiling_scan.view()}) {
    pipeline.process(Frame{get_small_scan().view()});
    const Result& result = pipeline.process(Frame{cloud});
    EXPECT_NE(result.status, Status::kOk);
    EXPECT_FALSE(result.ground_intensity);
    const Span<std::uint8_t> obstacle = result.terrain_grid.obstacle;
    EXPECT_EQ(std::ranges::count(obstacle, 0), 240 * 240);
    const TerrainSamples samples = pipeline.terrain_samples();
    EXPECT_TRUE(samples.lidar.cells.empty());
    EXPECT_EQ(std::ranges::count(samples.is_eligible, 1), 0);
  }
}

TEST(TerrainGrid, NormalizesIntensityByTheGroundMedian) {
  const sim::Scan scan = make_percent_intensity_scan();
  const GridTestRun percent_run(scan.view());
  std::vector<float> ground_intensities;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    if (percent_run.result.label[i] == Label::kGround) ground_intensities.push_back(scan.points[i].intensity);
  }
  std::ranges::sort(ground_intensities);
  const float median = percent_run.result.ground_intensity.value_or(0);
  EXPECT_GE(median, ground_intensities[ground_intensities.size() * 45 / 100]);
  EXPECT_LE(median, ground_intensities[ground_intensities.size() * 55 / 100]);

  for (const float unit : {1e-4F, 0.01F, 2.55F, 655.35F}) {
    const GridTestRun scaled_run(make_percent_intensity_scan(unit).view());
    EXPECT_NEAR(scaled_run.result.ground_intensity.value_or(0) / unit, median, 0.01);
    expect_equal_grids(scaled_run.samples, percent_run.samples);
  }
}

TEST(TerrainGrid, ReadsIntensitiesOfAnyType) {
  sim::Scan scan = make_percent_intensity_scan();
  const GridTestRun float_run(scan.view(sim::RingField::kAbsent));
  for (sim::Point& point : scan.points) point.ring = static_cast<std::uint16_t>(point.intensity * 256);
  CloudView cloud = scan.view();
  cloud.intensity = std::exchange(cloud.ring, Field{});
  expect_equal_grids(GridTestRun(cloud).samples, float_run.samples);
}

TEST(TerrainGrid, ReplacesMissingIntensitiesByTheMedianLevel) {
  sim::Scan scan = get_small_scan();
  for (sim::Point& point : scan.points) point.intensity = 7;
  const GridTestRun constant_run(scan.view());
  EXPECT_EQ(constant_run.samples.lidar.values[kFirstIntensityFeature + kMeanLevel], kMedianIntensityLevel);

  CloudView cloud_without_intensity = scan.view();
  cloud_without_intensity.intensity = {};
  const GridTestRun run_without_intensity(cloud_without_intensity);
  EXPECT_FALSE(run_without_intensity.result.ground_intensity);
  expect_equal_grids(run_without_intensity.samples, constant_run.samples);

  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    if (i % 3 != 0) scan.points[i].intensity = i % 3 == 1 ? std::nanf("") : std::numeric_limits<float>::infinity();
  }
  expect_equal_grids(GridTestRun(scan.view()).samples, constant_run.samples);
}

}  // namespace
}  // namespace tussock::test
