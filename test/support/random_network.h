// Untrained networks, for tests that must not depend on the built-in model.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#include "kernels/obstacles/network/layout.h"
#include "sim/random.h"
#include "tussock/obstacle_model.h"

namespace tussock::test {

/// Returns a network that reads every feature. Some of its activations are zero, and some saturate.
inline CellNetwork make_random_network() {
  sim::RandomGenerator rng(1);
  CellNetwork network;
  for (const auto& [input_count, output_count] : kLayerShapes) {
    const double gain = network.layers.size() == kHeadLayer ? 0.5 : 2.5;
    const auto max_weight = static_cast<int>(gain * (1 << kWeightBits) / std::sqrt(input_count));
    constexpr int kMaxBiasMagnitude = 1 << (kWeightBits + kActivationBits);
    CellNetwork::Layer& layer = network.layers.emplace_back();
    for (int i = 0; i < input_count * output_count; ++i)
      layer.weights.push_back(static_cast<std::int16_t>(rng.uniform_int(-max_weight, max_weight)));
    for (int i = 0; i < output_count; ++i)
      layer.biases.push_back(rng.uniform_int(-kMaxBiasMagnitude, kMaxBiasMagnitude));
  }
  return network;
}

/// Returns a model without trees or smoothing, so that a cell's log odds are exactly the output of `network`.
inline ObstacleModel make_network_only_model(CellNetwork network = make_random_network()) {
  ObstacleModel model;
  model.cells.features = ObstacleModel::kCellFeatureCount;
  model.cells.bias.resize(ObstacleModel::kCellOutputCount);
  model.network = std::move(network);
  model.center_weight = 1;
  model.adjacent_weight = 0;
  return model;
}

}  // namespace tussock::test
