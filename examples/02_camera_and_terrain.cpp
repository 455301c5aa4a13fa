// Classifies the terrain from a scan and a camera image. The calibration is that of `tussock simulate`:
//
//   tussock simulate --out sequence
//   02_camera_and_terrain sequence/velodyne/000000.bin sequence/image_2/000000.png
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include <png.h>
#include <tussock/pipeline.h>
#include <Eigen/Geometry>

#include "read_scan.h"

/// Returns the calibration of the camera. Replace these values with those of your own.
tussock::Camera make_camera() {
  tussock::Camera camera;
  camera.width = 1024;
  camera.height = 512;
  camera.fx = camera.fy = 558.75F;
  camera.cx = 511.5F;
  camera.cy = 255.5F;

  // The camera is 0.1 m ahead of and below the lidar, and pitched down by 12 degrees.
  const Eigen::Isometry3d T_lidar_body =
      Eigen::Translation3d(0.1, 0, -0.1) * Eigen::AngleAxisd(12 * EIGEN_PI / 180, Eigen::Vector3d::UnitY());
  // The camera frame has x to the right, y down and z forward.
  const Eigen::Isometry3d T_body_camera{Eigen::Quaterniond(0.5, -0.5, 0.5, -0.5)};
  camera.T_camera_lidar = (T_lidar_body * T_body_camera).inverse();
  return camera;
}

/// Stands in for a camera driver: reads a PNG file as packed RGB pixels.
std::vector<std::uint8_t> read_image(const std::string& path, const tussock::Camera& camera) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_file(&png, path.c_str()) == 0) throw std::runtime_error(path + ": " + png.message);
  if (static_cast<int>(png.width) != camera.width || static_cast<int>(png.height) != camera.height) {
    png_image_free(&png);
    throw std::runtime_error(path + ": the image size differs from the width and height in make_camera()");
  }
  png.format = PNG_FORMAT_RGB;
  std::vector<std::uint8_t> rgb(PNG_IMAGE_SIZE(png));
  if (png_image_finish_read(&png, nullptr, rgb.data(), 0, nullptr) == 0) {
    throw std::runtime_error(path + ": " + png.message);
  }
  return rgb;
}

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::fprintf(stderr, "usage: %s SCAN.bin IMAGE.png\n", argv[0]);
    return 2;
  }
  const tussock::Camera camera = make_camera();
  const std::vector<float> xyzi = read_scan(argv[1]);
  const std::vector<std::uint8_t> rgb = read_image(argv[2], camera);
  const tussock::CloudView cloud = tussock::CloudView::xyzi(xyzi.data(), xyzi.size() / 4);
  const std::uint8_t* pixels = rgb.data();

  tussock::Config config;
  config.cameras = {camera};  // Its size, intrinsics, lens, and T_camera_lidar, which takes any Eigen transform.
  tussock::Pipeline pipeline{config};

  const auto image = tussock::ImageView::packed(pixels, camera.width, camera.height, tussock::PixelFormat::kRgb);
  const tussock::Result& result = pipeline.process({cloud, {image}});
  const tussock::TerrainGrid& grid = result.terrain_grid;

  std::printf("camera: %s\n", tussock::name_of(result.cameras[0]));
  int class_id = 0;  // Class ids start at 1, because 0 is unknown.
  for (const std::string& name : pipeline.terrain_classes()) {
    const auto cell_count = std::count(grid.terrain.begin(), grid.terrain.end(), ++class_id);
    std::printf("%s: %.0f square metres\n", name.c_str(), cell_count * grid.cell_size * grid.cell_size);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
