#include "train/fit_classifier.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace tussock::train {
namespace {

/// Appends the mean and the standard deviation of each feature, over the samples with `label`.
void append_gaussians(const TrainingSet& set, int label, SensorClassifier& classifier) {
  constexpr double kMinVariance = 1;  // Without it, a feature that is constant in training would dominate the distance.
  std::vector<double> sums(set.feature_count);
  std::vector<double> square_sums(set.feature_count);
  double sample_count = 0;
  for (std::size_t sample = 0; sample < set.size(); ++sample) {
    if (set.labels[sample] != label) continue;
    ++sample_count;
    for (int feature = 0; feature < set.feature_count; ++feature) {
      const double value = set.values[sample * set.feature_count + feature];
      sums[feature] += value;
      square_sums[feature] += value * value;
    }
  }
  for (int feature = 0; feature < set.feature_count; ++feature) {
    const double mean = sums[feature] / sample_count;
    const double variance = std::max(square_sums[feature] / sample_count - mean * mean, kMinVariance);
    classifier.means.push_back(static_cast<float>(mean));
    classifier.deviations.push_back(static_cast<float>(std::sqrt(variance)));
  }
}

/// Returns the 80th percentile of the samples' mean squared z-scores, each under the Gaussians of its true class.
float compute_ood_threshold(const TrainingSet& set, const SensorClassifier& classifier) {
  constexpr double kInlierFraction = 0.8;
  constexpr float kMinThreshold = 1;  // The expected value for normally distributed features.
  std::vector<float> distances(set.size());
  for (std::size_t sample = 0; sample < set.size(); ++sample) {
    for (int feature = 0; feature < set.feature_count; ++feature) {
      const int gaussian = set.labels[sample] * set.feature_count + feature;
      const float value = set.values[sample * set.feature_count + feature];
      const float z = (value - classifier.means[gaussian]) / classifier.deviations[gaussian];
      distances[sample] += z * z / static_cast<float>(set.feature_count);
    }
  }
  // The rank is a fraction of the size, whereas `select_quantile` takes a fraction of the size minus one.
  const auto nth = distances.begin() + static_cast<std::ptrdiff_t>(kInlierFraction * static_cast<double>(set.size()));
  std::ranges::nth_element(distances, nth);
  return std::max(*nth, kMinThreshold);
}

}  // namespace

SensorClassifier fit_classifier(const SamplePool::Selection& samples, const ForestOptions& options) {
  if (samples.classes.size() < 2) return {};
  SensorClassifier classifier{samples.classes, train_forest(samples.set, options), {}, {}};
  for (int label = 0; label < samples.set.class_count; ++label) append_gaussians(samples.set, label, classifier);
  classifier.ood_threshold = compute_ood_threshold(samples.set, classifier);
  return classifier;
}

}  // namespace tussock::train
