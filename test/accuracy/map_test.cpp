// Accuracy of the cost map on labelled real scans.
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <format>
#include <string_view>

#include "eval/map_evaluator.h"
#include "io/point_labels.h"
#include "io/poses.h"
#include "support/baseline.h"
#include "support/real_data.h"
#include "support/scans.h"
#include "tussock/terrain_model.h"

namespace tussock::test {
namespace {

// Requirements, as fractions of the cells that `make_requirement_options` selects.
constexpr double kMinSolidLethalFraction = 0.97;
constexpr double kMinRoadFreeFraction = 0.95;
constexpr double kMaxRoadLethalFraction = 0.005;

enum class MapMemory { kKept, kResetEachFrame };

/// Obstacles are 0.3 m to the robot's height. Open road is 5 to 15 m away, and 0.5 m from every non-ground point.
eval::MapTruthOptions make_requirement_options(const RobotConfig& robot) {
  eval::MapTruthOptions options;
  options.min_obstacle_height_m = 0.3;
  options.max_obstacle_height_m = robot.height_m;
  options.min_road_range_m = 5;
  options.max_road_range_m = 15;
  options.margin_m = 0.5;
  options.max_non_ground_height_m = INFINITY;
  options.min_unlabelled_range_m = 0;
  return options;
}

eval::MapEvaluation evaluate_map(const std::filesystem::path& path, MapMemory memory) {
  const Config config = make_cpu_config(Method::kLearned);
  io::Sequence sequence = io::list_sequence_without_cameras(path);
  io::read_poses(path, config.lidar, sequence);
  Pipeline pipeline(config);
  eval::MapEvaluator evaluator(config, make_requirement_options(config.robot));
  io::FrameData frame;
  for (const io::FrameFiles& files : sequence.frames) {
    if (memory == MapMemory::kResetEachFrame) pipeline.reset_map();
    io::read_frame(files, {}, frame);
    evaluator.add_frame(frame, io::read_class_ids(files.labels, frame.scan.size()), io::process_frame(pipeline, frame));
  }
  return evaluator.evaluation();
}

/// The map's baselines are measured with the models trained on real data, which a build may leave out.
void expect_map_baseline(std::string_view name, double measured) {
  if (built_in_terrain_model() != nullptr) expect_baseline(name, measured);
}

TEST(MapAccuracy, SolidObstaclesAreLethalAfterOneFrame) {
  REQUIRE_REAL_DATA();
  for (const std::string_view data_set : kLidarDataSets) {
    eval::Mean lethal;
    for (const std::filesystem::path& sequence : list_sequences(data_set)) {
      lethal += evaluate_map(sequence, MapMemory::kResetEachFrame).all_scans.labels.obstacles.lethal;
    }
    EXPECT_GE(lethal.compute().value(), kMinSolidLethalFraction) << data_set;
    expect_map_baseline(std::format("map.{}.solid_lethal", data_set), lethal.compute().value());
  }
}

TEST(MapAccuracy, AccumulatedMapFreesRoadWithoutLosingObstacles) {
  REQUIRE_REAL_DATA();
  const std::filesystem::path sequence = get_data_directory() / "kitti/06";
  const eval::LabelMetrics accumulated = evaluate_map(sequence, MapMemory::kKept).last_scan.labels;
  const eval::LabelMetrics single_frame = evaluate_map(sequence, MapMemory::kResetEachFrame).last_scan.labels;
  EXPECT_GE(accumulated.open_road.free.compute().value(), kMinRoadFreeFraction);
  EXPECT_LT(accumulated.open_road.lethal.compute().value(), kMaxRoadLethalFraction);
  EXPECT_GE(accumulated.obstacles.lethal.compute().value(), single_frame.obstacles.lethal.compute().value());
  expect_map_baseline("map.kitti/06.road_free", accumulated.open_road.free.compute().value());
  expect_map_baseline("map.kitti/06.road_lethal", accumulated.open_road.lethal.compute().value());
}

}  // namespace
}  // namespace tussock::test
