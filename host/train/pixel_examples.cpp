#include "train/pixel_examples.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include "sim/random.h"

namespace tussock::train {
namespace {

constexpr std::size_t kPixelFeatureCount = ObstacleModel::kPixelFeatureCount;

using eval::TruthClass;

/// People, trunks and poles have few points, and missing them is the most costly error.
float get_class_weight(TruthClass truth) {
  return truth == TruthClass::kPerson ? 6 : truth == TruthClass::kCurved ? 3 : 1;
}

/// Returns each point's weight for the pixel forest. If the scan has object ids, objects with few points get more
/// weight, but only near and below the lidar: elsewhere, the forest would learn to classify tree crowns as solid.
std::vector<float> compute_point_weights(const TrainingScan& scan) {
  constexpr float kMaxObjectPointWeight = 100;
  constexpr float kMinObjectWeight = 1600;  // The total weight to which the points of a small object are raised.
  constexpr float kMinObjectPointCount = 10;
  constexpr float kMaxDistanceM = 15;
  constexpr float kSimulatedCurvedWeight = 8;  // Only simulated scans have exact labels for trunks inside bushes.
  std::map<sim::ObjectId, float> object_point_counts;
  for (const sim::Point& point : scan.scan.points) {
    object_point_counts[point.object_id] += sim::is_solid(point.class_id) ? 1 : 0;
  }
  std::vector<float> weights(scan.scan.points.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const TruthClass truth = get_point_truth(scan, static_cast<int>(i));
    weights[i] = truth == TruthClass::kCurved && scan.is_simulated ? kSimulatedCurvedWeight : get_class_weight(truth);
    const sim::Point& point = scan.scan.points[i];
    const bool is_near_and_low = std::hypot(point.x, point.y) < kMaxDistanceM && point.z < 0;
    if (!is_solid(truth) || !is_near_and_low || point.object_id == 0) continue;
    if (const float point_count = object_point_counts[point.object_id]; point_count >= kMinObjectPointCount) {
      weights[i] = std::max(weights[i], std::min(kMinObjectWeight / point_count, kMaxObjectPointWeight));
    }
  }
  return weights;
}

}  // namespace

void PixelExamples::add_scan(const TrainingScan& scan, const ObstacleSamples& samples) {
  constexpr std::size_t kFoliageStride = 5;  // Foliage pixels are numerous, and adjacent ones are correlated.
  const std::vector<float> weights = compute_point_weights(scan);
  for (std::size_t i = 0; i < samples.pixels.size(); ++i) {
    const ObstacleSamples::Pixel& pixel = samples.pixels[i];
    const TruthClass truth = get_point_truth(scan, pixel.point);
    if (!pixel.refined || !is_foliage_or_solid(truth) || (!is_solid(truth) && i % kFoliageStride != 0)) continue;
    examples_.push_back({scan.is_simulated, is_solid(truth), is_solid(truth) ? weights[pixel.point] : kFoliageStride,
                         pixel.cell_log_odds});
    values_.append_range(std::span(samples.pixel_values).subspan(i * kPixelFeatureCount, kPixelFeatureCount));
  }
}

TrainingSet PixelExamples::draw_training_set(double target_size, std::uint32_t seed) const {
  // Only simulated examples have exact labels for objects inside foliage, so they get a fixed fraction of the weight.
  constexpr double kSimulatedFraction = 0.45;
  std::array<double, 2> total_weights{};
  for (const Example& example : examples_) total_weights[example.is_simulated ? 1 : 0] += example.weight;
  const bool has_both_sources = total_weights[0] > 0 && total_weights[1] > 0;
  const std::array<double, 2> fractions =
      has_both_sources ? std::array{1 - kSimulatedFraction, kSimulatedFraction} : std::array{1.0, 1.0};

  TrainingSet set{kPixelFeatureCount, 2, {}, {}, {}, {}};
  sim::RandomGenerator rng(seed);
  for (std::size_t i = 0; i < examples_.size(); ++i) {
    const Example& example = examples_[i];
    const int source = example.is_simulated ? 1 : 0;
    const double expected_draw_count = example.weight * target_size * fractions[source] / total_weights[source];
    if (!rng.bernoulli(expected_draw_count)) continue;
    set.values.append_range(std::span(values_).subspan(i * kPixelFeatureCount, kPixelFeatureCount));
    set.labels.push_back(example.is_solid ? 1 : 0);
    set.weights.push_back(static_cast<float>(std::max(expected_draw_count, 1.0)));
    set.base_margins.push_back(example.base_margin);
  }
  return set;
}

}  // namespace tussock::train
