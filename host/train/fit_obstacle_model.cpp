#include "train/fit_obstacle_model.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "train/pixel_examples.h"
#include "train/train_forest.h"

namespace tussock::train {
namespace {

/// Returns a forest whose output is zero, and which splits on every feature.
Forest make_all_features_forest(int feature_count) {
  Forest forest;
  forest.features = feature_count;
  forest.bias = {0};
  const int splits_per_tree = forest.leaves_per_tree() - 1;
  forest.trees_per_output = divide_round_up(feature_count, splits_per_tree);
  forest.leaves.resize(std::size_t{1} * forest.trees_per_output * forest.leaves_per_tree());
  for (int i = 0; i < forest.trees_per_output * splits_per_tree; ++i) {
    forest.splits.push_back({.feature = static_cast<std::uint16_t>(i % feature_count), .threshold = 0});
  }
  return forest;
}

/// Returns a model whose cell forest has no trees.
ObstacleModel make_network_model(CellNetwork network) {
  ObstacleModel model;
  model.cells.features = ObstacleModel::kCellFeatureCount;
  model.cells.bias.resize(ObstacleModel::kCellOutputCount);
  model.network = std::move(network);
  model.center_weight = 0.5F;
  model.adjacent_weight = 4.5F;
  model.slender_weight = 2.5F;
  return model;
}

/// Returns a model under which the pipeline computes the cell features of `feature_set`, and refines no pixel.
/// The pipeline leaves each expensive feature at zero unless the model reads it, and training never reads a constant
/// feature. So this model determines which features the trained model can use.
ObstacleModel make_placeholder_model(ObstacleFeatureSet feature_set) {
  constexpr float kCertainLogOdds = 10;
  FloatNetwork network = make_zero_network();
  network[kHeadLayer].biases.setConstant(kCertainLogOdds);
  if (feature_set == ObstacleFeatureSet::kAll) network[kEncoderLayer].weights.setConstant(1.0F / kNetworkInputCount);
  return make_network_model(
      quantize_network(network, {Eigen::ArrayXf::Zero(kNetworkInputCount), Eigen::ArrayXf::Ones(kNetworkInputCount)}));
}

int compute_step_count(std::span<const CellGraph* const> graphs) {
  constexpr int kEpochCount = 4;  // Longer training fits the training sites better, and other sites worse.
  constexpr std::int64_t kMinStepCount = 100;
  std::int64_t cell_count = 0;
  for (const CellGraph* graph : graphs) cell_count += graph->size();
  return static_cast<int>(std::max(cell_count * kEpochCount / kCellsPerStep, kMinStepCount));
}

Forest train_pixel_forest(const TrainingSet& set, std::uint32_t seed) {
  if (!std::ranges::contains(set.labels, 0) || !std::ranges::contains(set.labels, 1)) return {};
  return train_forest(set, {.link = Link::kLogistic,
                            .trees_per_output = 60,
                            .depth = 5,
                            .learning_rate = 0.3F,
                            .sample_fraction = 1,
                            .feature_fraction = 0.5F,
                            .min_leaf_weight = 20,
                            .seed = seed});
}

}  // namespace

CellGraph extract_cell_graph(const TrainingScan& scan, const Config& config, ObstacleFeatureSet feature_set) {
  return make_cell_graph(scan, ScanProcessor(scan, config, make_placeholder_model(feature_set)).copy_samples());
}

ObstacleModel fit_obstacle_model(std::span<const CellGraph* const> graphs, std::span<const ScanGenerator> fresh_scans,
                                 const Config& config, const ObstacleOptions& options,
                                 const std::function<void()>& report_step) {
  constexpr double kPixelSampleCount = 600'000;
  const TrainedNetwork trained = train_network(graphs, compute_step_count(graphs), options.seed, report_step);
  ObstacleModel model = make_network_model(quantize_network(trained.network, trained.scaling));

  if (options.feature_set == ObstacleFeatureSet::kAll)
    model.pixels = make_all_features_forest(ObstacleModel::kPixelFeatureCount);
  PixelExamples pixel_examples;
  for (const ScanGenerator& generate_scan : fresh_scans) {
    const TrainingScan scan = generate_scan();
    pixel_examples.add_scan(scan, ScanProcessor(scan, config, model).copy_samples());
  }
  report_step();
  model.pixels = train_pixel_forest(pixel_examples.draw_training_set(kPixelSampleCount, options.seed), options.seed);
  report_step();

  // The network is overconfident at new sites, and the class weights bias it to solid.
  model.gain = 0.75F;
  model.offset = -0.97F;
  return model;
}

}  // namespace tussock::train
