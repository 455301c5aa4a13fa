#include "cuda/backend_test.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <span>
#include <string_view>
#include <vector>

#include "cuda/call_spy.h"
#include "eval/result_difference.h"
#include "sim/scenes.h"
#include "tussock/details.h"
#include "tussock/obstacle_samples.h"
#include "tussock/terrain_samples.h"

namespace tussock::test {
namespace {

bool is_gpu_required() {
  const char* value = std::getenv("TUSSOCK_REQUIRE_GPU");
  return kIsEmulated || (value != nullptr && std::string_view(value) == "1");
}

template <class T>
std::vector<T> copy_to_host(Span<T> values, Memory memory) {
  if (memory == Memory::kHost || values.empty()) return {values.begin(), values.end()};
  std::vector<T> copy(values.size());
  const gpu::Stream stream = gpu::make_stream();
  gpu::check_cuda(
      cudaMemcpyAsync(copy.data(), values.data(), copy.size() * sizeof(T), cudaMemcpyDeviceToHost, stream.get()),
      "copy a result");
  gpu::check_cuda(cudaStreamSynchronize(stream.get()), "copy a result");
  return copy;
}

/// Reports the first element whose `projection` differs in any bit.
template <class T, class Projection = std::identity>
void expect_same_bytes(const char* name, const std::vector<T>& actual, const std::vector<T>& expected,
                       Projection projection = {}) {
  ASSERT_EQ(actual.size(), expected.size()) << name;
  const auto are_identical = [](const auto& a, const auto& b) {
    return std::ranges::equal(std::as_bytes(std::span(&a, 1)), std::as_bytes(std::span(&b, 1)));
  };
  const auto mismatch = std::ranges::mismatch(actual, expected, are_identical, projection, projection).in1;
  EXPECT_TRUE(mismatch == actual.end()) << name << " first differs at index " << mismatch - actual.begin() << " of "
                                        << actual.size();
}

void expect_same_arrays(const ResultArrays& actual, const ResultArrays& expected) {
  const auto compare = [&](const char* name, auto actual_values, auto expected_values) {
    expect_same_bytes(name, copy_to_host(actual_values, actual.memory), copy_to_host(expected_values, expected.memory));
  };
  compare("label", actual.label, expected.label);
  compare("score", actual.score, expected.score);
  compare("terrain_grid.obstacle", actual.terrain_grid.obstacle, expected.terrain_grid.obstacle);
  compare("terrain_grid.terrain", actual.terrain_grid.terrain, expected.terrain_grid.terrain);
  compare("terrain_grid.confidence", actual.terrain_grid.confidence, expected.terrain_grid.confidence);
  compare("terrain", actual.terrain, expected.terrain);
  compare("map.cost", actual.map.cost, expected.map.cost);
  compare("map.ground_z_m", actual.map.ground_z_m, expected.map.ground_z_m);
  compare("map.slope_deg", actual.map.slope_deg, expected.map.slope_deg);
  compare("map.step_cm", actual.map.step_cm, expected.map.step_cm);
  compare("map.solid", actual.map.solid, expected.map.solid);
  compare("map.foliage_height_cm", actual.map.foliage_height_cm, expected.map.foliage_height_cm);
  compare("map.terrain", actual.map.terrain, expected.map.terrain);
  compare("map.confidence", actual.map.confidence, expected.map.confidence);
  compare("map.age_s", actual.map.age_s, expected.map.age_s);
  compare("map.moving", actual.map.moving, expected.map.moving);
  EXPECT_TRUE(eval::are_bitwise_equal(actual.map.T_map_world, expected.map.T_map_world)) << "map.T_map_world differs";
}

}  // namespace

void BackendTest::SetUp() {
  get_call_spy() = {};
  try {
    const Pipeline pipeline(make_backend_config(Backend::kCuda));
  } catch (const Error& error) {
    if (is_gpu_required()) FAIL() << error.what();
    GTEST_SKIP() << error.what();
  }
}

sim::Scan make_small_scan(const sim::ScanOptions& options, double x_m) {
  static const sim::Scene scene = sim::demo_scene();
  sim::Lidar lidar = sim::make_uniform_lidar(12, 2, -20, 360);
  lidar.dropout_probability = 0.02;
  return sim::scan(scene, lidar, sim::pose_above(scene.ground, scene.ground.get_track_center(x_m)), options);
}

Config make_backend_config(Backend backend, Config config) {
  config.backend = backend;
  config.threads = 1;
  // This response curve separates foliage from obstacles even in the sparse cells of a small scan.
  config.hough.foliage_response.fill({0.4F, 0.45F, 0.5F, 0.55F, 0.6F, 0.65F, 0.7F});
  if (kIsEmulated) config.terrain.grid.reach_m = 8;
  return config;
}

const Result& BackendPair::process_and_compare(const Frame& frame) {
  const Result& actual = gpu.process(frame);
  expect_same_results(actual, cpu.process(frame));
  expect_same_details(gpu.details(), cpu.details());
  if (keeps_samples) expect_same_samples(gpu.obstacle_samples(), cpu.obstacle_samples());
  expect_same_samples(gpu.terrain_samples(), cpu.terrain_samples());
  return actual;
}

void expect_same_results(const Result& actual, const Result& expected) {
  EXPECT_STREQ(name_of(actual.status), name_of(expected.status));
  EXPECT_STREQ(name_of(actual.map_status), name_of(expected.map_status));
  EXPECT_EQ(actual.label_counts, expected.label_counts);
  EXPECT_EQ(actual.lidar_height_m, expected.lidar_height_m);
  EXPECT_EQ(actual.range_noise_m, expected.range_noise_m);
  EXPECT_EQ(actual.score_odds_factor, expected.score_odds_factor);
  EXPECT_EQ(actual.ground_intensity, expected.ground_intensity);
  EXPECT_EQ(actual.cameras, expected.cameras);
  EXPECT_TRUE(eval::are_bitwise_equal(actual.pose_correction, expected.pose_correction)) << "pose_correction differs";
  expect_same_arrays(actual, expected);
}

void expect_same_samples(const TerrainSamples& actual, const TerrainSamples& expected) {
  expect_same_bytes("point_to_cell", actual.point_to_cell, expected.point_to_cell);
  expect_same_bytes("lidar.cells", actual.lidar.cells, expected.lidar.cells);
  expect_same_bytes("lidar.values", actual.lidar.values, expected.lidar.values);
  expect_same_bytes("image.cells", actual.image.cells, expected.image.cells);
  expect_same_bytes("image.values", actual.image.values, expected.image.values);
  expect_same_bytes("colours", actual.colours, expected.colours);
  expect_same_bytes("lidar.margins", actual.lidar.margins, expected.lidar.margins);
  expect_same_bytes("image.margins", actual.image.margins, expected.image.margins);
}

void expect_same_samples(const ObstacleSamples& actual, const ObstacleSamples& expected) {
  const auto compare_pixels = [&](const char* name, auto member) {
    expect_same_bytes(name, actual.pixels, expected.pixels, member);
  };
  expect_same_bytes("occluded_points", actual.occluded_points, expected.occluded_points);
  expect_same_bytes("cell_values", actual.cell_values, expected.cell_values);
  expect_same_bytes("neighbor_counts", actual.neighbor_counts, expected.neighbor_counts);
  expect_same_bytes("neighbors", actual.neighbors, expected.neighbors);
  expect_same_bytes("shape_values", actual.shape_values, expected.shape_values);
  compare_pixels("pixel.point", &ObstacleSamples::Pixel::point);
  compare_pixels("pixel.cell", &ObstacleSamples::Pixel::cell);
  compare_pixels("pixel.cell_log_odds", &ObstacleSamples::Pixel::cell_log_odds);
  compare_pixels("pixel.refined", &ObstacleSamples::Pixel::refined);
  expect_same_bytes("pixel_values", actual.pixel_values, expected.pixel_values);
}

// The members are in pipeline order, so that the first failure identifies the faulty stage.
void expect_same_details(const Details& actual, const Details& expected) {
  const auto compare_pixels = [&](const char* name, auto member) {
    expect_same_bytes(name, actual.pixels, expected.pixels, member);
  };
  compare_pixels("pixel.point", &Details::Pixel::point);
  compare_pixels("pixel.position_m", &Details::Pixel::position_m);
  compare_pixels("pixel.range_m", &Details::Pixel::range_m);
  compare_pixels("pixel.height_m", &Details::Pixel::height_m);
  compare_pixels("pixel.kind", &Details::Pixel::kind);
  compare_pixels("pixel.connected", &Details::Pixel::connected);
  compare_pixels("pixel.edge_pixels", &Details::Pixel::edge_pixels);
  compare_pixels("pixel.normal", &Details::Pixel::normal);
  compare_pixels("pixel.steepness_deg", &Details::Pixel::steepness_deg);

  const auto compare_cells = [&](const char* name, auto member) {
    expect_same_bytes(name, actual.cells, expected.cells, member);
  };
  compare_cells("cell.point", &Details::Cell::point);
  compare_cells("cell.centre_m", &Details::Cell::centre_m);
  compare_cells("cell.pixels", &Details::Cell::pixels);
  compare_cells("cell.response", &Details::Cell::response);
  compare_cells("cell.scatter", &Details::Cell::scatter);
  compare_cells("cell.evidence", &Details::Cell::evidence);
}

void expect_graph_within_limits(const GraphShape& graph) {
  // Each node on the critical path adds its launch latency to the frame, and each node adds to the host's launch time.
  constexpr std::size_t kMaxCriticalPathLength = 30;
  constexpr std::size_t kMaxNodeCount = 60;
  EXPECT_GT(graph.critical_path_length, 1U);
  EXPECT_LE(graph.critical_path_length, kMaxCriticalPathLength);
  EXPECT_LE(graph.node_count, kMaxNodeCount);
  EXPECT_LT(graph.critical_path_length, graph.node_count) << "the graph has no branches";
}

void expect_error(const std::function<void()>& action, const std::string& substring) {
  try {
    action();
    ADD_FAILURE() << "no error was thrown; expected a message that contains: " << substring;
  } catch (const Error& error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, substring, std::string(error.what()));
  }
}

}  // namespace tussock::test
