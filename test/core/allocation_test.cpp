// A separate executable, because it counts every allocation in the process, including those of the OpenMP runtime.
#include <gtest/gtest.h>

#include <atomic>

#include "support/camera_frames.h"
#include "support/moving_objects_drive.h"
#include "support/poses.h"
#include "support/scans.h"
#include "support/terrain_models.h"

namespace {
std::atomic<long> allocation_count{0};
std::atomic<long> failing_allocation_index{0};  ///< The value of `allocation_count` at which an allocation fails.
}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are glibc's.
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) noexcept {
  return ++allocation_count == failing_allocation_index ? nullptr : __libc_malloc(size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return ++allocation_count == failing_allocation_index ? nullptr : __libc_memalign(alignment, size);
}

void* memalign(std::size_t alignment, std::size_t size) noexcept { return aligned_alloc(alignment, size); }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace tussock::test {
namespace {

TEST(Allocation, FramesDoNotAllocateAfterReserve) {
  const sim::Scan larger = make_scan(sim::forest_scene(), sim::make_uniform_lidar(32, 10, -25, 720));
  const sim::Scan smaller = make_scan(sim::open_road_scene(), sim::make_uniform_lidar(32, 10, -25, 720));
  for (const int thread_count : {1, 2}) {
    Config config = make_cpu_config(Method::kLearned);
    config.threads = thread_count;
    Pipeline pipeline(config);
    const long at_start = allocation_count;
    pipeline.reserve({get_small_scan().view()}, larger.points.size());
    const long after_reserve = allocation_count;
    for (const sim::Scan* scan : {&larger, &smaller, &get_small_scan()}) pipeline.process({scan->view()});
    pipeline.process({sim::Scan{}.view()});
    EXPECT_EQ(allocation_count, after_reserve) << thread_count << " threads";
    EXPECT_GT(after_reserve, at_start);
  }
}

TEST(Allocation, FailingMountingCheckDoesNotAllocate) {
  Config config = make_cpu_config(Method::kLearned);
  config.lidar.roll_deg = 180;
  Pipeline pipeline(config);
  pipeline.reserve({get_small_scan().view()});
  const long after_reserve = allocation_count;
  const Status status = pipeline.process({get_small_scan().view()}).status;
  EXPECT_EQ(allocation_count, after_reserve);
  EXPECT_EQ(status, Status::kWrongMounting);
}

TEST(Allocation, UnusableScansAllocateOnlyWhenTheLayoutSearchRepeats) {
  const auto make_scaled_scan = [](std::size_t return_count, float scale) {
    sim::Scan scan = get_small_scan();
    for (std::size_t i = 0; i < scan.points.size(); ++i) {
      sim::Point& point = scan.points[i];
      for (float* coordinate : {&point.x, &point.y, &point.z}) *coordinate *= i < return_count ? scale : 0;
    }
    return scan;
  };
  Pipeline pipeline(make_cpu_config(Method::kLearned));
  for (const auto& [scan, expected_status] : {std::pair{make_scaled_scan(0, 1), Status::kEmpty},
                                              {make_scaled_scan(100, 1), Status::kTooFewPoints},
                                              {make_scaled_scan(kMaxPoints, 1000), Status::kWrongUnits}}) {
    std::vector<int> allocating_frames;
    for (int frame = 0; frame < 10; ++frame) {
      const long before = allocation_count;
      EXPECT_EQ(pipeline.process({scan.view()}).status, expected_status);
      if (allocation_count != before) allocating_frames.push_back(frame);
    }
    EXPECT_EQ(allocating_frames, (std::vector{0, 1, 3, 7}));
  }
  EXPECT_EQ(pipeline.process({get_small_scan().view()}).status, Status::kOk);
}

TEST(Allocation, FailureThrowsErrorAndNextFrameIsCorrect) {
  const sim::Scan scan = make_scan(sim::demo_scene(), sim::make_uniform_lidar(4, -15, -30, 80));
  Config config = make_cpu_config(Method::kLearned);
  config.obstacles.max_range_m = config.terrain.grid.reach_m = config.map.size_m = 4;
  Pipeline reference_pipeline(config);
  const Result& expected = reference_pipeline.process({scan.view()});
  int error_count = 0;
  for (long nth = 1;; nth += 3) {
    std::optional<Pipeline> pipeline;
    const long before = allocation_count;
    failing_allocation_index = before + nth;
    try {
      pipeline.emplace(config).process({scan.view()});
    } catch (const Error& error) {
      error_count += std::strstr(error.what(), "out of host memory") != nullptr ? 1 : 0;
    }
    failing_allocation_index = 0;
    if (allocation_count < before + nth) break;
    ASSERT_TRUE(!pipeline || have_equal_bytes(pipeline->process({scan.view()}), expected)) << "allocation " << nth;
  }
  EXPECT_GT(error_count, 100);
}

TEST(Allocation, TwoLidarsUpdateTheMapWithoutAllocating) {
  Config config = make_cpu_config(Method::kLearned);
  config.more_lidars.resize(1);
  const sim::Scan other = make_scan(sim::forest_scene(), sim::make_uniform_lidar(16, 15, -15, 360));
  Frame frames[] = {{get_small_scan().view()}, {other.view()}};
  frames[1].lidar = 1;
  Pipeline pipeline(config);
  for (const Frame& frame : frames) pipeline.reserve(frame);
  const long after_reserve = allocation_count;
  const std::size_t bytes = pipeline.memory_bytes();
  MapStatus status = MapStatus::kOff;
  for (int i = 0; i < 6; ++i) {
    Frame& frame = frames[i % 2];
    frame.T_world_robot = to_world_pose({{0.5 * i, 0, 0}, 1.0 * i, 0, 3.0 * i});
    frame.time_s = 0.05 * i;
    status = pipeline.process(frame).map_status;
  }
  pipeline.reset_map();
  EXPECT_EQ(allocation_count, after_reserve);
  EXPECT_EQ(status, MapStatus::kUpdated);
  EXPECT_EQ(pipeline.memory_bytes(), bytes);
}

TEST(Allocation, FramesWithMovingObjectsAndPoseErrorDoNotAllocate) {
  const std::vector<DriveFrame> drive = simulate_moving_objects_drive();
  Pipeline pipeline(make_drive_config());
  pipeline.reserve(drive[0].view(), 2 * drive[0].scan.points.size());
  const long after_reserve = allocation_count;
  DriveCoverage coverage;
  for (const DriveFrame& frame : drive) coverage.add_result(pipeline.process(frame.view()));
  EXPECT_EQ(allocation_count, after_reserve);
  coverage.expect_complete();
}

TEST(Allocation, KittiSizedTerrainFrameDoesNotAllocateAndFits128Megabytes) {
  Config config = make_cpu_config(Method::kLearned);
  config.threads = 2;
  config.cameras = {sim::pinhole_camera(1242, 375, 82)};
  config.terrain.model = make_placeholder_model(4, TerrainFeatures::Set::kRich);
  const sim::Scan scan = make_scan(sim::open_road_scene(), sim::hdl64());
  const sim::Photo image = make_textured_photo(1242, 375);
  const Frame frame{scan.view(), {image.view()}};
  Pipeline placeholder_pipeline(config);
  placeholder_pipeline.process(frame);
  config.terrain.model = make_random_model(placeholder_pipeline.terrain_samples(), 4, TerrainFeatures::Set::kRich);

  for (const Smoothing smoothing : {Smoothing::kCrf, Smoothing::kMrf, Smoothing::kNone}) {
    config.terrain.field.smoothing = smoothing;
    Pipeline pipeline(config);
    pipeline.reserve({scan.view()});
    pipeline.classify_image(image.view());
    const long after_reserve = allocation_count;
    const CameraStatus camera = pipeline.process(frame).cameras[0];
    pipeline.process({scan.view()});
    pipeline.classify_image(image.view());
    EXPECT_EQ(allocation_count, after_reserve);
    EXPECT_EQ(camera, CameraStatus::kOk);
    EXPECT_LT(pipeline.memory_bytes(), 128'000'000U);
  }
}

}  // namespace
}  // namespace tussock::test
