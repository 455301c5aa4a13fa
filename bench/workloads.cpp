#include "workloads.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <set>

#include "sim/objects.h"
#include "sim/photo.h"
#include "sim/scan.h"
#include "sim/scenes.h"
#include "sim/structures.h"

namespace tussock::bench {
namespace {

/// Returns the open road scene with a row of houses, hedges, fences, cars and pedestrians on each side.
sim::Scene make_town_scene(std::uint64_t seed) {
  sim::Scene scene = sim::open_road_scene(seed);
  for (const double side : {-1, 1}) {
    for (int house = -4; house < 4; ++house) {
      const double x_m = 15.0 * house;
      sim::add_wall(scene, {x_m, 17 * side}, {x_m + 12, 17 * side}, 8, 8);
      sim::add_hedge(scene, {x_m, 9 * side}, {x_m + 6, 9 * side});
      sim::add_picket_fence(scene, {x_m + 7, 9 * side}, {x_m + 12, 9 * side});
      sim::add_car(scene, {x_m + 4, 6 * side});
      sim::add_person(scene, {x_m + 9, 7.5 * side});
    }
  }
  return scene;
}

Workload make_scan_workload(const std::string& name, sim::Scene (*make_scene)(std::uint64_t), const sim::Lidar& lidar) {
  return {name, [=, scan = std::make_shared<sim::Scan>()] {
            if (scan->points.empty()) {
              const sim::Scene scene = make_scene(1);
              *scan = sim::scan(scene, lidar, sim::pose_above(scene.ground));
            }
            return std::vector{Frame{scan->view()}};
          }};
}

struct CameraSetup {
  int width = 0;
  int height = 0;
  double horizontal_fov_deg = 0;
  sim::Pose mounting;

  Camera make_camera(int downscale = 1) const {
    return sim::pinhole_camera(width / downscale, height / downscale, horizontal_fov_deg, mounting);
  }
};

/// Renders the demo scene. Large images are rendered at a lower resolution and upscaled, because one ray per pixel of a
/// 4K image takes seconds.
std::vector<std::uint8_t> render_demo_image(const CameraSetup& setup) {
  constexpr int kMinRenderWidth = 960;
  const int downscale = std::max(setup.width / kMinRenderWidth, 1);
  const sim::Scene scene = sim::demo_scene(1);
  const sim::Photo image = sim::photograph(scene, setup.make_camera(downscale), sim::pose_above(scene.ground));
  std::vector<std::uint8_t> rgb(std::size_t{3} * setup.width * setup.height);
  for (int y = 0; y < setup.height; ++y) {
    for (int x = 0; x < setup.width; ++x) {
      std::copy_n(&image.rgb[3 * (y / downscale * image.width + x / downscale)], 3, &rgb[3 * (y * setup.width + x)]);
    }
  }
  return rgb;
}

Workload make_image_workload(const std::string& name, const CameraSetup& setup) {
  const auto get_frames = [=, rgb = std::make_shared<std::vector<std::uint8_t>>()] {
    if (rgb->empty()) *rgb = render_demo_image(setup);
    return std::vector{Frame{{}, {ImageView::packed(rgb->data(), setup.width, setup.height, PixelFormat::kRgb)}}};
  };
  return {.name = name, .get_frames = get_frames, .has_scans = false};
}

Workload make_camera_workload(const std::string& name, const sim::Lidar& lidar, const CameraSetup& setup) {
  const auto get_frames = [scan_workload = make_scan_workload(name, sim::demo_scene, lidar),
                           image_workload = make_image_workload(name, setup)] {
    return std::vector{Frame{scan_workload.get_frames().front().cloud, image_workload.get_frames().front().images}};
  };
  return {.name = name, .get_frames = get_frames, .cameras = {setup.make_camera()}};
}

/// Returns the lidar of Laible, Khan and Zell (2013): 29 x 59 points over 50 x 60 degrees.
sim::Lidar make_laible_lidar() {
  sim::Lidar lidar = sim::make_uniform_lidar(29, -5, -55, 59 * 6);
  lidar.sector_deg = 60;
  return lidar;
}

Workload make_file_workload(const std::filesystem::path& path) {
  return {path.stem().string(), [=, floats = std::make_shared<std::vector<float>>()] {
            if (floats->empty()) {
              floats->resize(std::filesystem::file_size(path) / sizeof(float));
              const auto byte_count = static_cast<std::streamsize>(floats->size() * sizeof(float));
              std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(floats->data()), byte_count);
            }
            return std::vector{Frame{CloudView::xyzi(floats->data(), floats->size() / 4)}};
          }};
}

}  // namespace

std::vector<Workload> make_built_in_workloads() {
  const sim::Pose forward_mounting{{0.3, 0, -0.1}};
  const CameraSetup laible_camera{638, 480, 60, {{0.1, 0, -0.1}, 0, 28, 0}};
  const CameraSetup camera_4k{3840, 2160, 82, forward_mounting};
  std::vector<Workload> workloads{
      make_scan_workload("field_16", sim::demo_scene, sim::vlp16()),
      make_scan_workload("field_32", sim::demo_scene, sim::hdl32e()),
      make_scan_workload("field_64", sim::demo_scene, sim::hdl64()),
      make_scan_workload("field_128", sim::demo_scene, sim::os1_128()),
      make_scan_workload("road_64", sim::open_road_scene, sim::hdl64()),
      make_scan_workload("town_64", make_town_scene, sim::hdl64()),
      make_scan_workload("forest_64", sim::forest_scene, sim::hdl64()),
      make_camera_workload("camera_paper_size", make_laible_lidar(), laible_camera),
      make_camera_workload("camera_kitti_size", sim::hdl64(), {1241, 376, 82, forward_mounting}),
      make_camera_workload("camera_1080p", sim::hdl64(), {1920, 1080, 82, forward_mounting}),
      make_camera_workload("camera_4k", sim::hdl64(), camera_4k),
      make_image_workload("image_paper_size", laible_camera),
      make_image_workload("image_4k", camera_4k),
  };
  if (const char* directory = std::getenv("TUSSOCK_BENCH_SCANS")) {
    const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator(directory), {});
    for (const std::filesystem::path& path : paths) {
      if (path.extension() == ".bin") workloads.push_back(make_file_workload(path));
    }
  }
  return workloads;
}

}  // namespace tussock::bench
