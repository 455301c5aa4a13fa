// Measures the CPU time that each adapter adds to a frame on one thread. Adapter calls alternate with frames, so the
// caches are as cold as on a robot.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "adapters/make_message.h"
#include "adapters/ros2_messages.h"
#include "process_usage.h"
#include "sim/photo.h"
#include "sim/scenes.h"
#include "tussock/adapters/eigen.h"
#include "tussock/adapters/ros_opencv.h"
#include "tussock/pipeline.h"

namespace tussock::bench {
namespace {

namespace ros2 = test::ros2;

const sim::Scan& get_organised_scan() {
  static const sim::Scene kScene = sim::demo_scene();
  static const sim::Scan kScan =
      sim::scan(kScene, sim::hdl64(), sim::pose_above(kScene.ground), {sim::PointOrder::kRowMajor, true});
  return kScan;
}

void time_adapter(
    benchmark::State& state, const std::function<Frame()>& convert_input,
    const std::function<void(const Result&)>& convert_output = [](const Result&) {},
    const std::vector<Camera>& cameras = {}) {
  Config config;
  config.backend = Backend::kCpu;
  config.threads = 1;
  config.cameras = cameras;
  Pipeline pipeline(config);
  convert_output(pipeline.process(convert_input()));
  double adapter_ms = 0;
  double frame_ms = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const double start_ms = get_cpu_time_ms();
    const Frame frame = convert_input();
    const double process_start_ms = get_cpu_time_ms();
    const Result& result = pipeline.process(frame);
    const double process_end_ms = get_cpu_time_ms();
    convert_output(result);
    adapter_ms += process_start_ms - start_ms + get_cpu_time_ms() - process_end_ms;
    frame_ms += process_end_ms - process_start_ms;
  }
  state.counters["adapter_ms"] = {adapter_ms, benchmark::Counter::kAvgIterations};
  state.counters["frame_ms"] = {frame_ms, benchmark::Counter::kAvgIterations};
  state.counters["added_percent"] = 100 * adapter_ms / frame_ms;
}

void time_ros_input(benchmark::State& state, std::uint32_t padding_bytes) {
  const auto message = test::make_cloud_message<ros2::PointCloud2>(get_organised_scan(), 64, padding_bytes);
  CloudBuffer buffer;
  time_adapter(state, [&] { return Frame{cloud_view(message, buffer)}; });
}

void time_ros_input_and_output(benchmark::State& state) {
  const auto message = test::make_cloud_message<ros2::PointCloud2>(get_organised_scan(), 64);
  CloudBuffer buffer;
  ros2::PointCloud2 labelled_cloud;
  ros2::OccupancyGrid grid;
  time_adapter(
      state, [&] { return Frame{cloud_view(message, buffer)}; },
      [&](const Result& result) {
        write_labelled_cloud(message, result, labelled_cloud);
        write_occupancy_grid(result, grid);
      });
}

void time_column_major_input(benchmark::State& state) {
  Eigen::MatrixX4f points(get_organised_scan().points.size(), 4);
  Eigen::Index row = 0;
  for (const sim::Point& point : get_organised_scan().points)
    points.row(row++) << point.x, point.y, point.z, point.intensity;
  CloudBuffer buffer;
  time_adapter(state, [&] { return Frame{cloud_view_of_rows(points, buffer)}; });
}

void time_raw_image_input(benchmark::State& state, RawFormat format) {
  const Camera camera = sim::pinhole_camera(1240, 376, 82);
  cv::Mat raw_image(camera.height, camera.width, format == RawFormat::kUyvy ? CV_8UC2 : CV_8UC1);
  cv::randu(raw_image, cv::Scalar::all(80), cv::Scalar::all(160));
  cv::setNumThreads(1);
  cv::Mat buffer;
  const auto convert_input = [&] {
    return Frame{get_organised_scan().view(), {image_view(raw_image, format, buffer)}};
  };
  time_adapter(state, convert_input, [](const Result&) {}, {camera});
}

BENCHMARK_CAPTURE(time_ros_input, in_place, 0)->Name("ros_in/in_place");
BENCHMARK_CAPTURE(time_ros_input, padded_rows, 64)->Name("ros_in/padded_rows");
BENCHMARK(time_ros_input_and_output)->Name("ros_in_and_out");
BENCHMARK(time_column_major_input)->Name("eigen_column_major");
BENCHMARK_CAPTURE(time_raw_image_input, bayer, RawFormat::kBayerRggb)->Name("opencv_raw/bayer");
BENCHMARK_CAPTURE(time_raw_image_input, uyvy, RawFormat::kUyvy)->Name("opencv_raw/uyvy");

}  // namespace
}  // namespace tussock::bench

BENCHMARK_MAIN();
