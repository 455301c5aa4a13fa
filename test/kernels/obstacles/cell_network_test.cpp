// Tests the cell network, its neighbour lists, its shape features and the cells of occluded points against references.
#include "reference/cell_network.h"

#include <gtest/gtest.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/obstacles/features.h"
#include "support/cell_samples.h"
#include "support/random_network.h"
#include "support/scan_variants.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

class CellNetworkStages : public testing::Test {
 protected:
  void process_scan(sim::Scan scan) {
    Config config = make_cpu_config(Method::kLearned);
    config.obstacles.keep_samples = true;
    config.obstacles.model = std::make_shared<ObstacleModel>(model_);
    config.terrain.enabled = false;
    config.map.enabled = false;
    scan_ = std::move(scan);
    pipeline_.emplace(config);
    result_ = &pipeline_->process({scan_.view()});
    samples_ = pipeline_->obstacle_samples();
    ASSERT_FALSE(samples_.pixels.empty());
    voxels_ = compute_cell_voxels(scan_, samples_);
  }

  void expect_reference_log_odds() const {
    const Eigen::MatrixXf expected = reference::evaluate_network(model_.network, samples_);
    EXPECT_GT(expected.row(ObstacleModel::kSolid).maxCoeff() - expected.row(ObstacleModel::kSolid).minCoeff(), 1);
    for (const ObstacleSamples::Pixel& pixel : samples_.pixels)
      ASSERT_EQ(pixel.cell_log_odds, expected(ObstacleModel::kSolid, pixel.cell)) << "cell " << pixel.cell;
  }

  ObstacleModel model_ = make_network_only_model();
  sim::Scan scan_;
  std::optional<Pipeline> pipeline_;
  const Result* result_ = nullptr;
  ObstacleSamples samples_;
  std::vector<reference::Voxel> voxels_;
};

/// Returns the demo scene with dust before its objects, so that some cells have only occluded points.
sim::Scan make_dusty_demo_scan() {
  return add_dust_returns(get_small_scan(),
                          [](const sim::Point& point) { return point.object_id != 0 && point.y > 3; });
}

TEST_F(CellNetworkStages, LogOddsEqualTheIntegerReference) {
  process_scan(make_dusty_demo_scan());
  expect_reference_log_odds();
}

TEST_F(CellNetworkStages, ExtremeWeightsDoNotOverflow) {
  for (CellNetwork::Layer& layer : model_.network.layers) {
    for (std::int16_t& weight : layer.weights) weight = weight > 0 ? kMaxWeight : -kMaxWeight;
    std::fill_n(layer.weights.begin(), layer.weights.size() / layer.biases.size() / 2, kMaxWeight);
    layer.biases.front() = kMaxBias;
  }
  process_scan(get_small_scan());
  expect_reference_log_odds();
}

std::optional<int> find_neighbor_group(const reference::Voxel& center, const reference::Voxel& other) {
  const int dz = other[2] - center[2];
  const int squared_distance =
      (other[0] - center[0]) * (other[0] - center[0]) + (other[1] - center[1]) * (other[1] - center[1]);
  const bool is_adjacent = squared_distance <= 2 && std::abs(dz) <= 1;
  const bool is_in_column = squared_distance == 0 && std::abs(dz) <= 4;
  if (other != center && (is_adjacent || is_in_column))
    return dz == 0 ? NeighborGroup::kBeside : (dz < 0 ? NeighborGroup::kBelow : NeighborGroup::kAbove);
  if (dz == 0 && std::lround(std::sqrt(squared_distance)) == 3) return NeighborGroup::kDistant;
  return std::nullopt;
}

TEST_F(CellNetworkStages, NeighborListsEqualABruteForceSearch) {
  process_scan(make_dusty_demo_scan());
  ASSERT_EQ(samples_.neighbor_counts.size(), voxels_.size() * NeighborGroup::kCount);
  EXPECT_GT(samples_.neighbors.size(), 5 * voxels_.size());
  auto next_neighbor = samples_.neighbors.begin();
  for (std::size_t cell = 0; cell < voxels_.size(); ++cell) {
    std::vector<int> expected[NeighborGroup::kCount];
    for (int other = 0; other < std::ssize(voxels_); ++other) {
      if (const auto group = find_neighbor_group(voxels_[cell], voxels_[other])) expected[*group].push_back(other);
    }
    for (int group = 0; group < NeighborGroup::kCount; ++group) {
      const int count = samples_.neighbor_counts[cell * NeighborGroup::kCount + group];
      std::vector<int> actual(next_neighbor, next_neighbor + count);
      next_neighbor += count;
      std::ranges::sort(actual);
      ASSERT_EQ(actual, expected[group]) << "cell " << cell << ", group " << group;
      ASSERT_EQ(samples_.shape_values[cell * ShapeFeature::kCount + ShapeFeature::kNeighborCounts + group], 15 * count);
    }
  }
}

