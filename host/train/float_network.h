// The cell network in floating point, with its gradients. kernels/obstacles/network/layout.h describes the layers.
#pragma once

#include <Eigen/Core>
#include <array>
#include <vector>

#include "kernels/obstacles/network/layout.h"
#include "train/cell_graph.h"
#include "tussock/cell_network.h"

namespace tussock::train {

struct FloatLayer {
  Eigen::MatrixXf weights;  ///< A row per output.
  Eigen::VectorXf biases;
};
using FloatNetwork = std::array<FloatLayer, kNetworkLayerCount>;

FloatNetwork make_zero_network();

/// The network's input is `(feature - offset) * scale`.
struct FeatureScaling {
  Eigen::ArrayXf offsets;
  Eigen::ArrayXf scales;
};

/// Folds `scaling` into the first layer, and rounds all layers to fixed point.
CellNetwork quantize_network(FloatNetwork network, const FeatureScaling& scaling);

/// Evaluates a network on a sector of a graph, and keeps the activations for backpropagation. Matrices have a column
/// per cell.
class NetworkPass {
 public:
  /// Selects `cell_count` cells from `first_cell` on, cyclically. Neighbours outside them count as absent.
  void set_input(const CellGraph& graph, int first_cell, int cell_count, const FeatureScaling& scaling);

  /// Returns the log odds, with a row per output.
  const Eigen::MatrixXf& run_forward(const FloatNetwork& network);

  /// Adds to `gradient`, given the derivatives of the loss by the log odds of the last `run_forward`.
  void run_backward(const FloatNetwork& network, const Eigen::MatrixXf& output_gradient, FloatNetwork& gradient);

 private:
  /// A term of the pooling, from one column to another.
  struct Edge {
    int source;
    int destination;
    int first_row;  ///< Of the source's group, in the graph layer's input.
    float weight;
  };

  std::vector<Edge> edges_;
  std::array<Eigen::MatrixXf, kNetworkLayerCount> inputs_;  ///< Only for the encoder and the graph layers.
  std::array<Eigen::MatrixXf, kNetworkLayerCount> outputs_;

  const Eigen::MatrixXf& get_layer_input(int layer) const;
};

}  // namespace tussock::train
