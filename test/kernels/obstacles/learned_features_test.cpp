// Tests the features of the learned classifier, and how it combines the outputs of its forests and its network.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "kernels/obstacles/features.h"
#include "reference/cell_network.h"
#include "reference/cells.h"
#include "support/cell_samples.h"
#include "support/obstacle_models.h"
#include "support/random_network.h"
#include "support/scans.h"
#include "tussock/details.h"
#include "tussock/obstacle_samples.h"

namespace tussock::test {
namespace {

double evaluate_forest(const Forest& forest, int output, const std::uint8_t* values) {
  const int leaf_count = forest.leaves_per_tree();
  int sum = 0;
  for (int tree = output * forest.trees_per_output; tree < (output + 1) * forest.trees_per_output; ++tree) {
    int node = 0;
    while (node < leaf_count - 1) {
      const Forest::Split split = forest.splits[tree * (leaf_count - 1) + node];
      node = 2 * node + (values[split.feature] > split.threshold ? 2 : 1);
    }
    sum += forest.leaves[tree * leaf_count + node - (leaf_count - 1)];
  }
  return forest.bias[output] + forest.leaf_step * sum;
}

double compute_logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

class LearnedFeatures : public testing::Test {
 protected:
  void process_scan(const sim::Scan& scan) {
    config_.obstacles.keep_samples = true;
    pipeline_ = Pipeline(config_);
    result_ = &pipeline_.process({scan.view()});
    samples_ = pipeline_.obstacle_samples();
    ASSERT_FALSE(samples_.pixels.empty());
  }

  const std::uint8_t* get_cell_features(int cell) const {
    return &samples_.cell_values[cell * ObstacleModel::kCellFeatureCount];
  }
  const std::uint8_t* get_pixel_features(std::size_t i) const {
    return &samples_.pixel_values[i * ObstacleModel::kPixelFeatureCount];
  }

  /// Returns the mean of `feature` over the cells, weighted by their pixel counts and scaled to 0..1.
  double compute_feature_mean(CellFeature::Index feature) const {
    double sum = 0;
    for (const ObstacleSamples::Pixel& pixel : samples_.pixels) sum += get_cell_features(pixel.cell)[feature] / 255.0;
    return sum / static_cast<double>(samples_.pixels.size());
  }

  void process_scene_without_noise(const sim::Scene& scene) {
    sim::Lidar lidar = sim::make_uniform_lidar(40, 8, -16, 1440);
    lidar.range_noise_m = 0;
    config_.obstacles.model = make_all_features_model();
    process_scan(make_scan(scene, lidar));
  }

