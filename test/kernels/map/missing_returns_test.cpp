// Tests that only a beam that returns from behind an obstacle clears its cells.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <vector>

#include "support/mapper.h"

namespace tussock::test {
namespace {

/// The map has a wall, a pole, a person and a rock, about 5 m ahead of a stationary robot.
class MissingReturns : public testing::Test {
 protected:
  static constexpr Area kObjectArea{{4.4, -3}, {5.8, 3}};

  MissingReturns() {
    sim::add_wall(scene_, {5.15, -2.5}, {5.15, -1.5});
    sim::add_pole(scene_, {5.1, -0.5}, 0.06);
    sim::add_person(scene_, {5.1, 0.7});
    sim::add_rock(scene_, {5.1, 2});
    for (int frame = 0; frame < 3; ++frame) mapper_.process_scene(scene_);
  }

  void expect_lethal_cells_to_persist(const std::function<bool(const sim::Point&)>& is_missing) {
    const std::vector<int> initial_costs(mapper_.map().cost.begin(), mapper_.map().cost.end());
    EXPECT_GT(mapper_.compute_lethal_fraction(kObjectArea), 0.05);
    const sim::Pose pose{{0, 0, mapper_.lidar_height_m}};
    sim::Scan scan = mapper_.scan_scene(scene_, pose);
    std::erase_if(scan.points, is_missing);
    // Longer than the period in which a new obstacle may count as moving.
    for (int frame = 0; frame < 40; ++frame) mapper_.process_scan(scan, to_world_pose(pose));
    const auto is_cleared = [&](std::size_t cell) {
      return initial_costs[cell] == kLethalCost && mapper_.map().cost[cell] != kLethalCost;
    };
    EXPECT_EQ(mapper_.compute_fraction(kObjectArea, is_cleared), 0);
  }

  Mapper& mapper() { return mapper_; }

 private:
  sim::Scene scene_;
  Mapper mapper_ = make_small_mapper();
};

TEST_F(MissingReturns, SmearedSectorKeepsCellsLethal) {
  expect_lethal_cells_to_persist([](const sim::Point& point) { return std::abs(point.y) < 0.7 * point.x; });
}

TEST_F(MissingReturns, FogKeepsCellsLethal) {
  expect_lethal_cells_to_persist([](const sim::Point& point) { return std::hypot(point.x, point.y) > 4; });
}

TEST_F(MissingReturns, DarkObjectsStayLethal) {
  expect_lethal_cells_to_persist([](const sim::Point& point) { return point.object_id != 0; });
}

TEST_F(MissingReturns, RemovedObjectsClearWithinTenFrames) {
  EXPECT_GT(mapper().compute_lethal_fraction(kObjectArea), 0.05);
  for (int frame = 0; frame < 10; ++frame) mapper().process_scene({});
  EXPECT_EQ(mapper().compute_lethal_fraction(kObjectArea), 0);
}

}  // namespace
}  // namespace tussock::test
