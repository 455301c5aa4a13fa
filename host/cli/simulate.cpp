// tussock simulate: drives along the track of a built-in scene, and writes a labelled sequence in KITTI's layout.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <map>
#include <print>
#include <ranges>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "io/file.h"
#include "io/kitti_calibration.h"
#include "report/progress.h"
#include "sim/photo.h"
#include "sim/scan.h"
#include "sim/scenes.h"

namespace tussock::cli {
namespace {

constexpr double kFramePeriodS = 0.1;
constexpr double kCameraFovDeg = 85;
constexpr double kFrameSpacingM = 0.2;
constexpr double kMaxTravelM = 30;  // The robot reverses at this distance from the origin, to stay inside the scene.

const std::map<std::string, sim::Scene (*)(std::uint64_t)> kSceneFactories{
    {"demo", sim::demo_scene}, {"forest", sim::forest_scene}, {"road", sim::open_road_scene}};

const std::map<std::string, sim::Lidar (*)()> kLidarFactories{
    {"avia", sim::avia},   {"hdl32e", sim::hdl32e},   {"hdl64", sim::hdl64}, {"mid360", sim::mid360},
    {"mid70", sim::mid70}, {"os1-128", sim::os1_128}, {"vlp16", sim::vlp16}, {"vlp32c", sim::vlp32c}};

sim::Lidar create_lidar(const SimulateOptions& options) {
  sim::Lidar lidar = kLidarFactories.at(options.lidar)();
  if (lidar.pattern) {
    lidar.pattern->integration_time_s = options.integration_time_s;
  } else if (options.integration_time_s != kFramePeriodS) {
    throw Error(std::format("--integration-time is {}, but {} is a spinning lidar, whose frames always take {} s",
                            options.integration_time_s, options.lidar, kFramePeriodS));
  }
  return lidar;
}

sim::Pose compute_frame_pose(const sim::Ground& ground, int frame_index) {
  const double x_m =
      kMaxTravelM - std::abs(std::remainder(frame_index * kFrameSpacingM - kMaxTravelM, 4 * kMaxTravelM));
  return sim::pose_above(ground, ground.get_track_center(x_m));
}

/// KITTI's poses are in the camera frame. The simulated robot does not rotate, so the rotation is the identity.
std::string format_pose_line(const Camera& camera, sim::Vec3 displacement_m) {
  const auto project_on_axis = [&](int axis) {
    const auto& row = camera.T_camera_lidar.rows[axis];
    return sim::dot({row[0], row[1], row[2]}, displacement_m);
  };
  return std::format("1 0 0 {:.6f} 0 1 0 {:.6f} 0 0 1 {:.6f}\n", project_on_axis(0), project_on_axis(1),
                     project_on_axis(2));
}

template <class T>
void write_array(const std::filesystem::path& path, const std::vector<T>& values) {
  io::write_file(path, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

void write_scan_and_labels(const std::filesystem::path& directory, int frame_index, const sim::Scan& scan) {
  std::vector<float> values;
  std::vector<std::uint32_t> labels;
  for (const sim::Point& point : scan.points) {
    values.insert(values.end(), {point.x, point.y, point.z, point.intensity});
    labels.push_back(point.object_id << 16 | static_cast<std::uint32_t>(point.class_id));
  }
  write_array(directory / "labels" / std::format("{:06}.label", frame_index), labels);
  write_array(directory / "velodyne" / std::format("{:06}.bin", frame_index), values);
}

void write_image_and_mask(const std::filesystem::path& directory, int frame_index, const sim::Photo& rendered) {
  const auto write_png = [&](const std::string& subdirectory, const ImageView& image) {
    io::ensure_directory(directory / subdirectory);
    io::write_file(directory / subdirectory / std::format("{:06}.png", frame_index), io::encode_png(image));
  };
  write_png(io::get_kitti_image_directory(0), rendered.view());
  write_png("masks", ImageView::packed(rendered.mask.data(), rendered.width, rendered.height, PixelFormat::kGrey));
}

}  // namespace

std::vector<std::string> list_scene_names() { return {std::from_range, kSceneFactories | std::views::keys}; }
std::vector<std::string> list_lidar_names() { return {std::from_range, kLidarFactories | std::views::keys}; }

int execute_simulate(const SimulateOptions& options) {
  const std::filesystem::path& directory = options.output_directory;
  if (directory.empty()) throw Error("--out is empty; it must be the name of a new directory");
  if (is_directory(directory) && !is_empty(directory)) {
    throw io::make_file_error(directory, "is not empty; give a new directory, so that no recording is overwritten");
  }
  const sim::Lidar lidar = create_lidar(options);
  io::ensure_directory(directory / "velodyne");
  io::ensure_directory(directory / "labels");

  const sim::Scene scene = kSceneFactories.at(options.scene)(options.seed);
  const int image_width = std::max(options.image_width, 1);
  const Camera camera = sim::pinhole_camera(image_width, (image_width + 1) / 2, kCameraFovDeg);
  const sim::Vec3 start_m = compute_frame_pose(scene.ground, 0).position_m;
  std::string poses_text;
  std::string times_text;
  {
    report::Progress progress("Simulating", options.frame_count);
    for (int frame_index = 0; frame_index < options.frame_count; ++frame_index) {
      const sim::Pose pose = compute_frame_pose(scene.ground, frame_index);
      sim::ScanOptions scan_options;
      scan_options.seed = std::uint64_t{options.seed} << 32 | frame_index;
      write_scan_and_labels(directory, frame_index, sim::scan(scene, lidar, pose, scan_options));
      if (options.image_width > 0) {
        write_image_and_mask(directory, frame_index, sim::photograph(scene, camera, pose, scan_options.seed));
      }
      poses_text += format_pose_line(camera, pose.position_m - start_m);
      times_text += std::format("{:.1f}\n", frame_index * kFramePeriodS);
      progress.advance();
    }
  }
  io::write_file(directory / "calib.txt", io::format_kitti_calibration(camera));
  io::write_file(directory / "poses.txt", poses_text);
  io::write_file(directory / "times.txt", times_text);
  std::println("Wrote {} with exact labels to {}", report::format_count(options.frame_count, "simulated frame"),
               directory.string());
  return kExitSuccess;
}

}  // namespace tussock::cli
