#include "train/train_network.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "sim/random.h"
#include "tussock/error.h"
#include "tussock/obstacle_model.h"

namespace tussock::train {
namespace {

constexpr int kMaxSectorCellCount = 320;

using GraphList = std::span<const CellGraph* const>;

FeatureScaling compute_feature_scaling(GraphList graphs) {
  constexpr int kCellStride = 7;
  constexpr double kMinDeviation = 1 << kFeatureBits;  // Folding the scale then enlarges no weight.
  Eigen::ArrayXd sum = Eigen::ArrayXd::Zero(kNetworkInputCount);
  Eigen::ArrayXd squared_sum = sum;
  double count = 0;
  for (const CellGraph* graph : graphs) {
    for (std::size_t cell = 0; cell < graph->truths.size(); cell += kCellStride) {
      const Eigen::Map<const Eigen::ArrayX<std::uint8_t>> features(&graph->features[cell * kNetworkInputCount],
                                                                   kNetworkInputCount);
      sum += features.cast<double>();
      squared_sum += features.cast<double>().square();
      ++count;
    }
  }
  const Eigen::ArrayXd mean = sum / count;
  const Eigen::ArrayXd variance = squared_sum / count - mean.square();
  return {mean.cast<float>(), (variance > 0).select(variance.sqrt().max(kMinDeviation).inverse(), 0).cast<float>()};
}

/// He initialization. A graph layer starts close to the identity.
FloatNetwork make_initial_network(sim::RandomGenerator& rng) {
  constexpr double kGraphLayerGain = 0.4;
  FloatNetwork network = make_zero_network();
  for (int layer = 0; layer < kHeadLayer; ++layer) {
    Eigen::MatrixXf& weights = network[layer].weights;
    const double deviation =
        std::sqrt(2.0 / static_cast<double>(weights.cols())) * (layer >= kFirstGraphLayer ? kGraphLayerGain : 1);
    for (float& weight : weights.reshaped()) weight = static_cast<float>(deviation * rng.normal());
    if (layer >= kFirstGraphLayer) weights.diagonal().array() += 1;
  }
  return network;
}

/// Muon (Jordan et al. 2024) for the hidden weights: momentum, orthogonalized by Newton-Schulz iterations. It converges
/// in fewer steps than Adam, which updates the biases and the head.
class Optimizer {
 public:
  void update(FloatNetwork& network, const FloatNetwork& gradient, float learning_rate) {
    constexpr float kWeightDecay = 0.03F;
    constexpr float kMaxFloatWeight = float{kMaxWeight} / (1 << kWeightBits);
    ++step_count_;
    for (int layer = 0; layer < kNetworkLayerCount; ++layer) {
      auto& [weights, biases] = network[layer];
      biases -= learning_rate * compute_adam_step(gradient[layer].biases, means_[layer].biases, squares_[layer].biases);
      weights *= 1 - learning_rate * kWeightDecay;
      weights -= learning_rate *
                 (layer == kHeadLayer
                      ? compute_adam_step(gradient[layer].weights, means_[layer].weights, squares_[layer].weights)
                      : compute_muon_step(gradient[layer].weights, means_[layer].weights));
      weights = weights.cwiseMax(-kMaxFloatWeight).cwiseMin(kMaxFloatWeight);
    }
  }

 private:
  static constexpr float kMomentum = 0.9F;

  template <class Matrix>
  Matrix compute_adam_step(const Matrix& gradient, Matrix& mean, Matrix& square) const {
    constexpr float kSquareDecay = 0.99F;
    mean += (1 - kMomentum) * (gradient - mean);
    square += (1 - kSquareDecay) * (gradient.cwiseAbs2() - square);
    const float correction =
        std::sqrt(1 - std::pow(kSquareDecay, step_count_)) / (1 - std::pow(kMomentum, step_count_));
    return correction * mean.array() / (square.array().sqrt() + 1e-8F);
  }

  /// `gradient` must have no more rows than columns.
  static Eigen::MatrixXf compute_muon_step(const Eigen::MatrixXf& gradient, Eigen::MatrixXf& mean) {
    constexpr int kIterationCount = 5;
    constexpr float kStepRms = 0.2F;  // That of a typical Adam step.
    mean += (1 - kMomentum) * (gradient - mean);
    Eigen::MatrixXf step = mean + (1 - kMomentum) * (gradient - mean);
    step /= step.norm() + 1e-12F;
    for (int i = 0; i < kIterationCount; ++i) {
      const Eigen::MatrixXf gram = step * step.transpose();
      step = 3.4445F * step + (2.0315F * gram * gram - 4.775F * gram) * step;
    }
    return step * (kStepRms * std::sqrt(static_cast<float>(step.cols())));
  }

  FloatNetwork means_ = make_zero_network();
  FloatNetwork squares_ = make_zero_network();
  float step_count_ = 0;
};

/// A cell's weight grows sublinearly with its pixel count, and only up to a limit, so that near cells do not dominate.
float compute_pixel_weight(const CellTruth& truth) {
  constexpr float kMaxPixelCount = 100;
  const float pixel_count = std::max(truth.get_total(), 1.0F);
  return std::pow(std::min(pixel_count, kMaxPixelCount), 0.7F) / pixel_count;
}

/// Draws sectors of graphs.
class SectorSampler {
 public:
  struct Sector {
    const CellGraph* graph;
    int first_cell;
    int cell_count;
    float weight;  ///< Gives a cell of each graph a mean weight of 1.
  };

