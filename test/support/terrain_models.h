// Synthetic terrain models. Their classes are arbitrary, but depend on the features as those of a trained model do.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "tussock/terrain_model.h"
#include "tussock/terrain_samples.h"

namespace tussock::test {

using ClassList = std::vector<std::uint8_t>;

/// Returns the class indices from 0 to `class_count - 1`.
inline ClassList make_class_list(int class_count) {
  ClassList classes(class_count);
  std::iota(classes.begin(), classes.end(), std::uint8_t{0});
  return classes;
}

/// Returns a model without classifiers: the pipeline computes its features but makes no predictions.
inline std::shared_ptr<TerrainModel> make_placeholder_model(int class_count,
                                                            TerrainFeatures::Set set = TerrainFeatures::Set::kPaper) {
  auto model = std::make_shared<TerrainModel>();
  model->features.set = set;
  for (int i = 0; i < class_count; ++i) model->classes.push_back("class " + std::to_string(i));
  model->features.image_cell_pixels = 16;
  return model;
}

/// Returns a classifier that predicts `probabilities` for every cell.
inline SensorClassifier make_constant_classifier(int feature_count, const ClassList& classes,
                                                 const std::vector<float>& probabilities) {
  SensorClassifier classifier;
  classifier.classes = classes;
  classifier.forest.features = feature_count;
  for (const float probability : probabilities) classifier.forest.bias.push_back(std::log(probability));
  classifier.means.assign(classes.size() * feature_count, 0);
  classifier.deviations.assign(classes.size() * feature_count, 1);
  return classifier;
}

/// Returns random trees and Gaussians, scaled to `samples` so that each class is predicted for some samples.
inline SensorClassifier make_random_classifier(const SensorSamples& samples, const ClassList& classes,
                                               unsigned seed = 1) {
  std::mt19937 rng(seed);
  const std::size_t sample_count = samples.cells.size();
  const auto compute_mean = [&](int feature, const auto& term) {
    double total = 0;
    for (std::size_t i = 0; i < sample_count; ++i) total += term(samples.values[i * samples.features + feature]);
    return static_cast<float>(total / static_cast<double>(sample_count));
  };

  SensorClassifier classifier =
      make_constant_classifier(samples.features, classes, std::vector<float>(classes.size(), 1));
  std::vector<Forest::Split> splits;
  for (int feature = 0; feature < samples.features; ++feature) {
    const float mean = compute_mean(feature, [](int value) { return value; });
    const float deviation =
        std::sqrt(compute_mean(feature, [&](float value) { return (value - mean) * (value - mean); }));
    if (deviation > 1) splits.push_back({static_cast<std::uint16_t>(feature), static_cast<std::uint8_t>(mean)});
    for (std::size_t i = feature; i < classifier.means.size(); i += samples.features) {
      const float perturbation =
          (static_cast<float>(rng() % 201) - 100) / 100 / std::sqrt(static_cast<float>(samples.features));
      classifier.means[i] = std::clamp(mean + 2 * perturbation * deviation, 0.0F, 255.0F);
      classifier.deviations[i] = (deviation + 1) * (1 + perturbation / 2);
    }
  }

  Forest& forest = classifier.forest;
  forest.trees_per_output = 8;
  forest.leaf_step = 0.01F;
  for (int tree = 0; tree < forest.outputs() * forest.trees_per_output; ++tree) {  // Stumps, padded to full depth.
    const Forest::Split split = splits.at(rng() % splits.size());
    const auto left = static_cast<std::uint8_t>(rng());
    const auto right = static_cast<std::uint8_t>(rng());
    forest.splits.push_back(split);
    forest.splits.insert(forest.splits.end(), forest.leaves_per_tree() - 2, Forest::Split{});
    forest.leaves.insert(forest.leaves.end(), forest.leaves_per_tree() / 2, left);
    forest.leaves.insert(forest.leaves.end(), forest.leaves_per_tree() / 2, right);
    const float mean_leaf =
        compute_mean(split.feature, [&](int value) { return value > split.threshold ? right : left; });
    forest.bias[tree / forest.trees_per_output] -= forest.leaf_step * mean_leaf;
  }
  return classifier;
}

/// `samples` must come from a placeholder model. A sensor without samples gets no classifier.
inline std::shared_ptr<TerrainModel> make_random_model(const TerrainSamples& samples, int class_count,
                                                       TerrainFeatures::Set set = TerrainFeatures::Set::kPaper) {
  auto model = make_placeholder_model(class_count, set);
  if (!samples.lidar.cells.empty())
    model->lidar = make_random_classifier(samples.lidar, make_class_list(class_count), 1);
  if (!samples.image.cells.empty())
    model->image = make_random_classifier(samples.image, make_class_list(class_count), 2);
  return model;
}

}  // namespace tussock::test
