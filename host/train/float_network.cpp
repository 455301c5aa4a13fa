#include "train/float_network.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace tussock::train {
namespace {

constexpr float kMaxFloatActivation = float{kMaxActivation} / (1 << kActivationBits);

bool is_graph_layer(int layer) { return layer >= kFirstGraphLayer && layer < kHeadLayer; }

int round_to_fixed_point(float value, int fraction_bits, int max_magnitude) {
  return static_cast<int>(
      std::clamp<long>(std::lround(std::ldexp(value, fraction_bits)), -max_magnitude, max_magnitude));
}

}  // namespace

FloatNetwork make_zero_network() {
  FloatNetwork network;
  for (int i = 0; i < kNetworkLayerCount; ++i) {
    network[i].weights.setZero(kLayerShapes[i].output_count, kLayerShapes[i].input_count);
    network[i].biases.setZero(kLayerShapes[i].output_count);
  }
  return network;
}

CellNetwork quantize_network(FloatNetwork network, const FeatureScaling& scaling) {
  FloatLayer& encoder = network[kEncoderLayer];
  encoder.weights *= (scaling.scales * (1 << kFeatureBits)).matrix().asDiagonal();
  // The offsets are folded with the rounded weights, so that rounding errors do not shift the mean.
  encoder.weights = (encoder.weights.array() * (1 << kWeightBits)).round() / (1 << kWeightBits);
  encoder.biases -= encoder.weights * (scaling.offsets / (1 << kFeatureBits)).matrix();

  CellNetwork quantized;
  for (const FloatLayer& layer : network) {
    CellNetwork::Layer& result = quantized.layers.emplace_back();
    for (const float weight : layer.weights.reshaped<Eigen::RowMajor>())
      result.weights.push_back(static_cast<std::int16_t>(round_to_fixed_point(weight, kWeightBits, kMaxWeight)));
    // The kernels round activations down, which half a unit compensates for. They do not round the head's outputs.
    const float compensation = &layer == &network[kHeadLayer] ? 0 : 0.5F / (1 << kActivationBits);
    for (const float bias : layer.biases)
      result.biases.push_back(round_to_fixed_point(bias + compensation, kWeightBits + kActivationBits, kMaxBias));
  }
  return quantized;
}

void NetworkPass::set_input(const CellGraph& graph, int first_cell, int cell_count, const FeatureScaling& scaling) {
  Eigen::MatrixXf& features = inputs_[kEncoderLayer];
  features.resize(kNetworkInputCount, cell_count);
  edges_.clear();
  for (int column = 0; column < cell_count; ++column) {
    const int cell = (first_cell + column) % graph.size();
    const Eigen::Map<const Eigen::Array<std::uint8_t, kNetworkInputCount, 1>> bytes(
        &graph.features[std::size_t{kNetworkInputCount} * cell]);
    features.col(column) = (bytes.cast<float>() - scaling.offsets) * scaling.scales;

    for (int group = 0; group < NeighborGroup::kCount; ++group) {
      const int* offsets = &graph.group_offsets[cell * NeighborGroup::kCount + group];
      const std::size_t first_edge = edges_.size();
      for (int i = offsets[0]; i < offsets[1]; ++i) {
        const int source = graph.neighbors[i] - first_cell + (graph.neighbors[i] < first_cell ? graph.size() : 0);
        if (source < cell_count) edges_.push_back({source, column, kChannelCount + group * kMessageChannelCount, 0});
      }
      const float weight = 1 / static_cast<float>(edges_.size() - first_edge + 1);
      for (std::size_t i = first_edge; i < edges_.size(); ++i) edges_[i].weight = weight;
    }
  }
}

const Eigen::MatrixXf& NetworkPass::get_layer_input(int layer) const {
  return layer == kEncoderLayer || is_graph_layer(layer) ? inputs_[layer] : outputs_[layer - 1];
}

const Eigen::MatrixXf& NetworkPass::run_forward(const FloatNetwork& network) {
  for (int layer = 0; layer < kNetworkLayerCount; ++layer) {
    if (is_graph_layer(layer)) {
      inputs_[layer].setZero(kGraphInputCount, outputs_[layer - 1].cols());
      inputs_[layer].topRows<kChannelCount>() = outputs_[layer - 1];
      for (const Edge& edge : edges_) {
        inputs_[layer].block<kMessageChannelCount, 1>(edge.first_row, edge.destination) +=
            edge.weight * outputs_[layer - 1].block<kMessageChannelCount, 1>(0, edge.source);
      }
    }
    Eigen::MatrixXf& output = outputs_[layer];
    output.noalias() = network[layer].weights * get_layer_input(layer);
    output.colwise() += network[layer].biases;
    if (layer != kHeadLayer) output = output.cwiseMax(0).cwiseMin(kMaxFloatActivation);
  }
  return outputs_[kHeadLayer];
}

void NetworkPass::run_backward(const FloatNetwork& network, const Eigen::MatrixXf& output_gradient,
                               FloatNetwork& gradient) {
  Eigen::MatrixXf delta = output_gradient;
  Eigen::MatrixXf input_delta;
  for (int layer = kHeadLayer;; --layer) {
    gradient[layer].weights.noalias() += delta * get_layer_input(layer).transpose();
    gradient[layer].biases += delta.rowwise().sum();
    if (layer == kEncoderLayer) return;
    input_delta.noalias() = network[layer].weights.transpose() * delta;
    if (is_graph_layer(layer)) {
      delta = input_delta.topRows<kChannelCount>();
      for (const Edge& edge : edges_) {
        delta.block<kMessageChannelCount, 1>(0, edge.source) +=
            edge.weight * input_delta.block<kMessageChannelCount, 1>(edge.first_row, edge.destination);
      }
    } else {
      delta.swap(input_delta);
    }
    // Eigen does not vectorize `select`. This factor is 1 inside the ReLU's linear range, and 0 at its two limits.
    const auto activations = outputs_[layer - 1].array();
    delta.array() *= (activations.min(kMaxFloatActivation - activations) * 1e20F).min(1.0F);
  }
}

}  // namespace tussock::train
