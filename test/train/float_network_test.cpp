#include "train/float_network.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "support/random_network.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

class FloatNetworkPass : public testing::Test {
 protected:
  void SetUp() override {
    for (train::FloatLayer& layer : network_) {
      const double deviation = std::sqrt(2.0 / static_cast<double>(layer.weights.cols()));
      for (float& weight : layer.weights.reshaped()) weight = static_cast<float>(deviation * rng_.normal());
      for (float& bias : layer.biases) bias = static_cast<float>(0.2 * rng_.normal());
    }
    // The weights are representable, also after the scaling is folded into them. Only activations are then rounded.
    for (train::FloatLayer& layer : network_) layer.weights = (layer.weights.array() * 256).round() / 256;
    network_[kEncoderLayer].biases[0] = 30;  // This activation saturates.
    const train::TrainingScan scan{.scan = get_small_scan()};
    const ObstacleModel model = make_network_only_model(train::quantize_network(network_, scaling_));
    samples_ = train::ScanProcessor(scan, {}, model).copy_samples();
    graph_ = train::make_cell_graph(scan, samples_);
  }

  sim::RandomGenerator rng_{1};
  train::FloatNetwork network_ = train::make_zero_network();
  const train::FeatureScaling scaling_{Eigen::ArrayXf::LinSpaced(kNetworkInputCount, 40, 120),
                                       Eigen::Array2f(1 / 32.0F, 1 / 64.0F).replicate(kNetworkInputCount / 2, 1)};
  ObstacleSamples samples_;
  train::CellGraph graph_;
  train::NetworkPass pass_;
};

TEST_F(FloatNetworkPass, AgreesWithTheKernelsAfterQuantization) {
  const int first_cell = graph_.size() / 3;  // The selection wraps around.
  pass_.set_input(graph_, first_cell, graph_.size(), scaling_);
  const Eigen::VectorXf log_odds = pass_.run_forward(network_).row(ObstacleModel::kSolid);
  EXPECT_GT(log_odds.maxCoeff() - log_odds.minCoeff(), 2);

  // The graph reorders the cells, so they are matched by their features.
  std::multimap<std::vector<std::uint8_t>, float> features_to_log_odds;
  for (int column = 0; column < graph_.size(); ++column) {
    const std::uint8_t* features =
        &graph_.features[std::size_t{kNetworkInputCount} * ((first_cell + column) % graph_.size())];
    features_to_log_odds.emplace(std::vector(features, features + kNetworkInputCount), log_odds[column]);
  }
  for (const ObstacleSamples::Pixel& pixel : samples_.pixels) {
    const auto cell = static_cast<std::size_t>(pixel.cell);
    std::vector<std::uint8_t> features;
    features.append_range(std::span(samples_.cell_values).subspan(cell * CellFeature::kCount, CellFeature::kCount));
    features.append_range(std::span(samples_.shape_values).subspan(cell * ShapeFeature::kCount, ShapeFeature::kCount));
    ASSERT_EQ(features_to_log_odds.count(features), 1U) << "cell " << cell;
    ASSERT_NEAR(pixel.cell_log_odds, features_to_log_odds.find(features)->second, 0.05) << "cell " << cell;
  }
}

TEST_F(FloatNetworkPass, GradientAgreesWithFiniteDifferences) {
  constexpr int kCellCount = 32;
  constexpr int kSampleCount = 8;
  // The sector starts at the cell with the most neighbours, so that the pooling contributes.
  const auto count_neighbors = [&](int cell) {
    return graph_.group_offsets[(cell + 1) * NeighborGroup::kCount] -
           graph_.group_offsets[cell * NeighborGroup::kCount];
  };
  pass_.set_input(graph_, std::ranges::max(std::views::iota(0, graph_.size()), {}, count_neighbors), kCellCount,
                  scaling_);
  Eigen::MatrixXf output_gradient(kNetworkOutputCount, kCellCount);
  for (float& value : output_gradient.reshaped()) value = static_cast<float>(rng_.normal());
  train::FloatNetwork gradient = train::make_zero_network();
  pass_.run_forward(network_);
  pass_.run_backward(network_, output_gradient, gradient);

  const auto compute_loss_at = [&](float& parameter, float value) {
    const float original = std::exchange(parameter, value);
    const double loss = pass_.run_forward(network_).cwiseProduct(output_gradient).cast<double>().sum();
    parameter = original;
    return loss;
  };
  // A large step can cross a ReLU's limit, and a small one has rounding errors. So the best of three steps counts.
  const auto expect_derivatives = [&](auto& parameters, const auto& derivatives) {
    Eigen::VectorXd expected(kSampleCount);
    Eigen::VectorXd actual(kSampleCount);
    for (int sample = 0; sample < kSampleCount; ++sample) {
      const int index = sample == 0 ? 0 : rng_.uniform_int(0, static_cast<int>(parameters.size()) - 1);
      float& parameter = parameters(index);
      const auto compute_slope = [&](float step) {
        return (compute_loss_at(parameter, parameter + step) - compute_loss_at(parameter, parameter - step)) /
               (2 * step);
      };
      actual[sample] = derivatives(index);
      expected[sample] = std::ranges::min({compute_slope(2e-4F), compute_slope(1e-3F), compute_slope(5e-3F)}, {},
                                          [&](double slope) { return std::abs(slope - actual[sample]); });
    }
    EXPECT_LT((actual - expected).norm(), 0.03 * expected.norm());
  };
  for (int layer = 0; layer < kNetworkLayerCount; ++layer) {
    SCOPED_TRACE(testing::Message() << "layer " << layer);
    expect_derivatives(network_[layer].weights, gradient[layer].weights);
    expect_derivatives(network_[layer].biases, gradient[layer].biases);
  }
}

}  // namespace
}  // namespace tussock::test
