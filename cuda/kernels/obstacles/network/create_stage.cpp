#include <cstddef>
#include <vector>

#include "kernels/obstacles/network/stage.h"
#include "tussock/obstacle_model.h"

namespace tussock {
namespace {

static_assert(kNetworkOutputCount == ObstacleModel::kCellOutputCount);

LayerView upload_layer(const CellNetwork::Layer& layer, const LayerShape& shape, MemoryResource& memory) {
  const int word_count = shape.output_count / 2;
  const auto get_output = [&](int position) { return 2 * (position % word_count) + position / word_count; };
  std::vector<int> weights;
  for (int input = 0; input < shape.input_count; input += 2) {
    for (int position = 0; position < shape.output_count; ++position) {
      const int index = get_output(position) * shape.input_count + input;
      weights.push_back((layer.weights[index] & 0xFFFF) | layer.weights[index + 1] << 16);
    }
  }
  std::vector<int> biases(shape.output_count);
  for (int position = 0; position < shape.output_count; ++position)
    biases[position] = layer.biases[get_output(position)];
  return {memory.allocate_copy(weights), memory.allocate_copy(biases)};
}

}  // namespace

NetworkStage create_network_stage(const CellNetwork& network, int max_seed_count, MemoryResource& memory) {
  NetworkStage stage{};
  for (int i = 0; i < kNetworkLayerCount; ++i)
    stage.params.layers[i] = upload_layer(network.layers[i], kLayerShapes[i], memory);
  const std::size_t capacity = std::size_t{kTileSampleCount} * get_tile_count(max_seed_count);
  for (int*& channels : stage.buffers.channels) channels = memory.allocate<int>(capacity * kChannelWordCount);
  for (float*& log_odds : stage.buffers.log_odds) log_odds = memory.allocate<float>(capacity);
  stage.buffers.solid_votes = memory.allocate<int>(1 + capacity);
  return stage;
}

}  // namespace tussock
