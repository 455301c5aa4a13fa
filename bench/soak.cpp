// Soak test: processes a long drive with scans of varying size, and fails if memory use grows.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <print>
#include <random>
#include <vector>

#include "common/angles.h"
#include "common/statistics.h"
#include "process_usage.h"
#include "support/poses.h"
#include "support/scans.h"

namespace tussock::bench {
namespace {

constexpr int kFrameCount = 20000;
constexpr int kWarmUpFrameCount = 500;
constexpr double kMaxGrowthMb = 1;

std::vector<sim::Scan> simulate_track_scans() {
  const sim::Scene scene = sim::demo_scene();
  sim::ScanOptions options;
  options.order = sim::PointOrder::kFiring;
  std::vector<sim::Scan> scans;
  for (int x_m = -30; x_m <= 30; x_m += 4) {
    const sim::Pose pose = sim::pose_above(scene.ground, scene.ground.get_track_center(x_m));
    scans.push_back(sim::scan(scene, sim::make_uniform_lidar(16, 5, -25, 1024), pose, options));
  }
  return scans;
}

/// The robot drives on a circle, so that the map window shifts in every direction.
WorldPose compute_pose(double time_s) {
  constexpr double kRadiusM = 300;
  constexpr double kSpeedMPerS = 2;
  const double yaw_rad = kSpeedMPerS * time_s / kRadiusM;
  return test::to_world_pose(
      {{kRadiusM * std::sin(yaw_rad), -kRadiusM * std::cos(yaw_rad), 0}, 0, 0, degrees(yaw_rad)});
}

/// Returns whether the test passed.
bool run_soak_test() {
  const std::vector<sim::Scan> scans = simulate_track_scans();
  Config config = test::make_cpu_config(Method::kLearned);
  config.map.size_m = 24;
  config.terrain.grid.reach_m = 12;
  Pipeline pipeline(config);
  std::mt19937 rng(1);
  std::vector<double> times_ms(kFrameCount);
  std::vector<std::size_t> point_counts(kFrameCount);
  std::size_t warm_pipeline_bytes = 0;
  double warm_resident_mb = 0;
  double max_resident_mb = 0;
  int mapped_frame_count = 0;
  bool is_memory_constant = true;
  for (int i = 0; i < kFrameCount; ++i) {
    Frame frame{scans[i % scans.size()].view()};
    if (i > 0) frame.cloud.size -= rng() % (frame.cloud.size * 3 / 4);
    frame.time_s = 0.1 * i;
    frame.T_world_robot = compute_pose(*frame.time_s);
    point_counts[i] = frame.cloud.size;
    times_ms[i] = measure_cpu_time_ms([&] {
      const Result& result = pipeline.process(frame);
      if (result.status == Status::kOk && result.map_status == MapStatus::kUpdated) ++mapped_frame_count;
    });
    if (i < kWarmUpFrameCount) {
      warm_pipeline_bytes = pipeline.memory_bytes();
      warm_resident_mb = get_resident_memory_mb();
    }
    is_memory_constant = is_memory_constant && pipeline.memory_bytes() == warm_pipeline_bytes;
    max_resident_mb = std::max(max_resident_mb, get_resident_memory_mb());
  }
  std::println("{} frames of {} to {} points; {} were usable and updated the map", kFrameCount,
               std::ranges::min(point_counts), std::ranges::max(point_counts), mapped_frame_count);
  std::println("CPU time: median {:.2f} ms, 99.9th percentile {:.2f} ms, maximum {:.2f} ms, first frame {:.2f} ms",
               compute_median(times_ms), select_quantile(std::vector(times_ms), 0.999), std::ranges::max(times_ms),
               times_ms[0]);
  std::println("Pipeline memory: {:.1f} MB after {} frames, {} afterwards",
               static_cast<double>(warm_pipeline_bytes) / kBytesPerMegabyte, kWarmUpFrameCount,
               is_memory_constant ? "constant" : "NOT constant");
  std::println("Resident memory: {:.1f} MB after {} frames, maximum {:.1f} MB", warm_resident_mb, kWarmUpFrameCount,
               max_resident_mb);
  return is_memory_constant && max_resident_mb <= warm_resident_mb + kMaxGrowthMb &&
         mapped_frame_count > 0.99 * kFrameCount;
}

}  // namespace
}  // namespace tussock::bench

int main() try { return tussock::bench::run_soak_test() ? 0 : 1; } catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
