// Accuracy of the obstacle classifiers on labelled real scans.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <ranges>
#include <string>
#include <string_view>

#include "support/baseline.h"
#include "support/obstacle_metrics.h"
#include "support/obstacle_models.h"
#include "support/real_data.h"
#include "support/scans.h"
#include "tussock/obstacle_model.h"
#include "tussock/terrain_model.h"

namespace tussock::test {
namespace {

/// Requirement: the gain in average precision of the Hough classifier over the scatter method.
constexpr double kMinHoughGainOverScatter = 0.05;

double compute_kitti_average_precision(Method method) {
  return compute_obstacle_metrics("kitti", make_cpu_config(method)).obstacle_ap.value_or(0);
}

TEST(ObstacleAccuracy, HoughClassifierOutperformsScatter) {
  REQUIRE_REAL_DATA();
  const double hough_precision = compute_kitti_average_precision(Method::kPaper);
  EXPECT_GE(hough_precision, compute_kitti_average_precision(Method::kScatter) + kMinHoughGainOverScatter);
  expect_baseline("obstacles.hough.kitti.average_precision", hough_precision);
}

// These scans are training data of the built-in model. The test detects a mismatch between the model file and the
// features, and does not measure generalisation.
TEST(ObstacleAccuracy, BuiltInModelFitsItsTrainingScans) {
  REQUIRE_REAL_DATA();
  if (built_in_terrain_model() == nullptr) GTEST_SKIP() << "this build has no models trained on real data";
  expect_baseline("obstacles.built_in.kitti.average_precision", compute_kitti_average_precision(Method::kLearned));
}

// The scan has 14,000 returns from about 1.5 m, above the grass. The data set leaves them unlabelled, so no metric
// covers them.
TEST(ObstacleAccuracy, ObjectsNextToADenseLidarAreObstacles) {
  REQUIRE_REAL_DATA();
  if (built_in_terrain_model() == nullptr) GTEST_SKIP() << "this build has no models trained on real data";
  const auto points = read_data<std::array<float, 4>>("rellis/field/velodyne/000104.bin");
  Pipeline pipeline(make_cpu_config(Method::kLearned));
  const Result& result = pipeline.process({CloudView::xyzi(points.front().data(), points.size())});
  double near_count = 0;
  double obstacle_count = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const float range_m = std::hypot(points[i][0], points[i][1], points[i][2]);
    if (range_m < 1 || range_m > 2) continue;
    ++near_count;
    obstacle_count += is_obstacle(result.label[i]) ? 1 : 0;
  }
  EXPECT_GT(obstacle_count / near_count, 0.99);
}

/// Requirements on data sets that the built-in model was not trained on.
class HeldOutAccuracy : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_REAL_DATA();
    if (built_in_terrain_model() == nullptr) GTEST_SKIP() << "this build has no models trained on real data";
  }

  /// Also checks that the fraction of solid points in each bin of scores from 0.6 is close to the bin's mean score.
  static eval::ObstacleMetrics compute_metrics_and_check_calibration(std::string_view data_set) {
    const eval::ObstacleScore score = compute_obstacle_score(data_set, make_cpu_config(Method::kLearned));
    for (const eval::CalibrationBin& bin : score.compute_calibration() | std::views::drop(6)) {
      EXPECT_NEAR(bin.solid_fraction.value_or(0), bin.mean_score.value_or(1), 0.15) << "bin from " << bin.min_score;
    }
    return score.compute_metrics();
  }
};

TEST_F(HeldOutAccuracy, LivoxInAPark) {
  const eval::ObstacleMetrics metrics = compute_metrics_and_check_calibration("livox-park");
  EXPECT_GE(metrics.obstacle_ap.value_or(0), 0.75);
  EXPECT_LE(metrics.solid_called_foliage.value_or(1), 0.08);
  EXPECT_GE(metrics.foliage_passable.value_or(0), 0.65);
  EXPECT_GE(metrics.ground_f1.value_or(0), 0.965);
}

TEST_F(HeldOutAccuracy, Vlp16InAnOrchard) {
  const eval::ObstacleMetrics metrics = compute_metrics_and_check_calibration("orchard");
  EXPECT_GE(metrics.obstacle_ap.value_or(0), 0.94);
  EXPECT_LE(metrics.solid_called_foliage.value_or(1), 0.02);
  EXPECT_GE(metrics.foliage_passable.value_or(0), 0.85);
}

// The park's scene prior lowers the scores, but the threshold applies to the classifier's own.
TEST_F(HeldOutAccuracy, TradeOffCurvePredictsTheEffectOfTheThreshold) {
  Config config = make_cpu_config(Method::kLearned);
  const eval::OperatingPoint predicted = compute_obstacle_score("livox-park", config).compute_trade_off()[60];
  config.obstacles.solid_above_probability = static_cast<float>(predicted.threshold);
  const eval::ObstacleMetrics actual = compute_obstacle_metrics("livox-park", config);
  EXPECT_NEAR(predicted.foliage_passable.value_or(0), actual.foliage_passable.value_or(1), 0.01);
  EXPECT_NEAR(predicted.solid_called_foliage.value_or(0), actual.solid_called_foliage.value_or(1), 0.01);
}

TEST(ReleasedObstacleModel, ReencodingChangesOnlyTheFieldsOfVersion2) {
  // The file is a header, the payload and a checksum. The header ends with the version and the file size.
  constexpr std::size_t kVersionOffset = 12;
  constexpr std::size_t kHeaderSize = 20;
  constexpr std::size_t kChecksumSize = 4;
  const auto get_payload = [](const std::string& bytes) {
    return bytes.substr(kHeaderSize, bytes.size() - kHeaderSize - kChecksumSize);
  };
  std::ifstream file(kReleasedModelPath, std::ios::binary);
  const std::string released(std::istreambuf_iterator<char>(file), {});
  const ObstacleModel model = decode_obstacle_model(released);
  const std::string encoded = encode(model);
  EXPECT_EQ(released[kVersionOffset], 1);
  EXPECT_EQ(encoded[kVersionOffset], 2);
  EXPECT_EQ(encoded.substr(0, kVersionOffset), released.substr(0, kVersionOffset));

  std::string expected = get_payload(released) + std::string(4, '\0');  // The network's layer count.
  // The pixel forest is the last field of version 1, and starts with its feature count, depth and tree count.
  const std::array<std::int32_t, 3> forest_header{35, model.pixels.depth, model.pixels.trees_per_output};
  const std::size_t offset =
      expected.rfind(std::string_view(reinterpret_cast<const char*>(forest_header.data()), sizeof forest_header));
  expected.at(offset) = ObstacleModel::kPixelFeatureCount;
  EXPECT_TRUE(get_payload(encoded) == expected);
  EXPECT_TRUE(encode(decode_obstacle_model(encoded)) == encoded);
}

TEST(ReleasedObstacleModel, KeepsItsAccuracy) {
  REQUIRE_REAL_DATA();
  Config config = make_cpu_config(Method::kLearned);
  config.obstacles.model = load_obstacle_model(kReleasedModelPath);
  const eval::ObstacleMetrics metrics = compute_obstacle_metrics("kitti", config);
  expect_baseline("obstacles.released.kitti.average_precision", metrics.obstacle_ap.value_or(0));
  expect_baseline("obstacles.released.kitti.solid_labelled_foliage", metrics.solid_called_foliage.value_or(1));
  expect_baseline("obstacles.released.kitti.foliage_passable", metrics.foliage_passable.value_or(0));
}

}  // namespace
}  // namespace tussock::test
