// The map's metrics, on maps and labels that are built by hand.
#include "eval/map_evaluator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <numbers>
#include <optional>
#include <set>
#include <vector>

#include "eval/reachability.h"
#include "eval/trail_length.h"
#include "eval/truth_class.h"

namespace tussock::eval {
namespace {

/// A free map of 25 x 25 m around the origin, with cell centers at multiples of 0.25 m.
class MapScore : public testing::Test {
 protected:
  static constexpr int kSide = 100;
  static constexpr double kCellSizeM = 0.25;
  static constexpr std::uint16_t kMovingCar = 252, kPerson = 30, kBuilding = 50, kVegetation = 70, kGrass = 72;

  MapScore() {
    map_.rows = map_.columns = kSide;
    map_.cell_size_m = kCellSizeM;
    map_.origin_x_m = map_.origin_y_m = -12.625;
    map_.cost = {costs_.data(), costs_.size()};
    map_.terrain = {terrain_.data(), terrain_.size()};
    config_.robot.length_m = 1.25F;
    config_.robot.width_m = 0.75F;
  }

  int get_cell(double x_m, double y_m) const { return static_cast<int>(map_.index_at(x_m, y_m).value()); }

  /// The limits are inclusive cell centers.
  std::set<int> get_cells(double min_x_m, double max_x_m, double min_y_m, double max_y_m) const {
    std::set<int> cells;
    for (int row = get_cell(0, min_y_m) / kSide; row <= get_cell(0, max_y_m) / kSide; ++row) {
      for (int column = get_cell(min_x_m, 0) % kSide; column <= get_cell(max_x_m, 0) % kSide; ++column) {
        cells.insert(row * kSide + column);
      }
    }
    return cells;
  }

  void set_costs(const std::set<int>& cells, std::int8_t cost) {
    for (const int cell : cells) costs_[cell] = cost;
  }

  bool is_reachable(double x_m, double y_m, double start_yaw_rad = 0) const {
    return find_reachable_cells(map_, config_.robot, {0, 0}, start_yaw_rad)[get_cell(x_m, y_m)];
  }

  /// Adds a point to the next frame, in the lidar's frame. The ground is 1.5 m below the lidar.
  void add_point(double x_m, double y_m, double height_m, std::uint16_t id) {
    for (const double value : {x_m, y_m, height_m - 1.5, 0.0}) frame_.scan.values.push_back(static_cast<float>(value));
    ids_.push_back(id);
  }

  /// Evaluates the added points with the robot at (`x_m`, `y_m`) in the world frame.
  const MapMetrics& add_frame(double x_m = 0, double y_m = 0, MapStatus status = MapStatus::kUpdated) {
    if (!evaluator_) {
      MapTruthOptions options = make_map_truth_options(config_.robot);
      options.terrain_classes.point_id_to_class[kRoadId] = 1;
      options.terrain_classes.point_id_to_class[kGrass] = 2;
      evaluator_.emplace(config_, options);
    }
    frame_.T_world_robot = Eigen::Isometry3d(Eigen::Translation3d(x_m, y_m, 0));
    result_.map_status = status;
    evaluator_->add_frame(frame_, ids_, result_);
    frame_ = {};
    ids_.clear();
    return evaluator_->evaluation().last_scan;
  }