  Config config_ = make_cpu_config(Method::kLearned);
  Pipeline pipeline_{config_};
  const Result* result_ = nullptr;
  ObstacleSamples samples_;
};

TEST_F(LearnedFeatures, WallIsSmoothVerticalAndOpaque) {
  sim::Scene scene;
  sim::add_wall(scene, {6, -4}, {6, 4}, 4);
  process_scene_without_noise(scene);
  for (const auto feature : {CellFeature::kHasNeighbors, CellFeature::kIsSmooth, CellFeature::kIsSteep,
                             CellFeature::kEdgeLength, CellFeature::kVerticality}) {
    EXPECT_GT(compute_feature_mean(feature), 0.8) << "feature " << feature;
  }
  for (const auto feature : {CellFeature::kRoughness, CellFeature::kIsSpike, CellFeature::kProminence,
                             CellFeature::kLean, CellFeature::kPenetration}) {
    EXPECT_LT(compute_feature_mean(feature), 0.05) << "feature " << feature;
  }
}

TEST_F(LearnedFeatures, PoleIsProminentOnBothSides) {
  sim::Scene scene;
  sim::add_pole(scene, {6, 0}, 0.05, 4);  // Across the seam of the image.
  process_scene_without_noise(scene);
  for (const auto feature : {CellFeature::kVerticality, CellFeature::kProminence, CellFeature::kBend}) {
    EXPECT_GT(compute_feature_mean(feature), 0.75) << "feature " << feature;
  }
  EXPECT_LT(compute_feature_mean(CellFeature::kHasFarNeighbors), 0.1);
}

TEST_F(LearnedFeatures, BushIsRoughAndPenetrated) {
  sim::Scene scene;
  sim::add_bush(scene, {-6, 2}, 1.5, 2, 4);
  process_scene_without_noise(scene);
  for (const auto feature : {CellFeature::kRoughness, CellFeature::kIsSpike, CellFeature::kPenetration}) {
    EXPECT_GT(compute_feature_mean(feature), 0.075) << "feature " << feature;
  }
  for (const auto feature : {CellFeature::kIsSmooth, CellFeature::kEdgeLength, CellFeature::kVerticality}) {
    EXPECT_LT(compute_feature_mean(feature), 0.55) << "feature " << feature;
  }
}

TEST_F(LearnedFeatures, PixelRoughnessIsMeanOverSameSurface) {
  process_scan(get_small_scan());
  const Details image = pipeline_.details();
  std::map<int, std::size_t> point_to_sample;
  for (std::size_t i = 0; i < samples_.pixels.size(); ++i) point_to_sample[samples_.pixels[i].point] = i;

  int compared_count = 0;
  for (int row = 1; row + 1 < image.rows; ++row) {
    for (int column = 0; column < image.columns; ++column) {
      const Details::Pixel& center = image.at(row, column);
      if (center.kind != Details::PixelKind::kObject || !samples_.pixels[point_to_sample.at(center.point)].refined) {
        continue;
      }
      double surface_pixel_count = 0;
      double roughness_sum_cm = 0;
      for (int r = row - 1; r <= row + 1; ++r) {
        for (const int c : {column - 3, column - 1, column, column + 1, column + 3}) {
          const float range_m = image.at(r, c).range_m;
          const float previous_m = image.at(r, c - 1).range_m - range_m;
          const float next_m = image.at(r, c + 1).range_m - range_m;
          if (image.at(r, c).kind != Details::PixelKind::kObject || std::abs(range_m - center.range_m) >= 0.15F) {
            continue;
          }
          if (std::max(std::abs(previous_m), std::abs(next_m)) >= 0.5F) continue;
          ++surface_pixel_count;
          roughness_sum_cm += std::min(std::round(100 * std::abs(previous_m + next_m)), 15.0F);
        }
      }
      const double expected = 255 * (roughness_sum_cm + 4) / (15 * surface_pixel_count + 8);
      ASSERT_NEAR(get_pixel_features(point_to_sample.at(center.point))[PixelFeature::kRoughness], expected, 1.01)
          << "row " << row << ", column " << column;
      ++compared_count;
    }
  }
  EXPECT_GT(compared_count, 1000);
}

class DocumentedFormula : public LearnedFeatures {
 protected:
  void expect_scores_match(const ObstacleModel& model) {
    config_.obstacles.model = std::make_shared<ObstacleModel>(model);
    process_scan(get_small_scan());
    const std::vector<reference::Voxel> voxels = compute_cell_voxels(get_small_scan(), samples_);
    Eigen::MatrixXf network_log_odds = Eigen::MatrixXf::Zero(ObstacleModel::kCellOutputCount, std::ssize(voxels));
    if (!model.network.empty()) network_log_odds = reference::evaluate_network(model.network, samples_);
    std::map<reference::Voxel, double> solid_log_odds;
    for (int cell = 0; cell < std::ssize(voxels); ++cell) {
      solid_log_odds[voxels[cell]] = evaluate_forest(model.cells, ObstacleModel::kSolid, get_cell_features(cell)) +
                                     network_log_odds(ObstacleModel::kSolid, cell);
    }

    for (std::size_t i = 0; i < samples_.pixels.size(); i += 7) {
      const ObstacleSamples::Pixel& pixel = samples_.pixels[i];
      const reference::Voxel voxel = voxels[pixel.cell];
      double probability_sum = 0;
      double adjacent_count = 0;
      for (int k = 0; k < 27; ++k) {
        const auto found = solid_log_odds.find({voxel[0] + k % 3 - 1, voxel[1] + k / 3 % 3 - 1, voxel[2] + k / 9 - 1});
        if (found == solid_log_odds.end()) continue;
        probability_sum += compute_logistic(found->second);
        ++adjacent_count;
      }
      const double cell_log_odds = model.center_weight * solid_log_odds[voxel] +
                                   model.adjacent_weight * (probability_sum / adjacent_count - 0.5);
      const double slender_probability =
          compute_logistic(evaluate_forest(model.cells, ObstacleModel::kSlender, get_cell_features(pixel.cell)) +
                           network_log_odds(ObstacleModel::kSlender, pixel.cell));
      const double pixel_log_odds = pixel.refined ? evaluate_forest(model.pixels, 0, get_pixel_features(i)) : 0;
      double expected = compute_logistic(
          model.gain * (cell_log_odds + pixel_log_odds + model.slender_weight * slender_probability) + model.offset);
      if (const double threshold = config_.obstacles.solid_above_probability; expected > threshold) {
        const double excess = result_->score_odds_factor * (expected - threshold);
        expected = threshold + (1 - threshold) * excess / (excess + 1 - expected);
      }
      ASSERT_NEAR(result_->score[pixel.point], expected, 1e-4);
    }
  }
};

TEST_F(DocumentedFormula, GivesScoresOfForests) { expect_scores_match(*load_obstacle_model(kReleasedModelPath)); }

TEST_F(DocumentedFormula, GivesScoresOfBuiltInModel) { expect_scores_match(*built_in_obstacle_model()); }

TEST_F(DocumentedFormula, GivesScoresOfForestsWithNetwork) {
  ObstacleModel model = *load_obstacle_model(kReleasedModelPath);
  model.network = make_random_network();
  expect_scores_match(model);
}

TEST_F(LearnedFeatures, ExpensiveFeaturesAreComputedOnlyIfModelReadsThem) {
  const auto count_computed_features = [&] {
    const auto count_if_nonzero = [](const std::vector<std::uint8_t>& values, std::size_t feature, int feature_count) {
      while (feature < values.size() && values[feature] == 0) feature += feature_count;
      return feature < values.size() ? 1 : 0;
    };
    int count =
        count_if_nonzero(samples_.pixel_values, PixelFeature::kWideEqualCount, ObstacleModel::kPixelFeatureCount);
    for (const int feature :
         std::vector<int>{CellFeature::kIsSteep, CellFeature::kEdgeLength, CellFeature::kCoreHasNeighbors,
                          CellFeature::kMinorSpread, CellFeature::kCurvedResponse0}) {
      count += count_if_nonzero(samples_.cell_values, feature, ObstacleModel::kCellFeatureCount);
    }
    return count;
  };
  process_scan(get_small_scan());
  EXPECT_EQ(count_computed_features(), 0);
  for (const auto& model : {make_all_features_model(), load_obstacle_model(kReleasedModelPath)}) {
    config_.obstacles.model = model;
    process_scan(get_small_scan());
    EXPECT_EQ(count_computed_features(), 6);
  }
}

TEST_F(LearnedFeatures, CellMemberCountAndSpreadMatchItsCylinder) {
  sim::Scene scene;
  sim::add_wall(scene, {6, -4}, {8, 4}, 4);
  process_scene_without_noise(scene);
  const Details image = pipeline_.details();
  const reference::PixelFinder finder(image);
  std::map<int, int> point_to_cell;
  for (const ObstacleSamples::Pixel& pixel : samples_.pixels) point_to_cell[pixel.point] = pixel.cell;

  double count_ratio_sum = 0;
  int inner_cell_count = 0;
  for (const Details::Cell& cell : image.cells) {
    if (std::abs(cell.centre_m.y()) > 3 || std::abs(cell.centre_m.z() + 0.3F) > 0.4F) continue;
    const std::uint8_t* values = get_cell_features(point_to_cell.at(cell.point));
    const auto member_count =
        finder.find_in_cylinder(cell.centre_m, config_.cells.radius_m, config_.cells.height_m).size();
    count_ratio_sum += values[CellFeature::kMemberCount] / std::min(16 * std::sqrt(member_count), 255.0);
    EXPECT_LT(values[CellFeature::kMinorSpread], 25);                                   // Under 3 mm.
    EXPECT_NEAR(values[CellFeature::kMajorSpread] / 600.0, std::sqrt(1.0 / 12), 0.05);  // Uniform over one metre.
    EXPECT_NEAR(values[CellFeature::kVerticalSpread] / 600.0, std::sqrt(1.0 / 12), 0.05);
    ++inner_cell_count;
  }
  ASSERT_GT(inner_cell_count, 5);
  EXPECT_NEAR(count_ratio_sum / inner_cell_count, 1, 0.05);
}

TEST_F(LearnedFeatures, EveryCellSampleContainsAMember) {
  sim::Scene scene;
  sim::add_wire_fence(scene, {2, -4}, {2.5, 4}, 1.5);
  process_scan(make_scan(scene, sim::os1_128()));
  for (const ObstacleSamples::Pixel& pixel : samples_.pixels)
    ASSERT_GT(get_cell_features(pixel.cell)[CellFeature::kMemberCount], 0);
}

TEST_F(LearnedFeatures, DetailsAddEdgesAndResponsesThatFrameSkipped) {
  process_scan(get_small_scan());
  const Details completed = pipeline_.details();
  config_.obstacles.method = Method::kPaper;
  Pipeline hough_pipeline(config_);
  hough_pipeline.process({get_small_scan().view()});
  const auto have_equal_edges = [](const Details::Pixel& a, const Details::Pixel& b) {
    return a.edge_pixels == b.edge_pixels && a.normal == b.normal && a.steepness_deg == b.steepness_deg;
  };
  EXPECT_TRUE(std::ranges::equal(completed.pixels, hough_pipeline.details().pixels, have_equal_edges));
  const auto has_line_response = [](const Details::Cell& cell) { return cell.response[kSteepLineDetector] > 0; };
  EXPECT_GT(std::ranges::count_if(completed.cells, has_line_response), 20);
}

TEST_F(LearnedFeatures, ReadingSamplesThrowsWithoutKeepSamples) {
  pipeline_.process({get_small_scan().view()});
  EXPECT_THROW(pipeline_.obstacle_samples(), Error);
}

}  // namespace
}  // namespace tussock::test
