#include "reference/cell_network.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "tussock/obstacle_model.h"

namespace tussock::reference {
namespace {

using Channels = std::vector<std::int64_t>;

Channels compute_weighted_sums(const CellNetwork::Layer& layer, const Channels& inputs) {
  Channels sums(layer.biases.begin(), layer.biases.end());
  for (std::size_t output = 0; output < sums.size(); ++output)
    sums[output] =
        std::inner_product(inputs.begin(), inputs.end(), &layer.weights[output * inputs.size()], sums[output]);
  return sums;
}

void apply_hidden_layer(const CellNetwork::Layer& layer, std::vector<Channels>& cells) {
  for (Channels& channels : cells) {
    channels = compute_weighted_sums(layer, channels);
    for (std::int64_t& value : channels) value = std::clamp<std::int64_t>(value / 1024, 0, 2047);
  }
}

/// Appends to the channels of each cell the first ones of its four groups of neighbours.
std::vector<Channels> pool_neighbors(const std::vector<Channels>& cells, const ObstacleSamples& samples) {
  constexpr std::size_t kGroupCount = 4;
  constexpr std::size_t kMessageChannelCount = 16;
  std::vector<Channels> pooled = cells;
  std::span<const int> remaining = samples.neighbors;
  for (std::size_t group = 0; group < kGroupCount * cells.size(); ++group) {
    const int count = samples.neighbor_counts.at(group);
    for (std::size_t channel = 0; channel < kMessageChannelCount; ++channel) {
      std::int64_t sum = 0;
      for (const int neighbor : remaining.first(count)) sum += cells[neighbor][channel];
      pooled[group / kGroupCount].push_back(sum * (32767 / (count + 1)) / 32768);
    }
    remaining = remaining.subspan(count);
  }
  return pooled;
}

}  // namespace

Eigen::MatrixXf evaluate_network(const CellNetwork& network, const ObstacleSamples& samples) {
  std::vector<Channels> cells(samples.cell_values.size() / ObstacleModel::kCellFeatureCount);
  for (const std::vector<std::uint8_t>* values : {&samples.cell_values, &samples.shape_values}) {
    for (std::size_t i = 0; i < values->size(); ++i)
      cells[i / (values->size() / cells.size())].push_back(std::int64_t{8} * (*values)[i]);
  }
  for (std::size_t layer = 0; layer + 1 < network.layers.size(); ++layer) {
    if (layer >= 2) cells = pool_neighbors(cells, samples);
    apply_hidden_layer(network.layers[layer], cells);
  }
  Eigen::MatrixXf log_odds(int{ObstacleModel::kCellOutputCount}, std::ssize(cells));
  for (Eigen::Index cell = 0; cell < log_odds.cols(); ++cell) {
    const Channels sums = compute_weighted_sums(network.layers.back(), cells[cell]);
    for (int output = 0; output < log_odds.rows(); ++output)
      log_odds(output, cell) = static_cast<float>(sums[output]) / (128 * 1024);
  }
  return log_odds;
}

}  // namespace tussock::reference
