#include "tussock/pipeline.h"

#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "core/models/model_file.h"
#include "fuzz/targets.h"
#include "support/random_network.h"
#include "tussock/obstacle_model.h"
#include "tussock/terrain_model.h"

namespace tussock::fuzz {
namespace {

constexpr int kImageSide = 32;
constexpr ModelKind kObstacleFile{"OBST", "obstacles", 2};
constexpr ModelKind kTerrainFile{"TERR", "terrain", 2};

void require(bool condition, const char* invariant) {
  if (!condition) throw std::logic_error(invariant);
}

Forest make_small_forest(int feature_count, int output_count) {
  Forest forest{feature_count, Forest::kMinDepth, 1, 0.01F, std::vector<float>(output_count), {}, {}};
  forest.splits.resize(output_count * (forest.leaves_per_tree() - 1), {1, 100});
  forest.leaves.resize(output_count * forest.leaves_per_tree(), 7);
  return forest;
}

ObstacleModel make_small_obstacle_model(CellNetwork network = {}) {
  ObstacleModel model;
  model.network = std::move(network);
  model.cells = make_small_forest(ObstacleModel::kCellFeatureCount, ObstacleModel::kCellOutputCount);
  model.pixels = make_small_forest(ObstacleModel::kPixelFeatureCount, 1);
  return model;
}

TerrainModel make_small_terrain_model() {
  const auto make_classifier = [](int feature_count) {
    const std::vector<float> values(2 * feature_count, 9);
    return SensorClassifier{{0, 1}, make_small_forest(feature_count, 2), values, values, 3};
  };
  TerrainModel model;
  model.classes = {"grass", "road"};
  model.lidar = make_classifier(lidar_feature_count(model.features));
  model.image = make_classifier(image_feature_count(model.features));
  return model;
}

/// Enables every stage, at sizes that are small enough for instrumented code.
Config make_small_config() {
  Config config;
  config.threads = 1;
  config.obstacles.model = std::make_shared<ObstacleModel>(make_small_obstacle_model());
  config.terrain.model = std::make_shared<TerrainModel>(make_small_terrain_model());
  config.terrain.grid.reach_m = 4;
  config.map.size_m = 10;
  config.map.cell_size_m = 0.4F;
  Camera& camera = config.cameras.emplace_back(Camera{kImageSide, kImageSide, 16, 16, 16, 16, {}, {}, {}, 0});
  constexpr float kForwardFacing[3][4] = {{0, -1, 0, 0}, {0, 0, -1, 0}, {1, 0, 0, 0}};
  std::memcpy(camera.T_camera_lidar.rows, kForwardFacing, sizeof kForwardFacing);
  return config;
}

/// Returns `x y z intensity ring time` for a sector of level ground, with a wall in one half.
std::vector<float> make_small_scan() {
  std::vector<float> values;
  for (int column = 0; column < 48; ++column) {
    for (int ring = 0; ring < 12; ++ring) {
      const float azimuth = 0.05F * static_cast<float>(column - 24);
      const float slope = -0.6F + 0.045F * static_cast<float>(ring);
      const float distance_m = std::min(-1 / slope, column < 24 ? 3.0F : 20.0F);
      values.insert(values.end(), {distance_m * std::cos(azimuth), distance_m * std::sin(azimuth), distance_m * slope,
                                   0.3F, static_cast<float>(ring), 0.001F * static_cast<float>(column)});
    }
  }
  return values;
}

/// Returns a value with an arbitrary bit pattern, which may be NaN.
template <class Number>
Number consume_raw_value(FuzzedDataProvider& input) {
  Number number{};
  input.ConsumeData(&number, sizeof number);
  return number;
}

/// Random bytes rarely form a usable scan, so the input is a list of mutations of a valid frame. An empty input leaves
/// the frame valid.
Status process_mutated_frame(Pipeline& pipeline, FuzzedDataProvider& input) {
  std::vector<float> values = make_small_scan();
  std::vector<std::uint8_t> pixels(3 * kImageSide * kImageSide);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = i * 37;
  Frame frame{CloudView::xyzi(values.data(), values.size() / 6)};
  frame.cloud.stride_bytes = 6 * sizeof(float);
  frame.images[0] = ImageView::packed(pixels.data(), kImageSide, kImageSide, PixelFormat::kRgb);
  WorldPose& pose = frame.T_world_robot.emplace();
  const auto consume_index = [&](std::size_t end) { return input.ConsumeIntegralInRange<std::size_t>(0, end - 1); };
  const auto consume_field = [&](std::uint32_t offset_bytes) {
    return Field{static_cast<FieldType>(consume_index(11)), offset_bytes};
  };
  const auto mutate_values = [&](auto mutation) {
    const std::size_t step = 1 + consume_index(72);
    for (std::size_t i = consume_index(values.size()), remaining_count = 1 + consume_index(values.size());
         i < values.size() && remaining_count > 0; --remaining_count) {
      mutation(values[i]);
      i += step;
    }
  };
  for (std::size_t mutation = 0; (mutation = consume_index(12)) != 0;) {
    if (mutation == 1) {
      mutate_values([replacement = consume_raw_value<float>(input)](float& value) { value = replacement; });
    }
    if (mutation == 2) mutate_values([operand = consume_raw_value<float>(input)](float& value) { value *= operand; });
    if (mutation == 3) {
      mutate_values([operand = input.ConsumeFloatingPointInRange(-9.0F, 9.0F)](float& value) { value += operand; });
    }
    if (mutation == 4) frame.cloud.size = consume_index(values.size() / 6);
    if (mutation == 5) frame.cloud.ring = {FieldType::kFloat32, 16};
    if (mutation == 6) frame.cloud.time = {FieldType::kFloat32, 20};
    if (mutation == 7) {
      *input.PickValueInArray({&frame.cloud.intensity, &frame.cloud.ring, &frame.cloud.time}) = consume_field(16);
    }
    if (mutation == 8) pose.rows[consume_index(3)][consume_index(4)] = consume_raw_value<double>(input);
    if (mutation == 9) frame.time_s = consume_raw_value<double>(input);
    if (mutation == 10) frame.velocity = consume_raw_value<Twist>(input);
    if (mutation == 11) frame.images[0].data = nullptr;
  }

  const Result& result = pipeline.process(frame);
  require(result.label.size() == frame.cloud.size, "every point has a label");
  for (const Label label : result.label) require(static_cast<int>(label) < kLabelCount, "labels are valid enumerators");
  for (const float score : result.score) require(score >= 0 && score <= 1, "scores are 0 to 1");
  for (const std::int8_t cost : result.map.cost) require(cost >= -1 && cost <= 100, "costs are -1 to 100");
  return result.status;
}

void run_process(const std::string& bytes) {
  FuzzedDataProvider input(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  Config config = make_small_config();
  config.obstacles.method = input.PickValueInArray({Method::kLearned, Method::kPaper, Method::kScatter});
  config.terrain.field.smoothing = input.PickValueInArray({Smoothing::kCrf, Smoothing::kMrf, Smoothing::kNone});
  config.terrain.grid.base = input.PickValueInArray({GridBase::kGroundSurface, GridBase::kPlane});
  if (input.ConsumeBool()) {
    static const auto kNetworkModel =
        std::make_shared<ObstacleModel>(make_small_obstacle_model(test::make_random_network()));
    config.obstacles.model = kNetworkModel;
  }
  Pipeline pipeline(config);
  process_mutated_frame(pipeline, input);
  if (input.remaining_bytes() > 0) process_mutated_frame(pipeline, input);
}

std::vector<std::string> make_process_seeds() {
  Pipeline pipeline(make_small_config());
  FuzzedDataProvider empty_input(nullptr, 0);
  require(process_mutated_frame(pipeline, empty_input) == Status::kOk, "the unmutated frame has the status ok");
  // FuzzedDataProvider reads integers from the end. The last seed selects the network.
  return {std::string(64, '\0'), std::string(8, '\0') + "\6\5\2\1\1\1",
          std::string(60, '\0') + '\1' + std::string(3, '\0')};
}

/// The input is a payload, to which a valid header and checksum are added. One in `kLoadsPerRun` of the models that
/// load is also run.
template <class Model>
void run_model(const ModelKind& kind, const std::string& payload, Model (*decode)(std::string_view),
               std::shared_ptr<const Model>& (*get_model_member)(Config&)) {
  constexpr std::size_t kLoadsPerRun = 256;
  // An input with the magic number is a complete file, which exercises the container parser.
  if (payload.starts_with("TUSSOCK")) return void(decode(payload));
  const std::string file = pack_model_file(kind, payload);
  const auto model = std::make_shared<Model>(decode(file));
  require(encode(*model) == file, "encoding a decoded model gives the same bytes");
  if (std::hash<std::string>{}(payload) % kLoadsPerRun != 0) return;
  Config config = make_small_config();
  get_model_member(config) = model;
  Pipeline pipeline(config);
  FuzzedDataProvider empty_input(nullptr, 0);
  process_mutated_frame(pipeline, empty_input);
}

void run_obstacle_model(const std::string& bytes) {
  run_model<ObstacleModel>(kObstacleFile, bytes, decode_obstacle_model,
                           [](Config& config) -> auto& { return config.obstacles.model; });
}

void run_terrain_model(const std::string& bytes) {
  run_model<TerrainModel>(kTerrainFile, bytes, decode_terrain_model,
                          [](Config& config) -> auto& { return config.terrain.model; });
}

std::vector<std::string> make_model_seeds(const ModelKind& kind, const std::string& file) {
  return {file, std::string(unpack_model_file(kind, file).payload)};
}

std::vector<std::string> make_obstacle_model_seeds() {
  std::vector<std::string> seeds = make_model_seeds(kObstacleFile, encode(make_small_obstacle_model()));
  // Version 1 has the same payload without the network's layer count.
  const std::string version_1_payload = seeds.back().substr(0, seeds.back().size() - sizeof(std::uint32_t));
  seeds.push_back(pack_model_file({"OBST", "obstacles", 1}, version_1_payload));
  for (std::string& seed :
       make_model_seeds(kObstacleFile, encode(make_small_obstacle_model(test::make_random_network()))))
    seeds.push_back(std::move(seed));
  return seeds;
}

}  // namespace

Targets make_pipeline_targets() {
  return {{"obstacle_model", {run_obstacle_model, make_obstacle_model_seeds}},
          {"terrain_model",
           {run_terrain_model, [] { return make_model_seeds(kTerrainFile, encode(make_small_terrain_model())); }}},
          {"process", {run_process, make_process_seeds}}};
}

}  // namespace tussock::fuzz