  explicit SectorSampler(GraphList graphs) {
    CellTruth total;
    for (const CellGraph* graph : graphs) {
      Entry entry{.graph = graph};
      for (int cell = 0; cell < graph->size(); ++cell) {
        const CellTruth& truth = graph->truths[cell];
        if (truth.get_total() == 0) continue;
        entry.labelled_cells.push_back(cell);
        entry.weight_sum += truth.get_total() * compute_pixel_weight(truth);
        total.foliage += truth.foliage;
        total.bulky += truth.get_total() - truth.foliage;
      }
      if (entry.labelled_cells.empty()) continue;
      entry.cumulative_weight = graph->sampling_weight + (entries_.empty() ? 0 : entries_.back().cumulative_weight);
      entries_.push_back(std::move(entry));
    }
    if (total.foliage == 0 || total.bulky == 0) {
      throw Error(
          "the scans must contain both foliage (id 70) and solid objects within obstacles.max_range_m; add "
          "simulated scans with --simulated");
    }
  }

  /// The sector surrounds a labelled cell.
  Sector draw_sector(sim::RandomGenerator& rng) const {
    const Entry& entry = *std::ranges::lower_bound(entries_, rng.uniform(0, entries_.back().cumulative_weight), {},
                                                   &Entry::cumulative_weight);
    const int size = entry.graph->size();
    const int cell_count = std::min(size, kMaxSectorCellCount);
    const int center = entry.labelled_cells[rng.next_bits() % entry.labelled_cells.size()];
    return {entry.graph, (center + size - cell_count / 2) % size, cell_count,
            static_cast<float>(entry.labelled_cells.size()) / entry.weight_sum};
  }

 private:
  struct Entry {
    const CellGraph* graph = nullptr;
    std::vector<int> labelled_cells = {};
    float weight_sum = 0;
    double cumulative_weight = 0;
  };

  std::vector<Entry> entries_;
};

/// Returns the derivatives of the weighted cross-entropy of both outputs by their log odds.
Eigen::MatrixXf compute_loss_gradient(const SectorSampler::Sector& sector, const Eigen::MatrixXf& log_odds) {
  // People, trunks, poles and obscured objects have few points, and missing them is the most costly error.
  constexpr float kPersonWeight = 6;
  constexpr float kCurvedWeight = 3;
  constexpr float kObscuredWeight = 3;
  constexpr float kBulkyNegativeWeight = 0.05F;  // Bulky points are weak negatives for the slender output.
  constexpr float kMaxTrunkDiscount = 0.8F;
  constexpr float kSlenderLossWeight = 0.5F;
  const Eigen::ArrayXXf probabilities = log_odds.array().logistic();
  Eigen::MatrixXf gradient(log_odds.rows(), log_odds.cols());
  for (int column = 0; column < sector.cell_count; ++column) {
    const CellTruth& truth = sector.graph->truths[(sector.first_cell + column) % sector.graph->size()];
    const float solid_probability = probabilities(ObstacleModel::kSolid, column);
    const float slender_probability = probabilities(ObstacleModel::kSlender, column);
    // Where trunks are labelled as foliage, foliage that looks like a trunk counts less.
    const float foliage =
        truth.foliage * (sector.graph->foliage_includes_trunks ? 1 - kMaxTrunkDiscount * slender_probability : 1);
    const float slender = kPersonWeight * truth.person + kCurvedWeight * truth.curved;
    const float weight = sector.weight * compute_pixel_weight(truth);
    gradient(ObstacleModel::kSolid, column) =
        weight * (foliage * solid_probability -
                  (truth.bulky + kObscuredWeight * truth.obscured + slender) * (1 - solid_probability));
    gradient(ObstacleModel::kSlender, column) =
        weight * kSlenderLossWeight *
        ((foliage + kBulkyNegativeWeight * (truth.bulky + truth.obscured)) * slender_probability -
         slender * (1 - slender_probability));
  }
  return gradient;
}

/// Imitates another sensor or site, by shifting each feature of a whole sector.
FeatureScaling perturb_scaling(FeatureScaling scaling, sim::RandomGenerator& rng) {
  constexpr double kShiftDeviation = 0.07;
  for (int i = 0; i < kNetworkInputCount; ++i) {
    const double shift = kShiftDeviation * rng.normal();
    if (scaling.scales[i] > 0) scaling.offsets[i] += static_cast<float>(shift) / scaling.scales[i];
  }
  return scaling;
}

}  // namespace

TrainedNetwork train_network(GraphList graphs, int step_count, std::uint32_t seed,
                             const std::function<void()>& report_step) {
  constexpr int kSectorsPerStep = kCellsPerStep / kMaxSectorCellCount;
  constexpr double kMaxLearningRate = 0.015;
  constexpr double kWarmUpFraction = 0.03;
  const SectorSampler sampler(graphs);
  sim::RandomGenerator rng(seed);
  TrainedNetwork trained{make_initial_network(rng), compute_feature_scaling(graphs)};
  Optimizer optimizer;
  NetworkPass pass;
  int reported_count = 0;
  for (int step = 0; step < step_count; ++step) {
    FloatNetwork gradient = make_zero_network();
    for (int i = 0; i < kSectorsPerStep; ++i) {
      const SectorSampler::Sector sector = sampler.draw_sector(rng);
      pass.set_input(*sector.graph, sector.first_cell, sector.cell_count, perturb_scaling(trained.scaling, rng));
      pass.run_backward(trained.network, compute_loss_gradient(sector, pass.run_forward(trained.network)), gradient);
    }
    const double progress = (step + 0.5) / step_count;
    optimizer.update(trained.network, gradient,
                     static_cast<float>(kMaxLearningRate * std::min(progress / kWarmUpFraction, 1 - progress)));
    for (; reported_count < std::int64_t{step + 1} * kNetworkProgressStepCount / step_count; ++reported_count)
      report_step();
  }
  return trained;
}

}  // namespace tussock::train
