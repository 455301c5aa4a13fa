#include "sim/photo.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>

#include <gtest/gtest.h>

#include "sim/objects.h"
#include "sim/scan.h"
#include "tussock/error.h"

namespace tussock::sim {
namespace {

Scene make_four_surface_scene() {
  Scene scene;
  scene.ground.track_width_m = 2;
  scene.ground.surface_patches = {{Surface::kCobblestones, {0, 1}, {8, 4}}, {Surface::kGravel, {0, -4}, {8, -1}}};
  add_trunk(scene, {6, 0.5}, 0.4);
  return scene;
}

TEST(SimCamera, MaskMatchesLabelsOfProjectedScan) {
  const Scene scene = make_four_surface_scene();
  const Camera camera = pinhole_camera(160, 120, 80, {{0.1, 0.05, -0.05}, 3, 15, -5});
  const Pose pose{{0.5, 0.2, 1.5}, 0, 2, 10};
  const Photo photo = photograph(scene, camera, pose);
  int visible_count = 0;
  int match_count = 0;
  std::set<Surface> surfaces;
  for (const Point& point : scan(scene, make_uniform_lidar(32, 0, -30, 360), pose).points) {
    const auto get_camera_coordinate = [&](int row) {
      const auto& values = camera.T_camera_lidar.rows[row];
      return values[0] * point.x + values[1] * point.y + values[2] * point.z + values[3];
    };
    if (get_camera_coordinate(2) < 1) continue;
    const auto x = std::lround(camera.fx * get_camera_coordinate(0) / get_camera_coordinate(2) + camera.cx);
    const auto y = std::lround(camera.fy * get_camera_coordinate(1) / get_camera_coordinate(2) + camera.cy);
    if (x < 0 || x >= photo.width || y < 0 || y >= photo.height) continue;
    ++visible_count;
    match_count += photo.mask[y * photo.width + x] == to_surface(point.class_id) ? 1 : 0;
    surfaces.insert(to_surface(point.class_id));
  }
  EXPECT_EQ(surfaces.size(), 5);
  EXPECT_GT(match_count, 0.97 * visible_count);
}

TEST(SimCamera, GrassIsGreenAndSkyIsBlue) {
  const Photo photo = photograph({}, pinhole_camera(32, 32, 90));
  const std::uint8_t* ground = &photo.rgb[photo.rgb.size() - 3];
  EXPECT_EQ(photo.mask.back(), Surface::kGrass);
  EXPECT_GT(ground[1], std::max(ground[0], ground[2]));
  EXPECT_EQ(photo.mask.front(), Surface::kNone);
  EXPECT_GT(photo.rgb[2], photo.rgb[0]);
}

TEST(SimCamera, SeedDeterminesOnlySensorNoise) {
  const auto render_with_seed = [](std::uint64_t seed) {
    return photograph(make_four_surface_scene(), pinhole_camera(32, 24, 70), {}, seed);
  };
  EXPECT_EQ(render_with_seed(1).rgb, render_with_seed(1).rgb);
  EXPECT_NE(render_with_seed(1).rgb, render_with_seed(2).rgb);
  EXPECT_EQ(render_with_seed(1).mask, render_with_seed(2).mask);
}

TEST(SimCamera, RejectsUnsupportedCamera) {
  Camera distorted = pinhole_camera(8, 8, 70);
  distorted.distortion[0] = 0.1F;
  EXPECT_THROW(photograph({}, distorted), Error);
  EXPECT_THROW(photograph({}, Camera{}), Error);
  EXPECT_THROW(photograph({}, pinhole_camera(8, 8, 70, {{0, 0, -2}})), Error);
}

}  // namespace
}  // namespace tussock::sim