TEST_F(CellNetworkStages, LastReturnsBehindDustGetTheScoresOfTheirOwnCells) {
  sim::Scene scene;
  const sim::ObjectId wall_id = sim::add_wall(scene, {8.2, -4}, {8.2, 4}, 3);
  const auto is_on_wall = [&](const sim::Point& point) { return point.object_id == wall_id && point.z > -1; };
  process_scan(add_dust_returns(make_scan(scene, sim::make_uniform_lidar(32, 10, -25, 720)), is_on_wall));
  const Eigen::MatrixXf log_odds = reference::evaluate_network(model_.network, samples_);
  const Eigen::ArrayXf slender_probabilities = 1 / (1 + (-log_odds.row(ObstacleModel::kSlender).array()).exp());

  int last_return_count = 0;
  for (std::size_t i = 0; i < scan_.points.size(); ++i) {
    const sim::Point& point = scan_.points[i];
    if (!is_on_wall(point)) continue;
    const auto cell =
        std::ranges::find(voxels_, reference::compute_voxel({point.x, point.y, point.z}, {})) - voxels_.begin();
    ASSERT_LT(cell, std::ssize(voxels_)) << "point " << i << " has no cell";
    ASSERT_GE(samples_.occluded_points[cell], 0) << "point " << i;
    const float total = log_odds(ObstacleModel::kSolid, cell) + model_.slender_weight * slender_probabilities[cell];
    ASSERT_NEAR(result_->score[i], 1 / (1 + std::exp(-total)), 1e-4) << "point " << i;
    ASSERT_TRUE(result_->score[i] > 0.5F ? is_obstacle(result_->label[i]) : result_->label[i] == Label::kFoliage)
        << "point " << i << " has the label " << static_cast<int>(result_->label[i]) << " and the score "
        << result_->score[i];
    ++last_return_count;
  }
  EXPECT_GT(last_return_count, 1000);
}

TEST(CellCapacity, OverflowLeavesObjectsUnknownForOneFrame) {
  const sim::Scan scan = make_yard_scan();
  Pipeline pipeline(make_cpu_config(Method::kLearned));
  const auto compute_labels = [&](const sim::Scan& input) {
    const Result& result = pipeline.process({input.view()});
    return std::vector(result.label.begin(), result.label.end());
  };
  const std::vector<Label> expected = compute_labels(scan);
  EXPECT_GT(std::ranges::count_if(expected, is_obstacle), std::ssize(expected) / 2);

  const std::vector<Label> overflow_labels = compute_labels(randomize_ranges(scan));
  EXPECT_EQ(pipeline.details().rows, 64);
  EXPECT_LE(std::ranges::max(overflow_labels), Label::kGround);
  EXPECT_TRUE(compute_labels(scan) == expected);
}

class CovarianceFeatures : public CellNetworkStages {
 protected:
  static constexpr double kNoiseM = 0.02;

  /// Compares all three sets of voxels of each cell. Returns the mean standard deviations along the principal axes of
  /// the 3 x 3 x 3 voxels, in metres and in ascending order, as the features give them.
  Eigen::Array3d compare_with_eigenvalues(const sim::Scene& scene) {
    sim::Lidar lidar = sim::make_uniform_lidar(48, 14, -18, 1440);
    lidar.range_noise_m = kNoiseM;
    process_scan(make_scan(scene, lidar));
    Eigen::Array3d deviation_sums_m = Eigen::Array3d::Zero();
    int cube_count = 0;
    for (std::size_t cell = 0; cell < voxels_.size(); ++cell) {
      for (const int first_feature : {ShapeFeature::kVoxel, ShapeFeature::kLayer, ShapeFeature::kCube}) {
        const Eigen::Matrix3Xd points = gather_points(voxels_[cell], first_feature);
        const std::uint8_t* features = &samples_.shape_values[cell * ShapeFeature::kCount + first_feature];
        SCOPED_TRACE(testing::Message() << "cell " << cell << ", first feature " << first_feature);
        EXPECT_NEAR(features[CovarianceFeature::kPointCount], std::min(20 * std::log2(points.cols()), 255.0), 1.1);
        if (points.cols() < 60) continue;  // With fewer points, the rounding of the coordinates dominates.
        expect_covariance_features(points, voxels_[cell], features);
        if (first_feature != ShapeFeature::kCube) continue;
        deviation_sums_m += Eigen::Array3d(decode_deviation_m(features[CovarianceFeature::kThickness]),
                                           decode_deviation_m(features[CovarianceFeature::kWidth]),
                                           decode_deviation_m(features[CovarianceFeature::kExtent]));
        ++cube_count;
      }
    }
    EXPECT_GT(cube_count, 3);
    return deviation_sums_m / cube_count;
  }

