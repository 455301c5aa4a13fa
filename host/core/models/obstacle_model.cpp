#include "tussock/obstacle_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/models/built_in.h"
#include "core/models/forest.h"
#include "core/models/model_file.h"
#include "kernels/obstacles/network/layout.h"

namespace tussock {
namespace {

constexpr ModelKind kObstacleModelKind{"OBST", "obstacles", 2};

void validate_network(const CellNetwork& network) {
  if (network.empty()) return;
  require_valid_model(network.layers.size() == kLayerShapes.size(), "the network has the wrong number of layers");
  for (std::size_t i = 0; i < kLayerShapes.size(); ++i) {
    const auto& [weights, biases] = network.layers[i];
    require_valid_model(std::cmp_equal(biases.size(), kLayerShapes[i].output_count) &&
                            weights.size() == biases.size() * kLayerShapes[i].input_count,
                        "a layer of the network has the wrong size");
    const auto is_weight_in_range = [](int weight) { return std::abs(weight) <= kMaxWeight; };
    const auto is_bias_in_range = [](int bias) { return bias >= -kMaxBias && bias <= kMaxBias; };
    require_valid_model(
        std::ranges::all_of(weights, is_weight_in_range) && std::ranges::all_of(biases, is_bias_in_range),
        "a weight or a bias of the network is out of range");
  }
}

}  // namespace

template <class Archive>
void serialize(Archive& archive, CellNetwork::Layer& layer) {
  archive(layer.weights, layer.biases);
}

template <class Archive>
void serialize(Archive& archive, ObstacleModel& model) {
  archive(model.training_data, model.center_weight, model.adjacent_weight, model.slender_weight, model.gain,
          model.offset, model.cells, model.pixels);
  if (archive.has_version(2)) {
    archive(model.network.layers);
  } else if (model.pixels.features == PixelFeature::kRangeNoise) {
    model.pixels.features = PixelFeature::kCount;  // Version 2 appended features.
  }
}

void validate(const ObstacleModel& model) {
  require_valid_model(model.cells.outputs() == ObstacleModel::kCellOutputCount && model.pixels.outputs() <= 1,
                      "the forest cells must have two outputs, and the forest pixels at most one");
  for (const float weight : {model.center_weight, model.slender_weight, model.gain}) {
    require_valid_model(weight >= 0.001F && weight <= 100,
                        "center_weight, slender_weight and gain must be from 0.001 to 100");
  }
  require_valid_model(model.adjacent_weight >= 0 && model.adjacent_weight <= 100,
                      "adjacent_weight must be from 0 to 100");
  require_valid_model(std::abs(model.offset) <= 100, "offset must be from -100 to 100");
  validate(model.cells, ObstacleModel::kCellFeatureCount);
  validate(model.pixels, model.pixels.outputs() == 0 ? model.pixels.features : ObstacleModel::kPixelFeatureCount);
  validate_network(model.network);
}

std::string encode(const ObstacleModel& model) { return encode_model(kObstacleModelKind, model); }

ObstacleModel decode_obstacle_model(std::string_view bytes) {
  return decode_model<ObstacleModel>(kObstacleModelKind, bytes);
}

std::shared_ptr<const ObstacleModel> load_obstacle_model(const std::string& path) {
  return load_model<ObstacleModel>(kObstacleModelKind, path);
}

std::shared_ptr<const ObstacleModel> built_in_obstacle_model() {
  const std::string_view real_data_bytes = get_built_in_obstacles_bytes();
  return std::make_shared<ObstacleModel>(
      decode_obstacle_model(real_data_bytes.empty() ? get_built_in_obstacles_simulated_bytes() : real_data_bytes));
}

}  // namespace tussock