  std::vector<std::int8_t> costs_ = std::vector<std::int8_t>(kSide * kSide);
  std::vector<std::uint8_t> terrain_ = std::vector<std::uint8_t>(kSide * kSide);
  Result result_;
  Map& map_ = result_.map;
  Config config_;
  io::FrameData frame_;
  std::vector<std::uint16_t> ids_;
  std::optional<MapEvaluator> evaluator_;
};

TEST_F(MapScore, ReachableAreaExcludesDisconnectedAndUnknownCells) {
  std::ranges::fill(costs_, kUnknownCost);
  set_costs(get_cells(-2, 2.75, -1, 1.75), kHighestFreeCost);
  set_costs(get_cells(5, 10, -5, 5), 0);
  EXPECT_EQ(add_frame().path.reachable_m2.compute(), 5 * 3);
  costs_[get_cell(0, 0)] = kLethalCost;
  EXPECT_EQ(add_frame().path.reachable_m2.compute(), 0);
}

TEST_F(MapScore, ReachableAreaEndsAtTheMapBorder) { EXPECT_EQ(add_frame().path.reachable_m2.compute(), 25 * 25); }

TEST_F(MapScore, RobotRotatesToPassAGapOfItsWidth) {
  set_costs(get_cells(-12.5, 12.25, 3, 3), kLethalCost);
  set_costs(get_cells(4, 4.5, 3, 3), 0);
  EXPECT_TRUE(is_reachable(0, 6));
  config_.robot.width_m = 0.8F;
  EXPECT_FALSE(is_reachable(0, 6));
}

TEST_F(MapScore, LongRobotCannotTurnInANarrowCorridor) {
  std::ranges::fill(costs_, kLethalCost);
  set_costs(get_cells(-3, 3, -0.25, 0.25), 0);
  set_costs(get_cells(2.5, 3, 0, 5), 0);
  EXPECT_TRUE(is_reachable(3, 0, -std::numbers::pi));
  EXPECT_FALSE(is_reachable(3, 0, std::numbers::pi / 2));
  EXPECT_FALSE(is_reachable(2.75, 4));
  config_.robot.length_m = 0.75F;
  EXPECT_TRUE(is_reachable(2.75, 4));
}

TEST_F(MapScore, WallAcrossThePathIsLethalAndLimitsTheReachableFraction) {
  EXPECT_FALSE(add_frame(-5.125).path.path_reachable.compute());
  EXPECT_EQ(add_frame(0).path.path_reachable.compute(), 1);
  set_costs(get_cells(-3, -2.25, -12.5, 12.25), kLethalCost);
  const PathMetrics path = add_frame(4.875).path;
  EXPECT_NEAR(path.path_m.sum, 10, 1e-9);
  EXPECT_NEAR(path.path_lethal_m.sum, 1, 0.07);
  EXPECT_NEAR(path.path_reachable.compute().value(), 0.7, 0.007);
  EXPECT_NEAR(evaluator_->evaluation().all_scans.path.path_lethal_m.compute().value(), 1.0 / 3, 0.03);
}

TEST_F(MapScore, PathExcludesPoseNoiseAndPartsThatLeftTheMap) {
  for (const double x_m : {-10.0, -10.05, -10.0, -10.05}) EXPECT_EQ(add_frame(x_m).path.path_m.sum, 0);
  map_.origin_x_m += 10;
  EXPECT_NEAR(add_frame(10).path.path_m.sum, 12.625, 0.07);
}

TEST_F(MapScore, MapResetDiscardsThePathAndTheLabels) {
  add_point(5, 0, 0, kRoadId);
  add_frame(0, 0, MapStatus::kStarted);
  add_point(5, 0, 0, kRoadId);
  const MapMetrics metrics = add_frame(3, 0, MapStatus::kPoseJumped);
  EXPECT_EQ(metrics.path.path_m.sum, 0);
  EXPECT_EQ(metrics.labels.open_road.free.weight, 1);
  EXPECT_EQ(evaluator_->evaluation().reset_count, 1U);
}

TEST_F(MapScore, OpenRoadExcludesCellsNearNonGroundPointsOfAnyScan) {
  for (const double x_m : {4, 5, 6, 7, 8}) add_point(x_m, 0, 0, kRoadId);
  add_point(9, 0, 0, kGrass);
  add_point(4, 0.5, 1, kPerson);
  add_point(5, 0.75, 1, kBuilding);
  add_point(6, 0, 4, kVegetation);
  add_frame();
  map_.origin_x_m += 1;
  costs_[get_cell(4, 0)] = costs_[get_cell(5, 0)] = kLethalCost;
  costs_[get_cell(6, 0)] = kUnknownCost;
  add_point(7, 0, 0, kRoadId);
  const LabelMetrics labels = add_frame(1).labels;
  EXPECT_EQ(labels.open_road.lethal.compute(), 0.25);
  EXPECT_EQ(labels.open_road.free.compute(), 0.5);
  EXPECT_EQ(labels.open_ground.lethal.compute(), 0.2);
}

TEST_F(MapScore, ObstacleCellsAreSolidPointsWithinTheHeightLimits) {
  config_.robot.height_m = 1.2F;
  add_point(5, 0, 0, kGrass);
  for (const double y_m : {0.0, 0.25, 0.5, 0.75}) add_point(5, y_m, 1, kBuilding);
  add_point(6, 0, 0.3, kBuilding);
  add_point(6, 1, 1.3, kBuilding);
  add_point(6, 2, 1, kVegetation);
  set_costs(get_cells(5, 5, 0, 0.25), kLethalCost);
  costs_[get_cell(5, 0.5)] = kUnknownCost;
  const CostFractions obstacles = add_frame().labels.obstacles;
  EXPECT_EQ(obstacles.free.compute(), 0.25);
  EXPECT_EQ(obstacles.lethal.compute(), 0.5);
}

TEST_F(MapScore, WrongTerrainComparesWithTheMostFrequentClass) {
  for (const std::uint16_t id : {kGrass, kGrass, std::uint16_t{kRoadId}}) {
    for (const double x_m : {4, 5, 6, 7, 8}) add_point(x_m, 0, 0, id);
  }
  terrain_[get_cell(4, 0)] = 1;
  for (const double x_m : {5, 6, 7}) terrain_[get_cell(x_m, 0)] = 2;
  EXPECT_EQ(add_frame().labels.wrong_terrain.compute(), 0.25);
}

TEST_F(MapScore, PointsAndPathAreTransformedByTheMountingAndTheLevelling) {
  config_.lidar.yaw_deg = 90;
  config_.lidar.position_m = {1, 0, 0};
  map_.T_map_world = Eigen::Isometry3d(Eigen::AngleAxisd(std::numbers::pi, Eigen::Vector3d::UnitX()));
  costs_[get_cell(1, -7)] = costs_[get_cell(0, -1)] = kLethalCost;
  add_frame();
  add_point(5, 0, 0, kRoadId);
  const MapMetrics metrics = add_frame(0, 2);
  EXPECT_EQ(metrics.labels.open_road.lethal.compute(), 1);
  EXPECT_NEAR(metrics.path.path_lethal_m.sum, kCellSizeM, 1e-9);
}

TEST_F(MapScore, TrailExcludesTheObjectItselfAndStaticObstacles) {
  config_.robot.max_foliage_height_m = 1;
  for (int i = 0; i <= 24; ++i) add_point(2 + i * kCellSizeM, 0, 1, i % 2 == 0 ? kPerson : kMovingCar);
  add_point(2, 0, 0, kGrass);
  add_point(1.5, 0, 1, kBuilding);
  add_point(4, 0, 0.8, kVegetation);
  set_costs(get_cells(0, 10, 0, 0), kLethalCost);
  EXPECT_EQ(add_frame().labels.trail_m.sum, 0);
  add_point(8, 0, 1, kPerson);
  EXPECT_EQ(add_frame().labels.trail_m.sum, 5.25);  // The cells from 2.25 to 7.25 m.
  set_costs(get_cells(3, 4.75, 0, 0), 0);
  add_point(8, 0, 1, kPerson);
  EXPECT_EQ(add_frame().labels.trail_m.sum, 3.25);
}

TEST_F(MapScore, TrailLengthFollowsCurvesAndHardlyDependsOnWidth) {
  EXPECT_NEAR(measure_trail_length_m(map_, get_cells(0, 9.75, 0, 0.5)), 10, 0.25);
  std::set<int> u_turn = get_cells(0, 4, 0, 0);
  u_turn.merge(get_cells(0, 0, 0, 4));
  u_turn.merge(get_cells(4, 4, 0, 4));
  EXPECT_NEAR(measure_trail_length_m(map_, u_turn), 12, 0.25);
  EXPECT_EQ(measure_trail_length_m(map_, {kSide - 1, kSide}), 2 * kCellSizeM);
}

}  // namespace
}  // namespace tussock::eval
