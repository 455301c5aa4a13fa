// The conditional and the Markov random field and their sampler, on image-only frames.
#include "reference/crf.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <print>
#include <string>
#include <tuple>
#include <vector>

#include "kernels/terrain/graph_cut.h"
#include "support/baseline.h"
#include "support/camera_frames.h"
#include "support/scans.h"
#include "support/terrain_models.h"

namespace tussock::test {
namespace {

using reference::Labelling;

/// A textured image of `row_count` x `column_count` cells, and a random model that is scaled to its features.
struct TexturedGrid {
  sim::Photo photo;
  Config config = make_cpu_config();

  TexturedGrid(int row_count, int column_count, int class_count, unsigned seed = 0)
      : photo(make_textured_photo(16 * column_count, 16 * row_count, seed)) {
    config.terrain.model = make_placeholder_model(class_count);
    Pipeline placeholder_pipeline(config);
    placeholder_pipeline.classify_image(photo.view());
    config.terrain.model = make_random_model(placeholder_pipeline.terrain_samples(), class_count);
  }

  Labelling compute_labels() const {
    return reference::to_labelling(Pipeline(config).classify_image(photo.view()).terrain_grid);
  }

  reference::RandomField make_field() const {
    Pipeline pipeline(config);
    const int column_count = pipeline.classify_image(photo.view()).terrain_grid.columns;
    return reference::make_random_field(config.terrain, pipeline.terrain_samples(), column_count);
  }
};

template <class Visitor>
void for_each_labelling(const reference::RandomField& field, const Visitor& visit) {
  Labelling labels(field.unary_energies.size());
  for (std::size_t digit = 0; digit < labels.size();) {
    visit(labels);
    const int class_count = static_cast<int>(field.unary_energies[0].size());
    for (digit = 0; digit < labels.size() && ++labels[digit] == class_count; ++digit) labels[digit] = 0;
  }
}

/// The schedule of Laible et al. (2013): long annealing from the forests' labels, without message passing.
SamplerConfig make_annealing_config() {
  SamplerConfig sampler;
  sampler.message_passes = 0;
  sampler.sweeps = 400;
  sampler.start_temperature = 0.8F;
  return sampler;
}

TEST(GibbsSampler, DrawsFromTheGibbsDistribution) {
  constexpr int kDrawCount = 3000;
  for (const auto& [column_count, class_count, temperature] : {std::tuple{3, 2, 1.0F}, {2, 3, 0.7F}}) {
    TexturedGrid grid(2, column_count, class_count);
    grid.config.terrain.field.lambda = 0.3F;
    grid.config.terrain.field.beta = 20.0F;
    const reference::RandomField field = grid.make_field();
    SamplerConfig& sampler = grid.config.terrain.sampler;
    sampler = {0, 60, temperature, temperature, 0, 0};
    std::map<Labelling, int> draw_counts;
    for (; sampler.seed < kDrawCount; ++sampler.seed) ++draw_counts[grid.compute_labels()];

    // Pearson's chi-squared statistic divided by its degrees of freedom.
    const auto compute_reduced_chi_squared = [&](double assumed_temperature) {
      const auto compute_weight = [&](const Labelling& labels) {
        return std::exp(-field.compute_energy(labels) / assumed_temperature);
      };
      double partition_function = 0;
      for_each_labelling(field, [&](const Labelling& labels) { partition_function += compute_weight(labels); });
      double chi_squared = 0;
      for_each_labelling(field, [&](const Labelling& labels) {
        const double expected = kDrawCount * compute_weight(labels) / partition_function;
        chi_squared += std::pow(draw_counts[labels] - expected, 2) / expected;
      });
      return chi_squared / static_cast<double>(draw_counts.size() - 1);
    };
    EXPECT_LT(compute_reduced_chi_squared(temperature), 1.6);
    EXPECT_GT(compute_reduced_chi_squared(0.75 * temperature), 1.6);
    EXPECT_GT(compute_reduced_chi_squared(1.4 * temperature), 1.6);
  }
}

TEST(GibbsSampler, FindsTheMinimumOfTinyGrids) {
  constexpr int kGridCount = 20;
  for (const Smoothing smoothing : {Smoothing::kCrf, Smoothing::kMrf}) {
    int default_success_count = 0;
    int annealing_success_count = 0;
    int forest_only_success_count = 0;
    for (int seed = 0; seed < kGridCount; ++seed) {
      TexturedGrid grid = seed % 2 == 0 ? TexturedGrid(3, 3, 3, seed) : TexturedGrid(3, 4, 2, seed);
      grid.config.terrain.field.smoothing = smoothing;
      grid.config.terrain.field.lambda = 1.0F;
      grid.config.terrain.field.mrf_beta = 0.4F;
      const reference::RandomField field = grid.make_field();
      double min_energy = INFINITY;
      for_each_labelling(
          field, [&](const Labelling& labels) { min_energy = std::min(min_energy, field.compute_energy(labels)); });
      const auto count_success = [&](const SamplerConfig& sampler) {
        grid.config.terrain.sampler = sampler;
        return field.compute_energy(grid.compute_labels()) < min_energy + 1e-3 ? 1 : 0;
      };
      default_success_count += count_success({});
      annealing_success_count += count_success(make_annealing_config());
      forest_only_success_count += count_success({0, 0, 0, 0, 0, 0});
    }
    EXPECT_GE(default_success_count, kGridCount - 1);
    EXPECT_GE(annealing_success_count, kGridCount * 3 / 4);
    EXPECT_LE(forest_only_success_count, kGridCount / 4);
  }
}

/// Returns the relative difference between the energy of the pipeline's labels and the exact minimum.
double compute_excess_energy(const TexturedGrid& grid, const std::string& name) {
  const reference::RandomField field = grid.make_field();
  const double excess = field.compute_energy(grid.compute_labels()) / compute_min_energy(field) - 1;
  std::println("{}: {:.6g}% above the graph cut", name, 100 * excess);
  EXPECT_GT(excess, -1e-9);
  return excess;
}

/// Biases class 0 towards low-contrast regions, where many pixels have no brighter neighbour (LTP bin 0).
void add_regions(TexturedGrid& grid) {
  const auto model = std::make_shared<TerrainModel>(*grid.config.terrain.model);
  SensorClassifier& image = model->image;
  Forest& forest = image.forest;
  const int half_leaf_count = forest.leaves_per_tree() / 2;
  forest.bias[0] += forest.leaf_step * (forest.leaves[0] + forest.leaves[half_leaf_count] - 255) / 2;
  forest.splits[0] = {0, static_cast<std::uint8_t>(image.means[0])};
  std::fill_n(std::fill_n(forest.leaves.begin(), half_leaf_count, 0), half_leaf_count, 255);
  image.means[forest.features] = image.means[0] - image.deviations[0] / 2;
  image.means[0] += image.deviations[0] / 2;
  grid.config.terrain.model = model;
}

TEST(GibbsSampler, ComesWithinTwoPercentOfAGraphCut) {
  TexturedGrid grid(75, 83, 2);  // Six windows, some of which are clipped by the grid's border.
  add_regions(grid);
  TerrainConfig& terrain = grid.config.terrain;
  for (const float lambda : {1.0F, 0.25F, 0.5F}) {
    terrain.field.lambda = lambda;
    EXPECT_LT(compute_excess_energy(grid, "CRF, lambda " + testing::PrintToString(lambda)), 0.02);
  }
  terrain.sampler = make_annealing_config();
  EXPECT_LT(compute_excess_energy(grid, "annealing only"), 0.02);
  terrain.sampler = {0, 0, 0, 0, 0, 0};
  EXPECT_GT(compute_excess_energy(grid, "forest only"), 0.5);
  terrain.sampler = {};
  terrain.field.smoothing = Smoothing::kMrf;
  EXPECT_LT(compute_excess_energy(grid, "MRF"), 0.02);
}

// The worst case: without coherent regions, a label depends on distant cells, so adjacent windows disagree.
TEST(GibbsSampler, ExcessOverAGraphCutOnNoiseMeetsTheBaseline) {
  expect_baseline("crf.simulated_noise.excess_energy",
                  compute_excess_energy(TexturedGrid(75, 83, 2), "noise, lambda 0.5"));
}

TEST(RandomField, ConvergesToALocalMinimumWithTheConditionalAsConfidence) {
  for (const Smoothing smoothing : {Smoothing::kCrf, Smoothing::kMrf}) {
    for (const int class_count : {1, 4, kMaxTerrainClasses}) {
      TexturedGrid grid(21, 36, class_count);  // The grid fits in one window.
      grid.config.terrain.field.smoothing = smoothing;
      grid.config.terrain.field.beta = 30.0F;
      Pipeline pipeline(grid.config);
      const TerrainGrid& terrain_grid = pipeline.classify_image(grid.photo.view()).terrain_grid;
      const Labelling labels = reference::to_labelling(terrain_grid);
      const auto conditionals = grid.make_field().compute_conditionals(labels);
      for (std::size_t cell = 0; cell < labels.size(); ++cell) {
        const double max_probability = std::ranges::max(conditionals[cell]);
        ASSERT_NEAR(conditionals[cell][labels[cell]], max_probability, 2e-3) << class_count << " classes";
        ASSERT_NEAR(terrain_grid.confidence[cell], 255 * max_probability, 0.8) << class_count << " classes";
      }
    }
  }
}

TEST(RandomField, TheMrfWithoutPairwiseEnergyEqualsTheGaussianClassifier) {
  TexturedGrid grid(5, 40, 4);
  grid.config.terrain.field.smoothing = Smoothing::kMrf;
  grid.config.terrain.field.mrf_beta = 0;
  const reference::RandomField field = grid.make_field();
  const Labelling labels = grid.compute_labels();
  for (std::size_t cell = 0; cell < labels.size(); ++cell) {
    const std::vector<double>& energies = field.unary_energies[cell];
    ASSERT_NEAR(energies[labels[cell]], std::ranges::min(energies), 2e-3);
  }
}

TEST(RandomField, IsIndependentOfThreadCount) {
  TexturedGrid grid(40, 75, 4);
  const Labelling single_threaded_labels = grid.compute_labels();
  grid.config.threads = 3;
  EXPECT_EQ(grid.compute_labels(), single_threaded_labels);
}

TEST(RandomField, RejectsAnEndTemperatureAboveTheStartTemperature) {
  Config config = make_cpu_config();
  config.terrain.sampler.end_temperature = 1;
  EXPECT_THROW(Pipeline{config}, Error);
}

}  // namespace
}  // namespace tussock::test