 private:
  Eigen::Matrix3Xd gather_points(const reference::Voxel& center, int first_feature) const {
    const int horizontal_radius = first_feature == ShapeFeature::kVoxel ? 0 : 1;
    const int vertical_radius = first_feature == ShapeFeature::kCube ? 1 : 0;
    std::vector<double> coordinates;
    for (const ObstacleSamples::Pixel& pixel : samples_.pixels) {
      const reference::Voxel& voxel = voxels_[pixel.cell];
      if (std::max(std::abs(voxel[0] - center[0]), std::abs(voxel[1] - center[1])) > horizontal_radius ||
          std::abs(voxel[2] - center[2]) > vertical_radius)
        continue;
      const sim::Point& point = scan_.points[pixel.point];
      coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
    }
    return Eigen::Matrix3Xd::Map(coordinates.data(), 3, std::ssize(coordinates) / 3);
  }

  static void expect_covariance_features(const Eigen::Matrix3Xd& points, const reference::Voxel& voxel,
                                         const std::uint8_t* features) {
    const Eigen::Vector3d mean = points.rowwise().mean();
    const Eigen::Matrix3Xd centered = points.colwise() - mean;
    const Eigen::Matrix3d covariance =
        centered.lazyProduct(centered.transpose()) / points.cols() + kMinVarianceM2 * Eigen::Matrix3d::Identity();
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    solver.computeDirect(covariance);
    const Eigen::Array3d eigenvalues = solver.eigenvalues();
    const auto expect_variance = [&](int feature, double variance_m2) {
      EXPECT_NEAR(decode_deviation_m(features[feature]) / std::sqrt(variance_m2), 1, 0.1) << "feature " << feature;
    };
    // These tend to the smallest and the middle eigenvalue as the eigenvalues separate.
    const double thickness_m2 = 1 / eigenvalues.inverse().sum();
    expect_variance(CovarianceFeature::kThickness, thickness_m2);
    expect_variance(CovarianceFeature::kWidth, eigenvalues.prod() / thickness_m2 / eigenvalues.sum());
    expect_variance(CovarianceFeature::kExtent, eigenvalues.sum());
    expect_variance(CovarianceFeature::kVerticalSpread, covariance(2, 2));

    // The cosine between `direction` and the normal. Each principal axis is weighted by its inverse eigenvalue.
    const auto compute_cosine = [&](const Eigen::Vector3d& direction) {
      return std::sqrt(thickness_m2 *
                       ((solver.eigenvectors().transpose() * direction).array().square() / eigenvalues).sum());
    };
    const CellConfig cells;
    const Eigen::Vector3d voxel_center_m((voxel[0] + 0.5) * cells.spacing_m, (voxel[1] + 0.5) * cells.spacing_m,
                                         (voxel[2] + 0.5) * cells.height_m / 2);
    const Eigen::Vector3d beam = voxel_center_m.normalized();  // The kernels use the seed, up to 4 degrees away.
    EXPECT_NEAR(features[CovarianceFeature::kNormalZ] / 255.0, compute_cosine(Eigen::Vector3d::UnitZ()), 0.02);
    EXPECT_NEAR(features[CovarianceFeature::kIncidence] / 255.0, compute_cosine(beam), 0.07);
    const auto encode_offset = [](double offset_m) { return std::clamp(128 + 256 * offset_m, 0.0, 255.0); };
    EXPECT_NEAR(features[CovarianceFeature::kCentroidHeight], encode_offset((mean - voxel_center_m).z()), 1.5);
    EXPECT_NEAR(features[CovarianceFeature::kCentroidDepth], encode_offset((mean - voxel_center_m).dot(beam)), 8);
  }
};

TEST_F(CovarianceFeatures, WallIsAsThickAsTheNoise) {
  sim::Scene scene;
  sim::add_wall(scene, {6, -2}, {7, 2}, 3);
  const Eigen::Array3d deviations_m = compare_with_eigenvalues(scene);
  EXPECT_NEAR(deviations_m[0], kNoiseM, 0.005);
  EXPECT_GT(deviations_m[1], 0.2);
}

TEST_F(CovarianceFeatures, PoleExtendsAlongOneAxis) {
  sim::Scene scene;
  sim::add_pole(scene, {5.1, 0.17}, 0.1, 3);
  const Eigen::Array3d deviations_m = compare_with_eigenvalues(scene);
  EXPECT_LT(deviations_m[1], 0.08);
  EXPECT_GT(deviations_m[2], 0.3);
}

TEST_F(CovarianceFeatures, BushExtendsAlongAllAxes) {
  sim::Scene scene;
  sim::add_bush(scene, {-6, 2}, 1.2, 2, 4);
  EXPECT_GT(compare_with_eigenvalues(scene)[0], 0.08);
}

}  // namespace
}  // namespace tussock::test
