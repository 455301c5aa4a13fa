// The projection of grid cells into the camera images, on simulated scans.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/terrain/camera_fixtures.h"
#include "sim/photo.h"

namespace tussock::test {
namespace {

constexpr float kLidarHeightM = 1.5F;

const sim::Scan& get_flat_ground_scan() {
  static const sim::Scan kScan = make_scan({}, sim::make_uniform_lidar(64, 2, -25, 256));
  return kScan;
}

struct CameraOutputs : TerrainSamples {
  TerrainGrid grid;  ///< Only its geometry is valid: its spans point into the pipeline.
  std::array<CameraStatus, kMaxCameras> cameras;

  Position get_cell_center(int cell) const {
    const int row = cell / grid.columns;
    return {grid.origin_x + (cell % grid.columns + 0.5F) * grid.cell_size,
            grid.origin_y + (row + 0.5F) * grid.cell_size, -kLidarHeightM};
  }
  std::uint32_t get_color(float x, float y) const {
    return colours[static_cast<int>((y - grid.origin_y) / grid.cell_size) * grid.columns +
                   static_cast<int>((x - grid.origin_x) / grid.cell_size)];
  }
  float compute_max_x_m() const {
    float max_x_m = 0;
    for (const int cell : image.cells) max_x_m = std::max(max_x_m, get_cell_center(cell)[0]);
    return max_x_m;
  }
};

CameraOutputs process_with_images(Pipeline& pipeline, const sim::Scan& scan,
                                  const std::array<ImageView, kMaxCameras>& images) {
  const Result& result = pipeline.process({scan.view(), images});
  return {pipeline.terrain_samples(), result.terrain_grid, result.cameras};
}

CameraOutputs process_with_images(const Config& config, const sim::Scan& scan,
                                  const std::array<ImageView, kMaxCameras>& images) {
  Pipeline pipeline(config);
  return process_with_images(pipeline, scan, images);
}

Camera make_mounted_camera(double roll_deg, double pitch_deg, double yaw_deg) {
  return sim::pinhole_camera(512, 384, 70, {{0.3, 0.1, -0.1}, roll_deg, pitch_deg, yaw_deg});
}

/// Returns an image whose red and green channels are half the pixel's x and y.
SyntheticImage make_coordinate_image(int blue = 0) {
  return {512, 384, [&](int x, int y) { return RgbColor{x / 2, y / 2, blue}; }};
}

/// Expects that no cell outside the image has an image sample, and that each cell within 10 m that has a lidar sample
/// and is at least 30 pixels inside the image has the colour of its projection. `level_camera` is the camera, with its
/// extrinsics relative to the level frame.
void expect_cells_match_projection(const Config& config, const sim::Scan& scan, const Camera& level_camera) {
  const CameraOutputs outputs = process_with_images(config, scan, {make_coordinate_image().view()});
  std::vector<Position> centers(outputs.colours.size());
  for (std::size_t cell = 0; cell < centers.size(); ++cell) centers[cell] = outputs.get_cell_center(cell);
  const auto pixels = project_all(level_camera, centers);
  const auto is_inside_image = [&](int cell, float margin) {
    const ImagePoint pixel = pixels[cell].value_or(ImagePoint{NAN, NAN});
    return pixel.x > margin && pixel.x < 511 - margin && pixel.y > margin && pixel.y < 383 - margin;
  };
  for (const int cell : outputs.image.cells) ASSERT_TRUE(is_inside_image(cell, -3)) << cell;
  int checked_count = 0;
  for (const int cell : outputs.lidar.cells) {
    if (!is_inside_image(cell, 30) || std::hypot(centers[cell][0], centers[cell][1]) > 10) continue;
    ASSERT_NE(outputs.colours[cell], 0) << cell;
    ASSERT_NEAR(2 * unpack_color(outputs.colours[cell]).red, pixels[cell].value_or(ImagePoint{}).x, 4) << cell;
    ASSERT_NEAR(2 * unpack_color(outputs.colours[cell]).green, pixels[cell].value_or(ImagePoint{}).y, 4) << cell;
    ++checked_count;
  }
  EXPECT_GT(checked_count, 20);
}

TEST(CameraCells, MatchTheirProjectionForAnyCameraOrientation) {
  for (const Camera& camera : {make_mounted_camera(0, 12, 0), make_mounted_camera(90, 20, 45),
                               make_mounted_camera(180, 30, 180), make_mounted_camera(25, 15, -100)})
    expect_cells_match_projection(make_camera_config({camera}), get_flat_ground_scan(), camera);
}

TEST(CameraCells, MatchTheirProjectionWithLensDistortion) {
  Camera barrel_camera = make_mounted_camera(0, 20, 0);
  barrel_camera.distortion = {-0.2F, 0, 0.002F, -0.001F};  // The model is monotonic up to 52 degrees.
  expect_cells_match_projection(make_camera_config({barrel_camera}), get_flat_ground_scan(), barrel_camera);
  Camera downward_camera = make_mounted_camera(0, 90, 0);
  downward_camera.lens = Lens::kFisheye;
  downward_camera.fx = downward_camera.fy = 160;
  downward_camera.distortion = {0.02F};
  Config config = make_camera_config({downward_camera});
  config.terrain.patches.max_growth = 30;
  expect_cells_match_projection(config, get_flat_ground_scan(), downward_camera);
}

TEST(CameraCells, MatchTheirProjectionWithATiltedLidar) {
  const sim::Scan scan = sim::scan({}, sim::make_uniform_lidar(64, 2, -25, 256), {{0, 0, kLidarHeightM}, 0, 6, 0});
  Config config = make_camera_config({sim::pinhole_camera(512, 384, 70, {{}, 0, 10, 0})});
  config.lidar.pitch_deg = 6;
  expect_cells_match_projection(config, scan, sim::pinhole_camera(512, 384, 70, {{}, 0, 16, 0}));
}

TEST(CameraCells, ExtendTo20MetresWithPatchGrowthAnd5MetresWithout) {
  Config config = make_camera_config({sim::pinhole_camera(1242, 375, 82, {{0.27, 0, -0.08}, 0, 0, 0})});
  const SyntheticImage image(1242, 375, [](int x, int y) { return make_grey(compute_noise(x, y)); });
  EXPECT_GT(process_with_images(config, get_flat_ground_scan(), {image.view()}).compute_max_x_m(), 20);
  // A cell at distance d covers 714^2 * 0.2^2 * 1.42 / d^3 pixels, which equals min_pixels, 200, at d = 5.25 m.
  config.cameras = {sim::pinhole_camera(1242, 375, 82, {{0.27, 0, -0.08}, 0, 5, 0})};
  config.terrain.patches.max_growth = 1;
  EXPECT_NEAR(process_with_images(config, get_flat_ground_scan(), {image.view()}).compute_max_x_m(), 5.4, 0.3);
}

TEST(CameraCells, HaveTheTextureOfTheirImageRegion) {
  const Camera camera = sim::pinhole_camera(640, 480, 70, {{}, 0, 12, 0});
  const SyntheticImage image(640, 480, [](int x, int y) { return make_grey(x < 320 ? 100 : compute_noise(x, y)); });
  const CameraOutputs outputs =
      process_with_images(make_camera_config({camera}), get_flat_ground_scan(), {image.view()});
  ASSERT_GT(outputs.image.cells.size(), 2000);
  for (std::size_t i = 0; i < outputs.image.cells.size(); ++i) {
    const Position center = outputs.get_cell_center(outputs.image.cells[i]);
    if (std::abs(center[1]) < 0.2F + 0.1F * center[0]) continue;
    ASSERT_EQ(outputs.image.values[512 * i] == 255, center[1] > 0) << center[0] << ", " << center[1];
  }
}

TEST(CameraCells, ExcludeThePixelsOfOccluders) {
  sim::Scene scene;
  sim::add_wall(scene, {7, 1.5}, {7, 3}, 0.6);
  sim::add_person(scene, {5, -0.5});
  sim::add_bush(scene, {9, -3.5}, 0.8, 1.2, 20);
  sim::add_car(scene, {15, 2});
  const Camera camera = sim::pinhole_camera(400, 200, 70, {{0.2, 0.3, -0.3}, 0, 10, 0});
  const sim::Photo photo = sim::photograph(scene, camera, sim::pose_above(scene.ground));
  const SyntheticImage image(400, 200, [&](int x, int y) {
    return photo.mask[y * 400 + x] == sim::Surface::kNone ? RgbColor{255, compute_noise(x, y), 0} : RgbColor{0, 100, 0};
  });
  for (const sim::Lidar& lidar :
       {sim::make_uniform_lidar(64, 2, -25, 720), sim::make_uniform_lidar(16, 15, -15, 900)}) {
    const CameraOutputs outputs =
        process_with_images(make_camera_config({camera}), make_scan(scene, lidar), {image.view()});
    int contaminated_count = 0;
    for (std::size_t i = 0; i < outputs.image.cells.size(); ++i) {
      const bool is_mostly_uniform = outputs.image.values[512 * i] > 240;
      if (unpack_color(outputs.colours[outputs.image.cells[i]]).red > 25 || !is_mostly_uniform) ++contaminated_count;
    }
    EXPECT_GT(outputs.image.cells.size(), 500);
    EXPECT_LT(contaminated_count, outputs.image.cells.size() / 100) << lidar.beams.size() << " beams";
    EXPECT_NE(outputs.get_color(6.1F, 2.1F), 0) << "in front of the wall";
    EXPECT_EQ(outputs.get_color(9.1F, 2.9F), 0) << "behind the wall";
    EXPECT_EQ(outputs.get_color(9.1F, -1.1F), 0) << "visible to the lidar, but the person occludes it in the image";
  }
}

TEST(CameraCells, UseTheUsableCameraWithTheHighestResolution) {
  Camera narrow_camera = make_mounted_camera(0, 12, 0);
  narrow_camera.fx = narrow_camera.fy = 900;
  Pipeline pipeline(
      make_camera_config({make_mounted_camera(0, 12, 0), narrow_camera, make_mounted_camera(0, 12, 180)}));
  const SyntheticImage images[] = {make_coordinate_image(10), make_coordinate_image(20), make_coordinate_image(30)};
  const CameraOutputs all_cameras =
      process_with_images(pipeline, get_flat_ground_scan(), {images[0].view(), images[1].view(), images[2].view()});
  EXPECT_EQ(unpack_color(all_cameras.get_color(6.1F, 3.1F)).blue, 10);
  EXPECT_EQ(unpack_color(all_cameras.get_color(6.1F, 0.1F)).blue, 20);
  EXPECT_EQ(unpack_color(all_cameras.get_color(-6.1F, 0.1F)).blue, 30);
  EXPECT_EQ(all_cameras.get_color(0.1F, 6.1F), 0);

  const SyntheticImage black_image(512, 384, [](int, int) { return make_grey(0); });
  const CameraOutputs one_usable_camera =
      process_with_images(pipeline, get_flat_ground_scan(), {images[0].view(), black_image.view()});
  EXPECT_EQ(one_usable_camera.cameras[0], CameraStatus::kOk);
  EXPECT_EQ(one_usable_camera.cameras[1], CameraStatus::kBlind);
  EXPECT_EQ(one_usable_camera.cameras[2], CameraStatus::kMissing);
  EXPECT_TRUE(have_equal_image_features(one_usable_camera,
                                        process_with_images(make_camera_config({make_mounted_camera(0, 12, 0)}),
                                                            get_flat_ground_scan(), {images[0].view()})));
}

TEST(CameraCells, AreEmptyWithoutGroundInView) {
  const SyntheticImage image = make_coordinate_image();
  const CameraOutputs upward_outputs =
      process_with_images(make_camera_config({make_mounted_camera(0, -60, 0)}), get_flat_ground_scan(), {image.view()});
  EXPECT_EQ(upward_outputs.cameras[0], CameraStatus::kNoGroundInView);
  EXPECT_TRUE(upward_outputs.image.cells.empty());

  Pipeline pipeline(make_camera_config({make_mounted_camera(0, 12, 0)}));
  EXPECT_EQ(process_with_images(pipeline, get_flat_ground_scan(), {image.view()}).cameras[0], CameraStatus::kOk);
  EXPECT_EQ(process_with_images(pipeline, {}, {image.view()}).cameras[0], CameraStatus::kNoGroundInView);
}

TEST(CameraCells, AreIndependentOfThreadCountAndPreviousFrames) {
  Config config = make_camera_config({make_mounted_camera(0, 12, 0), make_mounted_camera(0, 12, 50)});
  const SyntheticImage first_image(512, 384, [](int x, int y) { return make_grey(compute_noise(x, y)); });
  const SyntheticImage second_image(512, 384,
                                    [](int x, int y) { return RgbColor{compute_noise(y, x) / 16, x / 2, y / 2}; });
  const sim::Scan flat_scan = make_scan({}, sim::make_uniform_lidar(32, 10, -25, 720));
  Pipeline single_threaded(config);
  config.threads = 3;
  Pipeline multithreaded(config);
  const CameraOutputs demo_outputs =
      process_with_images(single_threaded, get_small_scan(), {first_image.view(), second_image.view()});
  EXPECT_GT(demo_outputs.image.cells.size(), 500);
  EXPECT_TRUE(have_equal_image_features(
      demo_outputs, process_with_images(multithreaded, get_small_scan(), {first_image.view(), second_image.view()})));
  EXPECT_TRUE(have_equal_image_features(
      process_with_images(multithreaded, flat_scan, {second_image.view(), first_image.view()}),
      process_with_images(config, flat_scan, {second_image.view(), first_image.view()})));
}

}  // namespace
}  // namespace tussock::test
