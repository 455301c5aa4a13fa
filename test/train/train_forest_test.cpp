#include "train/train_forest.h"

#include <algorithm>
#include <memory>

#include <gtest/gtest.h>

#include "support/scan_files.h"
#include "tussock/pipeline.h"
#include "tussock/terrain_model.h"
#include "tussock/terrain_samples.h"

namespace tussock::train {
namespace {

/// Returns the features and margins of the demo scan's terrain cells, with `forest` as the lidar forest.
SensorSamples compute_lidar_samples(const Forest& forest) {
  const auto model = std::make_shared<TerrainModel>();
  model->classes = {"a", "b", "c"};
  const std::size_t gaussian_count = forest.bias.size() * forest.features;
  model->lidar = {{0, 1, 2}, forest, std::vector<float>(gaussian_count), std::vector<float>(gaussian_count, 1)};
  model->lidar.classes.resize(forest.outputs());
  Config config;
  config.backend = Backend::kCpu;
  config.threads = 1;
  config.terrain.model = model;
  config.terrain.grid.reach_m = 8;
  Pipeline pipeline(config);
  pipeline.process({test::get_demo_scan().view()});
  return pipeline.terrain_samples().lidar;
}

/// Labels the demo scan's cells by a function of all features, which only deep trees can approximate.
TrainingSet make_demo_training_set(int class_count) {
  static const SensorSamples samples = compute_lidar_samples({});
  TrainingSet set{samples.features, class_count, samples.values, {}, {}, {}};
  for (std::size_t i = 0; i < samples.cells.size(); ++i) {
    int sum = 0;
    for (int feature = 0; feature < set.feature_count; ++feature) sum += set.values[i * set.feature_count + feature];
    set.labels.push_back(static_cast<std::uint8_t>(sum / 100 % class_count));
  }
  return set;
}

void expect_margins_match_xgboost(const TrainingSet& set, const ForestOptions& options) {
  std::vector<float> expected;
  const Forest forest = train_forest(set, options, &expected);
  const std::vector<float> margins = compute_lidar_samples(forest).margins;
  ASSERT_GT(set.size(), 500U);
  ASSERT_EQ(margins.size(), expected.size());
  const float tolerance = 0.5F * forest.leaf_step * static_cast<float>(options.trees_per_output) + 1e-4F;
  const auto [min_margin, max_margin] = std::ranges::minmax(margins);
  ASSERT_GT(max_margin - min_margin, 50 * tolerance) << "the tolerance must be small relative to the margins";
  for (std::size_t i = 0; i < margins.size(); ++i) {
    ASSERT_NEAR(margins[i] + (set.base_margins.empty() ? 0 : set.base_margins[i]), expected[i], tolerance) << i;
  }
}

TEST(TrainForest, PipelineReproducesXgboostMargins) {
  for (const Ensemble ensemble : {Ensemble::kBoosted, Ensemble::kRandomForest}) {
    for (int depth = Forest::kMinDepth; depth <= Forest::kMaxDepth; ++depth) {
      expect_margins_match_xgboost(make_demo_training_set(3),
                                   {.ensemble = ensemble, .trees_per_output = 8, .depth = depth});
    }
  }
}

TEST(TrainForest, OutputsExcludeBaseMargins) {
  for (const Link link : {Link::kLogistic, Link::kSoftmax}) {
    TrainingSet set = make_demo_training_set(2);
    set.base_margins.resize(set.size() * (link == Link::kLogistic ? 1 : 2));
    for (std::size_t i = 0; i < set.base_margins.size(); ++i) set.base_margins[i] = static_cast<float>(i % 3) - 1;
    expect_margins_match_xgboost(set, {.link = link, .trees_per_output = 8});
  }
}

/// Returns the summed leaves of the first output, for each value of the forest's single feature.
std::vector<int> compute_leaf_sums(const Forest& forest) {
  std::vector<int> sums(256);
  const int leaf_count = forest.leaves_per_tree();
  for (int value = 0; value < 256; ++value) {
    for (int tree = 0; tree < forest.trees_per_output; ++tree) {
      int node = 1;
      while (node < leaf_count) node = 2 * node + (value > forest.splits[tree * (leaf_count - 1) + node - 1].threshold);
      sums[value] += forest.leaves[tree * leaf_count + node - leaf_count];
    }
  }
  return sums;
}

/// Returns samples of one feature, whose four quarters have the labels 0, 1, 0, 1.
TrainingSet make_square_wave_set() {
  TrainingSet set{1, 2, {}, {}, {}, {}};
  for (int i = 0; i < 2560; ++i) {
    set.values.push_back(static_cast<std::uint8_t>(i));
    set.labels.push_back(i % 256 / 64 % 2);
  }
  return set;
}

TEST(TrainForest, MonotoneConstraintMakesTheOutputIncrease) {
  ForestOptions options{.link = Link::kLogistic, .trees_per_output = 8};
  const auto is_output_increasing = [&] {
    const std::vector<int> sums = compute_leaf_sums(train_forest(make_square_wave_set(), options));
    return std::ranges::is_sorted(sums) && sums.front() < sums.back();
  };
  EXPECT_FALSE(is_output_increasing());
  options.monotone_constraints = {1};
  EXPECT_TRUE(is_output_increasing());
}

TEST(TrainForest, SampleWeightsShiftTheOutput) {
  // The constraint forces one output value on the two inner quarters, and the weights determine that value.
  const ForestOptions options{.link = Link::kLogistic, .trees_per_output = 8, .monotone_constraints = {1}};
  const auto compute_middle_output = [&](float positive_weight) {
    TrainingSet set = make_square_wave_set();
    for (const int label : set.labels) set.weights.push_back(label == 1 ? positive_weight : 1);
    const Forest forest = train_forest(set, options);
    return forest.bias[0] + forest.leaf_step * static_cast<float>(compute_leaf_sums(forest)[128]);
  };
  EXPECT_GT(compute_middle_output(4), 0.5F);
  EXPECT_LT(compute_middle_output(0.25F), -0.5F);
}

TEST(TrainForest, SeedDeterminesTheForest) {
  ForestOptions options{.trees_per_output = 8};
  const Forest first = train_forest(make_demo_training_set(3), options);
  EXPECT_EQ(train_forest(make_demo_training_set(3), options).leaves, first.leaves);
  options.seed = 4000000000U;
  EXPECT_NE(train_forest(make_demo_training_set(3), options).leaves, first.leaves);
}

TEST(TrainForest, RejectsInvalidArguments) {
  ForestOptions options;
  EXPECT_THROW(train_forest({}, options), Error);
  EXPECT_THROW(train_forest({1, 2, {1, 2}, {0, 2}, {}, {}}, options), Error);
  EXPECT_THROW(train_forest({2, 2, {1, 2}, {0, 1}, {}, {}}, options), Error);
  options.link = Link::kLogistic;
  EXPECT_THROW(train_forest({1, 3, {1, 2}, {0, 2}, {}, {}}, options), Error);
}

}  // namespace
}  // namespace tussock::train
