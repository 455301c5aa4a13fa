#include "sim/scan_pattern.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>
#include <utility>
#include <vector>

#include "common/angles.h"
#include "sim/objects.h"
#include "sim/scan.h"
#include "tussock/error.h"

namespace tussock::sim {
namespace {

Vec2 compute_angles_deg(const Firing& firing) {
  return {degrees(std::atan2(firing.direction.y, firing.direction.x)), degrees(std::asin(firing.direction.z))};
}

/// Inserts the cells of 1 x 1 degrees that contain a firing into `cells`.
void insert_covered_cells(const std::vector<Firing>& firings, std::set<std::pair<double, double>>& cells) {
  for (const Firing& firing : firings) {
    const Vec2 angles_deg = compute_angles_deg(firing);
    cells.emplace(std::floor(angles_deg.x), std::floor(angles_deg.y));
  }
}

TEST(SimScanPattern, PresetsHaveSpecifiedRateAndFieldOfView) {
  struct Case {
    Lidar lidar;
    std::size_t firing_count;
    Vec2 min_deg;
    Vec2 max_deg;
  };
  for (const Case& expected :
       {Case{mid360(), 20'000, {-180, -7}, {180, 52}}, Case{mid70(), 10'000, {-35.2, -35.2}, {35.2, 35.2}},
        Case{avia(), 24'000, {-35.2, -38.6}, {35.2, 38.6}}}) {
    const std::vector<Firing> firings = generate_firings(*expected.lidar.pattern, 1);
    EXPECT_EQ(firings.size(), expected.firing_count);
    for (const auto axis : {&Vec2::x, &Vec2::y}) {
      const auto get_angle_deg = [axis](const Firing& firing) { return compute_angles_deg(firing).*axis; };
      const auto [min_firing, max_firing] = std::ranges::minmax(firings, {}, get_angle_deg);
      EXPECT_NEAR(get_angle_deg(min_firing), expected.min_deg.*axis + 0.5, 0.501);
      EXPECT_NEAR(get_angle_deg(max_firing), expected.max_deg.*axis - 0.5, 0.501);
    }
  }
}

TEST(SimScanPattern, CoverageGrowsWithFramesAndIntegrationTime) {
  for (const Lidar& lidar : {mid360(), mid70(), avia()}) {
    ScanPattern pattern = *lidar.pattern;
    std::set<std::pair<double, double>> cells;
    insert_covered_cells(generate_firings(pattern, 0), cells);
    const auto single_frame_cell_count = static_cast<double>(cells.size());
    for (const int seed : {1, 2}) insert_covered_cells(generate_firings(pattern, seed), cells);
    EXPECT_GT(cells.size(), 1.1 * single_frame_cell_count);

    cells.clear();
    pattern.integration_time_s = 0.3;
    insert_covered_cells(generate_firings(pattern, 0), cells);
    EXPECT_GT(cells.size(), 1.1 * single_frame_cell_count);
  }
}

TEST(SimScanPattern, ScanIsInFiringOrderWithTimesAndWithoutRings) {
  const Scan result = scan({}, mid70(), {}, {.keep_no_returns = true});
  ASSERT_EQ(result.points.size(), 10'000U);
  EXPECT_TRUE(std::ranges::is_sorted(result.points, {}, &Point::time_s));
  EXPECT_NEAR(result.points.front().time_s, -0.05, 1e-5);
  EXPECT_NEAR(result.points.back().time_s, 0.05, 1e-5);
  EXPECT_EQ(result.view().ring.type, FieldType::kAbsent);
}

TEST(SimScanPattern, MovingLidarMeasuresEachPointAtItsTime) {
  Scene scene;
  add_wall(scene, {5.1, -10}, {5.1, 10});
  Lidar lidar = mid70();
  lidar.range_noise_m = 0;
  Scan result = scan(scene, lidar, {}, {.velocity = Twist{{10, 0, 0}, {}}});
  std::erase_if(result.points, [](const Point& point) { return point.class_id != ClassId::kBuilding; });
  EXPECT_GT(result.points.size(), 1000U);
  for (const Point& point : result.points) ASSERT_NEAR(point.x + 10 * point.time_s, 5, 1e-4);
}

TEST(SimScanPattern, RejectsInvalidPattern) {
  EXPECT_THROW(generate_firings({.integration_time_s = 0}, 0), Error);
  EXPECT_THROW(generate_firings({.integration_time_s = 1e9}, 0), Error);
  EXPECT_THROW(generate_firings({.laser_count = 0}, 0), Error);
}

}  // namespace
}  // namespace tussock::sim
