// Measures CPU time and memory for worst-case geometry, for large inputs, and at the size limits.
#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <format>
#include <iostream>
#include <print>
#include <random>
#include <string_view>
#include <utility>
#include <vector>

#include "common/statistics.h"
#include "process_usage.h"
#include "support/camera_frames.h"
#include "support/scans.h"
#include "tussock/limits.h"

namespace tussock::bench {
namespace {

using sim::Point;
using sim::RingField;
using sim::Scan;

Config make_stress_config() { return test::make_cpu_config(Method::kLearned); }
Scan scan_demo_scene(const sim::Lidar& lidar) { return test::make_scan(sim::demo_scene(), lidar); }

float draw_uniform(float min_value, float max_value) {
  static std::mt19937 rng(1);
  return std::uniform_real_distribution<float>(min_value, max_value)(rng);
}

float compute_range_m(const Point& point) { return std::hypot(point.x, point.y, point.z); }

void set_position(Point& point, float x, float y, float z) {
  point.x = x;
  point.y = y;
  point.z = z;
}

/// Moves `point` along its beam to `max_range_m`, if it is farther than that.
void clamp_range(Point& point, float max_range_m) {
  const float scale = std::min(1.0F, max_range_m / compute_range_m(point));
  set_position(point, scale * point.x, scale * point.y, scale * point.z);
}

/// A worst-case geometry, produced by moving each point of a normal scan.
struct WorstCase {
  const char* name;
  void (*move_point)(Point&);
};

const WorstCase kWorstCases[] = {
    {"all in one cell",
     [](Point& p) { set_position(p, draw_uniform(5, 5.2F), draw_uniform(0, 0.2F), draw_uniform(-1.5F, -1.3F)); }},
    {"all in one pixel",
     [](Point& p) {
       const float x = draw_uniform(1, 25);
       set_position(p, x, 0, -0.05F * x);
     }},
    {"wall 0.6 m ahead", [](Point& p) { clamp_range(p, compute_range_m(p) * 0.6F / std::max(p.x, 0.6F)); }},
    {"wall 0.6 m all round", [](Point& p) { clamp_range(p, compute_range_m(p) * 0.6F / std::hypot(p.x, p.y)); }},
    {"thicket, 1 to 3 m", [](Point& p) { clamp_range(p, draw_uniform(1, 3)); }},
    {"thicket, 3 to 12 m", [](Point& p) { clamp_range(p, draw_uniform(3, 12)); }},
    {"noise along the beams", [](Point& p) { clamp_range(p, draw_uniform(0.5F, 30)); }},
    {"white noise",
     [](Point& p) { set_position(p, draw_uniform(-20, 20), draw_uniform(-20, 20), draw_uniform(-20, 20)); }},
};

struct FrameTimes {
  double mean_ms = 0;
  double max_ms = 0;
  Status last_status = Status::kOk;
};

/// Processes `normal_scan` untimed, and then measures the CPU time of frames that cycle through `scans`.
FrameTimes time_scans(const Scan& normal_scan, const std::vector<Scan>& scans, RingField ring_field) {
  constexpr std::size_t kFrameCount = 64;
  Pipeline pipeline(make_stress_config());
  pipeline.process({normal_scan.view(ring_field)});
  FrameTimes times;
  for (std::size_t i = 0; i < kFrameCount; ++i) {
    const Frame frame{scans[i % scans.size()].view(ring_field)};
    const double time_ms = measure_cpu_time_ms([&] { times.last_status = pipeline.process(frame).status; });
    times.mean_ms += time_ms / kFrameCount;
    times.max_ms = std::max(times.max_ms, time_ms);
  }
  return times;
}

/// Returns whether the mean time of every worst case is at most `kMaxSlowdown` times that of a normal frame.
bool check_worst_cases() {
  constexpr double kMaxSlowdown = 3;
  const Scan normal_scan = scan_demo_scene(sim::hdl64());
  const Scan other_layout_scan = scan_demo_scene(sim::os1_128());
  bool has_passed = true;
  for (const RingField ring_field : {RingField::kPresent, RingField::kAbsent}) {
    const double normal_ms = time_scans(normal_scan, {normal_scan}, ring_field).mean_ms;
    std::println("{} points {} ring ids: a normal frame takes {:.1f} ms", normal_scan.points.size(),
                 ring_field == RingField::kPresent ? "with" : "without", normal_ms);
    const auto check_case = [&](std::string_view name, const std::vector<Scan>& scans) {
      const FrameTimes times = time_scans(normal_scan, scans, ring_field);
      const double slowdown = times.mean_ms / normal_ms;
      std::println("  {:<24} mean {:6.1f} ms ({:4.1f} x), maximum {:6.1f} ms, {}", name, times.mean_ms, slowdown,
                   times.max_ms, name_of(times.last_status));
      has_passed = has_passed && slowdown <= kMaxSlowdown;
    };
    for (const WorstCase& worst_case : kWorstCases) {
      std::vector<Scan> scans(4, normal_scan);
      for (Scan& scan : scans) std::ranges::for_each(scan.points, worst_case.move_point);
      check_case(worst_case.name, scans);
    }
    check_case("two alternating layouts", {other_layout_scan, normal_scan});
  }
  return has_passed;
}

/// Prints the CPU time of the first call of `process`, the median of `repeat_count` further calls, and the memory of
/// `pipeline`. Returns the last result.
const Result& report_usage(std::string_view name, const Pipeline& pipeline, const std::invocable auto& process,
                           int repeat_count = 5) {
  const Result* result = nullptr;
  const double first_ms = measure_cpu_time_ms(process);
  std::vector<double> times_ms(repeat_count);
  for (double& time_ms : times_ms) time_ms = measure_cpu_time_ms([&] { result = &process(); });
  std::println("{:<40} first {:7.1f} ms, then {:7.1f} ms, {:6.1f} MB, {}", name, first_ms, compute_median(times_ms),
               static_cast<double>(pipeline.memory_bytes()) / kBytesPerMegabyte, name_of(result->status));
  return *result;
}

void report_scan_usage(std::string_view name, const Scan& scan, const Config& config) {
  Pipeline pipeline(config);
  report_usage(name, pipeline, [&]() -> const Result& { return pipeline.process({scan.view()}); });
}

void report_scaling() {
  const Scan normal_scan = scan_demo_scene(sim::make_uniform_lidar(64, 2, -24, 2048));
  for (const Scan& scan : {normal_scan, scan_demo_scene(sim::make_uniform_lidar(200, 2, -24, 6554))}) {
    report_scan_usage(std::format("{} points", scan.points.size()), scan, make_stress_config());
  }
  Config large_map_config = make_stress_config();
  large_map_config.map.size_m *= std::sqrt(10.0F);
  report_scan_usage("ten times the map's cells", normal_scan, large_map_config);
  Config large_grid_config = make_stress_config();
  large_grid_config.terrain.grid.reach_m *= std::sqrt(10.0F);
  report_scan_usage("ten times the grid's cells", normal_scan, large_grid_config);
  for (const auto& [width, height] : {std::pair(1920, 1080), std::pair(6072, 3416)}) {
    const sim::Photo image = test::make_textured_photo(width, height);
    Pipeline pipeline(make_stress_config());
    report_usage(std::format("image of {} x {}", width, height), pipeline,
                 [&]() -> const Result& { return pipeline.classify_image(image.view()); });
  }
}

/// Prints the fraction of the indices below `count` that satisfy `is_match`, and returns whether it is at least
/// `min_fraction`.
bool check_agreement(std::string_view description, std::size_t count, double min_fraction,
                     const std::predicate<std::size_t> auto& is_match) {
  std::size_t match_count = 0;
  for (std::size_t i = 0; i < count; ++i) match_count += is_match(i) ? 1 : 0;
  const double fraction = static_cast<double>(match_count) / static_cast<double>(count);
  std::println("  {:.2f}% of {} {}", 100 * fraction, count, description);
  return fraction >= min_fraction;
}

bool check_max_point_count(const Scan& scan) {
  Pipeline reference_pipeline(make_stress_config());
  const Result& expected = reference_pipeline.process({scan.view()});
  // The scan follows a padding of no-returns, so that its points have the highest indices.
  const std::size_t offset = kMaxPoints - scan.points.size();
  Scan large_scan{std::vector<Point>(kMaxPoints)};
  std::ranges::copy(scan.points, large_scan.points.begin() + static_cast<std::ptrdiff_t>(offset));
  Pipeline pipeline(make_stress_config());
  const auto process = [&]() -> const Result& { return pipeline.process({large_scan.view()}); };
  const Result& padded = report_usage("maximum point count, padded scan", pipeline, process, 1);
  const bool padded_scan_agrees =
      check_agreement("points keep their label and terrain", scan.points.size(), 0.99, [&](std::size_t i) {
        return padded.label[offset + i] == expected.label[i] && padded.terrain[offset + i] == expected.terrain[i];
      });
  for (std::size_t i = 0; i < kMaxPoints; ++i) large_scan.points[i] = scan.points[i % scan.points.size()];
  pipeline = Pipeline(make_stress_config());
  const Result& repeated = report_usage("maximum point count, repeated scan", pipeline, process, 1);
  const auto has_same_label = [&](std::size_t i) {
    return repeated.label[i] == expected.label[i % scan.points.size()];
  };
  return check_agreement("points keep their label", kMaxPoints, 0.97, has_same_label) && padded_scan_agrees;
}

/// The image repeats one tile, so the cells of its lower half must have the classes of its upper half.
bool check_max_pixel_count(const Scan& scan) {
  constexpr int kHeight = kMaxImagePixels / kMaxImageSide;
  constexpr int kTileSide = 512;
  const sim::Photo tile = test::make_textured_photo(kTileSide, kTileSide);
  sim::Photo image{kMaxImageSide, kHeight, std::vector<std::uint8_t>(3 * kMaxImagePixels), {}};
  for (std::size_t i = 0; i < kMaxImagePixels; i += kTileSide) {
    std::copy_n(&tile.rgb[3 * kTileSide * (i / kMaxImageSide % kTileSide)], 3 * kTileSide, &image.rgb[3 * i]);
  }
  Config config = make_stress_config();
  config.terrain.field.smoothing = Smoothing::kNone;  // The CRF's random numbers depend on the cell index.
  config.cameras = {sim::pinhole_camera(kMaxImageSide, kHeight, 120)};
  Pipeline pipeline(config);
  const auto classify = [&]() -> const Result& { return pipeline.classify_image(image.view()); };
  const Span<std::uint8_t> terrain =
      report_usage("maximum pixel count, image only", pipeline, classify, 1).terrain_grid.terrain;
  const std::size_t half_count = terrain.size() / 2;
  const auto has_same_class = [&](std::size_t i) { return terrain[i] != 0 && terrain[i] == terrain[half_count + i]; };
  const bool halves_agree = check_agreement("cells have one class in both halves", half_count, 0.98, has_same_class);
  pipeline = Pipeline(config);
  const auto process = [&]() -> const Result& { return pipeline.process({scan.view(), {image.view()}}); };
  const Result& result = report_usage("maximum pixel count, with a scan", pipeline, process, 1);
  return result.cameras[0] == CameraStatus::kOk && halves_agree;
}

bool check_max_map_and_grid_size(const Scan& scan) {
  Config config = make_stress_config();
  config.map.cell_size_m = 0.125F;
  config.map.size_m = 48;
  Pipeline reference_pipeline(config);
  const Result& expected = reference_pipeline.process({scan.view()});
  config.map.size_m = kMaxMapSide * config.map.cell_size_m;
  config.terrain.grid.reach_m = 100;
  Pipeline pipeline(config);
  const auto process = [&]() -> const Result& { return pipeline.process({scan.view()}); };
  const Result& actual = report_usage("maximum map and grid size", pipeline, process, 1);
  const std::size_t side = expected.map.columns;
  const std::size_t margin = (kMaxMapSide - side) / 2;
  const auto has_same_cost = [&](std::size_t i) {
    return actual.map.cost[(margin + i / side) * kMaxMapSide + margin + i % side] == expected.map.cost[i];
  };
  const auto has_same_terrain = [&](std::size_t i) {
    return expected.terrain[i] == 0 || actual.terrain[i] == expected.terrain[i];
  };
  return check_agreement("map cells keep their cost", side * side, 0.99, has_same_cost) &&
         check_agreement("points keep their terrain", scan.points.size(), 0.97, has_same_terrain);
}

/// Returns whether the results at each size limit agree with those of a small input.
bool check_limits() {
  const Scan scan = scan_demo_scene(sim::hdl64());
  const bool points_passed = check_max_point_count(scan);
  const bool pixels_passed = check_max_pixel_count(scan);
  return check_max_map_and_grid_size(scan) && points_passed && pixels_passed;
}

}  // namespace
}  // namespace tussock::bench

int main(int argc, char** argv) try {
  using namespace tussock::bench;
  const std::string_view mode = argc == 2 ? argv[1] : "";
  if (mode == "hostile") return check_worst_cases() ? 0 : 1;
  if (mode == "limits") return check_limits() ? 0 : 1;
  if (mode == "scaling") {
    report_scaling();
    return 0;
  }
  std::cerr << "Usage: tussock_stress hostile|limits|scaling\n";
  return 2;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
