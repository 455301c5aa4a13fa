// The fusion of the lidar's and the camera's class probabilities.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <set>
#include <vector>

#include "reference/crf.h"
#include "support/camera_frames.h"
#include "support/scans.h"
#include "support/terrain_models.h"

namespace tussock::test {
namespace {

/// Provides a frame with cells that are observed by only the lidar, by only the camera, by both and by neither.
class Fusion : public testing::Test {
 protected:
  Fusion() {
    config_.cameras = {sim::pinhole_camera(320, 200, 80)};
    config_.terrain.grid.reach_m = 10;
    config_.terrain.field.smoothing = Smoothing::kNone;
    config_.terrain.model = model_;
  }

  Frame get_frame() const {
    static const CameraFrame kFrame(sim::make_uniform_lidar(32, 10, -25, 720), config_.cameras);
    Frame frame = kFrame.view();
    if (!network_probabilities_.empty())
      frame.class_probabilities[0] = ClassProbabilityView::planar(network_probabilities_.data(), 1, 1, 3);
    return frame;
  }

  void set_lidar_probabilities(const ClassList& classes, const std::vector<float>& probabilities) {
    model_->lidar = make_constant_classifier(lidar_feature_count(model_->features), classes, probabilities);
  }
  void set_image_probabilities(const ClassList& classes, const std::vector<float>& probabilities) {
    model_->image = make_constant_classifier(image_feature_count(model_->features), classes, probabilities);
  }

  struct CellPrediction {
    int terrain;
    double probability;
  };

  void expect_predictions(CellPrediction lidar_only, CellPrediction image_only, CellPrediction both) const {
    Pipeline pipeline(config_);
    const TerrainGrid& grid = pipeline.process(get_frame()).terrain_grid;
    const TerrainSamples samples = pipeline.terrain_samples();
    std::vector<int> sensor_masks(grid.terrain.size());  // Bit 0 is the lidar, and bit 1 the camera.
    for (const int cell : samples.lidar.cells) sensor_masks[cell] += 1;
    for (const int cell : samples.image.cells) sensor_masks[cell] += 2;
    ASSERT_EQ(std::set<int>(sensor_masks.begin(), sensor_masks.end()).size(), 4U);
    const CellPrediction expected[] = {{0, 0}, lidar_only, image_only, both};
    for (std::size_t cell = 0; cell < sensor_masks.size(); ++cell) {
      ASSERT_EQ(grid.terrain[cell], expected[sensor_masks[cell]].terrain) << "sensor mask " << sensor_masks[cell];
      ASSERT_NEAR(grid.confidence[cell], 255 * expected[sensor_masks[cell]].probability, 0.51)
          << "sensor mask " << sensor_masks[cell];
    }
  }

