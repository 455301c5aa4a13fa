// A short drive that uses the map's pose refinement, its tracker and its search for hidden objects.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "sim/disturbances.h"
#include "support/poses.h"
#include "support/scans.h"

namespace tussock::test {

struct DriveFrame {
  sim::Scan scan;
  WorldPose T_world_robot;
  double time_s = 0;

  Frame view() const {
    Frame frame{scan.view()};
    frame.T_world_robot = T_world_robot;
    frame.time_s = time_s;
    return frame;
  }
};

inline Config make_drive_config() {
  Config config = make_cpu_config(Method::kLearned);
  config.terrain.enabled = false;
  config.obstacles.max_range_m = 8;
  config.map.size_m = 14;
  return config;
}

/// The robot drives past tall grass with noisy poses. An adult follows it, and a child walks under its lowest beam.
inline std::vector<DriveFrame> simulate_moving_objects_drive() {
  constexpr int kFrameCount = 12;
  constexpr double kFramePeriodS = 0.2;
  const sim::Lidar lidar = sim::make_uniform_lidar(16, -4, -23, 360);
  sim::RandomGenerator rng(1);
  std::vector<DriveFrame> drive;
  for (int frame = 0; frame < kFrameCount; ++frame) {
    const double time_s = kFramePeriodS * frame;
    sim::Scene scene;
    sim::add_tall_grass(scene, {2, 4}, 1, 0.6);
    sim::add_pole(scene, {3, -3.5});
    sim::add_person(scene, {-4.6 + 1.3 * time_s, 0});
    sim::add_person(scene, {5.6 - 1.2 * time_s, 0.3}, 0, 0.8);
    const sim::Pose pose{{time_s, 0, 1.5}};
    const sim::ScanOptions options{.seed = static_cast<std::uint64_t>(frame)};
    drive.push_back({sim::scan(scene, lidar, pose, options), to_world_pose(sim::add_pose_noise(pose, rng)), time_s});
  }
  return drive;
}

/// Records which features of the map a drive has used, to guard against a test of trivial results.
class DriveCoverage {
 public:
  /// Does not allocate.
  void add_result(const Result& result) {
    const Map& map = result.map;
    observed_cell_count_ += std::ranges::count(map.moving, kObservedMovingObject);
    possible_cell_count_ += std::ranges::count(map.moving, kPossibleMovingObject);
    foliage_cell_count_ += std::ranges::count_if(map.foliage_height_cm, [](int height_cm) { return height_cm > 0; });
    if (result.map_status != MapStatus::kUpdated) ++reset_count_;
    if (result.pose_correction) max_pitch_deg_ = std::max(max_pitch_deg_, std::abs(result.pose_correction->pitch_deg));
  }

  void expect_complete() const {
    EXPECT_GT(observed_cell_count_, 10);
    EXPECT_GT(possible_cell_count_, 10);
    EXPECT_GT(foliage_cell_count_, 10);
    EXPECT_GT(max_pitch_deg_, 0.3);
    EXPECT_EQ(reset_count_, 1);
  }

 private:
  long observed_cell_count_ = 0;
  long possible_cell_count_ = 0;
  long foliage_cell_count_ = 0;
  int reset_count_ = 0;
  float max_pitch_deg_ = 0;
};

}  // namespace tussock::test
