// The extended feature set on scenes and images with known features, and the calibrated confidence.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "kernels/terrain/camera/features.h"
#include "kernels/terrain/camera_fixtures.h"
#include "kernels/terrain/grid/features.h"
#include "kernels/terrain/grid_fixtures.h"
#include "support/camera_frames.h"
#include "support/terrain_models.h"

namespace tussock::test {
namespace {

constexpr auto kExtendedSet = TerrainFeatures::Set::kRich;

/// Returns a scan of level ground with a 12 cm kerb at y = 4.1 m. The intensity is doubled where y < -4 m.
sim::Scan make_kerb_scan() {
  sim::Scene scene;
  scene.ground.height_variation_m = [](sim::Vec2 position) { return std::clamp(5 * (position.y - 4.1), 0.0, 0.12); };
  scene.ground.height_variation_max_slope = 5;
  sim::Scan scan = make_scan(scene, sim::make_uniform_lidar(48, -8, -40, 512));
  for (sim::Point& point : scan.points) point.intensity = point.y < -4 ? 0.5F : 0.25F;
  return scan;
}

/// Returns the mean of `feature` over the lidar samples with |x| <= 3 m and y in [`min_y_m`, `max_y_m`].
double compute_mean_feature(const GridTestRun& grid, double min_y_m, double max_y_m, int feature) {
  double sum = 0;
  double cell_count = 0;
  for (const int cell : grid.samples.lidar.cells) {
    const sim::Vec2 center = grid.get_cell_center(cell);
    if (std::abs(center.x) > 3 || center.y < min_y_m || center.y > max_y_m) continue;
    sum += grid.find_features(cell)[feature];
    ++cell_count;
  }
  return sum / cell_count;
}

TEST(ExtendedLidarFeatures, MeasureTheHeightAndDistanceOfAKerb) {
  const GridTestRun grid(make_kerb_scan().view(), make_grid_config(GridBase::kGroundSurface, kExtendedSet));
  const auto compute_kerb_feature = [&](double min_y_m, double max_y_m, int feature) {
    return compute_mean_feature(grid, min_y_m, max_y_m, kFirstKerbFeature + feature);
  };
  EXPECT_NEAR(compute_kerb_feature(5, 6, kMaxStepUp), 120, 25);  // The unit is 1 mm.
  EXPECT_NEAR(2 * compute_kerb_feature(5, 6, kRiseFromLowest), 120, 25);
  EXPECT_NEAR(compute_kerb_feature(5, 6, kCellsSinceKerb), 6, 2);
  EXPECT_LT(compute_kerb_feature(-6, 3.8, kMaxStepUp), 25);
  EXPECT_GT(compute_kerb_feature(3, 3.8, kStepUpBeyond), 60);
  EXPECT_LT(compute_kerb_feature(-3.8, -3, kStepUpBeyond), 25);
}

TEST(ExtendedLidarFeatures, AverageIntensityOverEachPool) {
  const GridTestRun grid(make_kerb_scan().view(), make_grid_config(GridBase::kGroundSurface, kExtendedSet));
  const auto compute_pooled_intensity = [&](double min_y_m, double max_y_m, int pool) {
    return compute_mean_feature(grid, min_y_m, max_y_m,
                                kSurfaceFeatureCount + pool * kPooledFeatureCount + kPooledIntensity);
  };
  EXPECT_EQ(compute_pooled_intensity(-3.6, -3.2, 0), kMedianIntensityLevel);
  EXPECT_GT(compute_pooled_intensity(-3.6, -3.2, 2), kMedianIntensityLevel + 10);
  EXPECT_EQ(compute_pooled_intensity(-8, -6.2, 2), 2 * kMedianIntensityLevel);
}

TEST(ExtendedLidarFeatures, AreIndependentOfIntensityUnitAndPreviousFrame) {
  sim::Scan scan = make_kerb_scan();
  GridTestRun grid(scan.view(), make_grid_config(GridBase::kGroundSurface, kExtendedSet));
  sim::Scan scaled_scan = scan;
  for (sim::Point& point : scaled_scan.points) point = {1.2F * point.x, 1.2F * point.y, 1.2F * point.z, 1};
  grid.pipeline.process(Frame{scaled_scan.view()});
  ASSERT_NE(grid.pipeline.terrain_samples().lidar.cells, grid.samples.lidar.cells);
  for (sim::Point& point : scan.points) point.intensity *= 256;
  grid.pipeline.process(Frame{scan.view()});
  EXPECT_TRUE(grid.pipeline.terrain_samples().lidar.values == grid.samples.lidar.values);
}

/// Returns the features of the central cell of an image of 7 x 7 cells.
template <class ColorFunction>
std::vector<int> extract_center_features(const ColorFunction& compute_color) {
  constexpr int kCenterCell = 3 * 7 + 3;
  Pipeline pipeline(make_camera_config({}, {kExtendedSet}));
  pipeline.classify_image(SyntheticImage(7 * 32, 7 * 32, compute_color).view());
  const auto values = pipeline.terrain_samples().image.values;
  const auto first = values.begin() + std::ptrdiff_t{kCenterCell} * kExtendedImageFeatureCount;
  return {first, first + kExtendedImageFeatureCount};
}

TEST(ExtendedImageFeatures, RespondToStripesAtTheMatchingScale) {
  for (int scale = 0; scale < kTextureScaleCount; ++scale) {
    const auto features =
        extract_center_features([&](int x, int /*y*/) { return make_grey(x >> scale & 1 ? 110 : 90); });
    for (int area = 0; area < kImageAreaCount; ++area) {
      const int* area_features = features.data() + area * kAreaFeatureCount;
      // The second difference, 40, is divided by the mean grey level, 100, plus an offset of 2.
      EXPECT_NEAR(area_features[scale * kScaleFeatureCount + kTextureX], 255 * std::sqrt(40 / 102.0), 1);
      EXPECT_EQ(area_features[scale * kScaleFeatureCount + kTextureY], 0);
      for (int coarser_scale = scale + 1; coarser_scale < kTextureScaleCount; ++coarser_scale) {
        EXPECT_EQ(area_features[coarser_scale * kScaleFeatureCount + kTextureX], 0);
      }
      EXPECT_EQ(area_features[kGreenness], 128);
    }
  }
}

TEST(ExtendedImageFeatures, AreInvariantToExposure) {
  const auto extract_features_with_gain = [](int gain) {
    return extract_center_features([gain](int x, int y) {
      const int grey = 50 + compute_noise(x, y) / 6;
      return RgbColor{gain * grey, gain * (grey + 15), gain * (grey - 10)};
    });
  };
  const std::vector<int> dark = extract_features_with_gain(1);
  const std::vector<int> bright = extract_features_with_gain(2);
  EXPECT_GT(dark[kGreenness], 180);
  EXPECT_GT(dark[kTextureX], 100);
  for (int feature = 0; feature < kExtendedImageFeatureCount; ++feature)
    EXPECT_NEAR(dark[feature], bright[feature], 3) << feature;
}

TEST(ExtendedImageFeatures, AreSimilarInSquareAndProjectedPatches) {
  const SyntheticImage noise_image(640, 320, [](int x, int y) { return make_grey(80 + compute_noise(x, y) / 6); });
  Pipeline pipeline(make_camera_config({sim::pinhole_camera(640, 320, 80)}, {kExtendedSet}));
  const sim::Scan scan = make_kerb_scan();
  pipeline.process(Frame{scan.view(), {noise_image.view()}});
  const SensorSamples projected = pipeline.terrain_samples().image;
  ASSERT_GT(projected.cells.size(), 500U);
  pipeline.classify_image(noise_image.view());
  const SensorSamples squares = pipeline.terrain_samples().image;
  for (int feature = 0; feature < kExtendedImageFeatureCount; ++feature) {
    const auto compute_mean = [&](const SensorSamples& samples) {
      double sum = 0;
      for (std::size_t i = feature; i < samples.values.size(); i += kExtendedImageFeatureCount)
        sum += samples.values[i];
      return sum / static_cast<double>(samples.cells.size());
    };
    EXPECT_NEAR(compute_mean(projected), compute_mean(squares), 6) << feature;
  }
}

TEST(ExtendedTerrain, ClassifiesCellsBeyond20MetresWithTheKittiRig) {
  const auto model = make_placeholder_model(2, kExtendedSet);
  model->image = make_constant_classifier(kExtendedImageFeatureCount, {0, 1}, {0.2F, 0.8F});
  Config config = make_cpu_config();
  config.terrain.model = model;
  config.cameras = {sim::pinhole_camera(1242, 375, 82, {{0.27, 0, -0.08}, 0, 0, 0})};
  const sim::Scan scan = make_scan({}, sim::make_uniform_lidar(64, 2, -24.8, 512));
  const sim::Photo photo = make_textured_photo(1242, 375);
  GridTestRun grid(scan.view(), config);
  const TerrainGrid& terrain_grid = grid.pipeline.process(Frame{scan.view(), {photo.view()}}).terrain_grid;
  for (int x = 35; x < 110; ++x) {
    for (int y = -15; y < 15; ++y)
      ASSERT_EQ(terrain_grid.terrain[grid.get_cell_index(0.2 * x + 0.1, 0.2 * y + 0.1)], 2) << x << ' ' << y;
  }
}

TEST(ExtendedTerrain, ConfidenceIsCalibratedAndAttenuatedOutOfDistribution) {
  const auto model = make_placeholder_model(2, kExtendedSet);
  model->image = make_constant_classifier(kExtendedImageFeatureCount, {0, 1}, {0.2F, 0.8F});
  model->image.deviations.assign(model->image.deviations.size(), 100);
  model->confidence = {0.5F, 1};
  const sim::Photo photo = make_textured_photo(64, 64);
  for (const Smoothing smoothing : {Smoothing::kCrf, Smoothing::kNone}) {
    for (const float ood_threshold : {100.0F, 1.0F}) {
      model->image.ood_threshold = ood_threshold;
      Config config = make_cpu_config();
      config.terrain.model = model;
      config.terrain.field.smoothing = smoothing;
      Pipeline pipeline(config);
      const int confidence = pipeline.classify_image(photo.view()).terrain_grid.confidence[0];
      const auto values = pipeline.terrain_samples().image.values;
      double mean_squared_z_score = 0;
      for (int i = 0; i < kExtendedImageFeatureCount; ++i)
        mean_squared_z_score += std::pow(values[i] / 100.0, 2) / kExtendedImageFeatureCount;
      ASSERT_GT(mean_squared_z_score, 1.1);
      const double probability = 0.8 * std::pow(std::min(ood_threshold / mean_squared_z_score, 1.0), 2);
      EXPECT_NEAR(confidence, 255 / (1 + std::exp(-0.5 * std::log(probability / (1 - probability)) - 1)), 0.6);
    }
  }
}

}  // namespace
}  // namespace tussock::test