  std::shared_ptr<TerrainModel> model_ = make_placeholder_model(3);
  Config config_ = make_cpu_config();
  std::vector<float> network_probabilities_;  ///< For the whole image.
};

TEST_F(Fusion, WeightsTheSensorsThatObservedACell) {
  set_lidar_probabilities({0, 1, 2}, {0.6F, 0.35F, 0.05F});
  set_image_probabilities({0, 1, 2}, {0.1F, 0.4F, 0.5F});
  expect_predictions({1, 0.6}, {3, 0.5}, {2, 0.375});
  config_.terrain.field.lidar_weight = 0.8F;
  expect_predictions({1, 0.6}, {3, 0.5}, {1, 0.5});
  config_.terrain.field.lidar_weight = 0.0F;
  expect_predictions({1, 0.6}, {3, 0.5}, {3, 0.5});
}

TEST_F(Fusion, ASensorWithoutAClassifierMakesNoPrediction) {
  expect_predictions({0, 0}, {0, 0}, {0, 0});
  set_image_probabilities({0, 1, 2}, {0.1F, 0.4F, 0.5F});
  expect_predictions({0, 0}, {3, 0.5}, {3, 0.5});
}

TEST_F(Fusion, AClassUnknownToOneSensorKeepsTheOtherSensorsProbability) {
  set_lidar_probabilities({0, 2}, {0.9F, 0.1F});
  set_image_probabilities({0, 1, 2}, {0.2F, 0.6F, 0.2F});
  expect_predictions({1, 0.9}, {2, 0.6}, {2, 0.6});
  set_image_probabilities({0, 1, 2}, {0.3F, 0.2F, 0.5F});
  expect_predictions({1, 0.9}, {3, 0.5}, {1, (0.9 * 0.8 + 0.3) / 2});
}

TEST_F(Fusion, NetworkReplacesOrJoinsTheCamerasForest) {
  network_probabilities_ = {0.1F, 0.7F, 0.2F};
  expect_predictions({0, 0}, {2, 0.7}, {2, 0.7});
  set_lidar_probabilities({0, 1, 2}, {0.6F, 0.35F, 0.05F});
  set_image_probabilities({0, 2}, {0.1F, 0.9F});
  expect_predictions({1, 0.6}, {2, 0.7}, {2, (0.35 + 0.7) / 2});
  config_.terrain.field.network_weight = 0.25F;
  expect_predictions({1, 0.6}, {3, 0.9 * 0.75 + 0.2 * 0.25}, {3, (0.05 + 0.725) / 2});
}

TEST_F(Fusion, CellIsUnknownIfTheNetworkSeesNoneOfTheClasses) {
  network_probabilities_ = {0.1F, NAN, 0.05F};
  expect_predictions({0, 0}, {0, 0}, {0, 0});
}

TEST_F(Fusion, LidarGivesNoClassOutsideItsDomain) {
  set_lidar_probabilities({0, 1, 2}, {0.6F, 0.35F, 0.05F});
  set_image_probabilities({0, 1, 2}, {0.1F, 0.4F, 0.5F});
  const float height_m = Pipeline(config_).process(get_frame()).lidar_height_m.value();
  model_->lidar_domain = {height_m - 0.1F, height_m + 0.1F, true};
  expect_predictions({1, 0.6}, {3, 0.5}, {2, 0.375});
  for (const LidarDomain domain : {LidarDomain{height_m + 0.1F, 10}, LidarDomain{0, height_m - 0.1F}}) {
    model_->lidar_domain = domain;
    expect_predictions({0, 0}, {3, 0.5}, {3, 0.5});
  }

  // Every cell is far from the Gaussians of a constant classifier, so its probabilities are scaled by 0.05.
  model_->image = {};
  model_->lidar.ood_threshold = 1;
  model_->lidar_domain = {};
  expect_predictions({1, 0.03}, {0, 0}, {1, 0.03});
  model_->lidar_domain.rejects_outliers = true;
  expect_predictions({0, 0}, {0, 0}, {0, 0});
}

TEST_F(Fusion, MatchesTheReferenceWithTheMaximumClassCount) {
  Pipeline placeholder_pipeline(config_);
  placeholder_pipeline.process(get_frame());
  const auto model = make_placeholder_model(kMaxTerrainClasses);
  model->lidar = make_random_classifier(placeholder_pipeline.terrain_samples().lidar, {1, 4, 17, 30, 31});
  model->image = make_random_classifier(placeholder_pipeline.terrain_samples().image, make_class_list(30));
  config_.terrain.model = model;
  Pipeline pipeline(config_);
  const TerrainGrid& grid = pipeline.process(get_frame()).terrain_grid;
  const auto fused = reference::compute_fused_probabilities(config_.terrain, pipeline.terrain_samples());
  for (std::size_t cell = 0; cell < fused.size(); ++cell) {
    ASSERT_EQ(grid.terrain[cell] == 0, fused[cell].empty());
    if (fused[cell].empty()) continue;
    const double max_probability = std::ranges::max(fused[cell]);
    ASSERT_NEAR(fused[cell][grid.terrain[cell] - 1], max_probability, 1e-5);
    ASSERT_NEAR(grid.confidence[cell], 255 * max_probability, 0.51);
  }
  EXPECT_GT(std::set<int>(grid.terrain.begin(), grid.terrain.end()).size(), 10U);
}

TEST_F(Fusion, SmoothingLabelsExactlyTheObservedCells) {
  Pipeline placeholder_pipeline(config_);
  placeholder_pipeline.process(get_frame());
  config_.terrain.model = make_random_model(placeholder_pipeline.terrain_samples(), 4);
  for (const Smoothing smoothing : {Smoothing::kCrf, Smoothing::kMrf}) {
    config_.terrain.field.smoothing = smoothing;
    Pipeline pipeline(config_);
    // The second frame has no image, so the cells that only the camera observes must be cleared.
    for (const Frame& frame : {get_frame(), Frame{get_frame().cloud}}) {
      const TerrainGrid& grid = pipeline.process(frame).terrain_grid;
      const auto fused = reference::compute_fused_probabilities(config_.terrain, pipeline.terrain_samples());
      for (std::size_t cell = 0; cell < fused.size(); ++cell) {
        ASSERT_EQ(grid.terrain[cell] == 0, fused[cell].empty());
        ASSERT_EQ(grid.confidence[cell] == 0, fused[cell].empty());
      }
    }
  }
}

}  // namespace
}  // namespace tussock::test
