// Tells what the ground is made of, from a scan and an image. The simulator stands in for the drivers.
#include <algorithm>
#include <cstdio>

#include <tussock/pipeline.h>

#include "sim/photo.h"
#include "sim/scan.h"
#include "sim/scenes.h"

namespace sim = tussock::sim;

int main() try {
  const sim::Scene scene = sim::demo_scene();
  const sim::Pose pose = sim::pose_above(scene.ground);
  const tussock::Camera camera = sim::pinhole_camera(640, 400, 90);
  const sim::Scan scan = sim::scan(scene, sim::vlp32c(), pose);
  const sim::Photo photo = sim::photograph(scene, camera, pose);
  const tussock::CloudView cloud = scan.view();
  const std::uint8_t* pixels = photo.rgb.data();

  tussock::Config config;
  config.cameras = {camera};  // Its size, intrinsics, lens, and T_camera_lidar, which takes any Eigen transform.
  tussock::Pipeline pipeline{config};

  const auto image = tussock::ImageView::packed(pixels, camera.width, camera.height, tussock::PixelFormat::kRgb);
  const tussock::Result& result = pipeline.process({cloud, {image}});
  const tussock::TerrainGrid& grid = result.terrain_grid;

  std::printf("camera: %s\n", tussock::name_of(result.cameras[0]));
  int id = 0;
  for (const std::string& name : pipeline.terrain_classes()) {
    const auto cells = std::count(grid.terrain.begin(), grid.terrain.end(), ++id);  // 0 is unknown.
    std::printf("%s: %.0f square metres\n", name.c_str(), cells * grid.cell_size * grid.cell_size);
  }
} catch (const tussock::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
