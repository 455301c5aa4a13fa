#include <turbojpeg.h>

#include <algorithm>
#include <stdexcept>

#include <liblzf/lzf.h>

#include "fuzz/targets.h"
#include "io/class_file.h"
#include "io/config/camera_info.h"
#include "io/config/config_reader.h"
#include "io/config_writer.h"
#include "io/file.h"
#include "io/kitti_calibration.h"
#include "io/poses.h"
#include "io/scan_parsers.h"

namespace tussock::fuzz {
namespace {

using Seeds = std::vector<std::string>;

constexpr const char* kPoseLine = "1 0 0 0.5 0 1 0 0 0 0 1 0\n";

template <class T>
std::string to_bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

const char* write_input_file(const char* name, const std::string& bytes) {
  io::write_file(name, bytes);
  return name;
}

/// Checks that the YAML written for an accepted configuration is accepted too.
void run_config(const std::string& bytes) {
  std::string yaml = bytes;
  // Without separators, paths cannot leave the working directory.
  for (const char separator : {'/', '\\'}) std::ranges::replace(yaml, separator, '_');
  io::ConfigPaths paths;
  const Config config = io::parse_config(yaml, "config.yaml", &paths);
  try {
    io::parse_config(io::config_to_yaml(config, paths), "written.yaml");
  } catch (const Error& error) {
    throw std::logic_error(error.what());
  }
}

Seeds make_config_seeds() {
  Config config;
  config.terrain.enabled = false;
  return {io::config_to_yaml(config),
          "lidar: &a {beam_elevations_deg: [-9, -3, 0, 2], height_m: auto, position_m: [0, 0, 1]}\nmore_lidars: [*a]\n",
          "version: 1\nrobot:\n  terrain_costs: {grass: 20}\nmap.enabled: false\nobstacles: {model: built_in}\n",
          "cameras:\n- {images: front, lidar: 0, width: 64, height: 48, fx: 50, fy: 50, cx: 32, cy: 24,\n"
          "   lens: equidistant, distortion: [0.1, 0, 0, 0], T_camera_lidar: [0,-1,0,0, 0,0,-1,0, 1,0,0,0]}\n"};
}

void run_classes(const std::string& bytes) { io::parse_classes(bytes, "classes.yaml"); }

Seeds make_class_seeds() { return {"road: [40, 44]\nsand: 7\n", "grass: {points: [72], masks: [3]}\n"}; }

void run_camera_info(const std::string& bytes) { io::read_camera_info(write_input_file("camera.yaml", bytes)); }

Seeds make_camera_info_seeds() {
  return {
      "width: 64\nheight: 48\nk: [50, 0, 32, 0, 50, 24, 0, 0, 1]\ndistortion_model: plumb_bob\nd: [0.1, 0, 0, "
      "0]\n---\n",
      "image_width: 64\nimage_height: 48\ncamera_matrix:\n  data: [[50, 0, 32], [0, 50, 24], [0, 0, 1]]\n"
      "distortion_model: rational_polynomial\ndistortion_coefficients: {data: [1, 0, 0, 0, 0, 0, 0, 1]}\n"};
}

void run_calibration(const std::string& bytes) { io::read_kitti_camera(write_input_file("calib.txt", bytes)); }

Seeds make_calibration_seeds() {
  const std::string projection = "P2: 50 0 32 4 0 50 24 0 0 0 1 0\n";
  return {projection + "Tr: " + kPoseLine, projection + "R0_rect: 1 0 0 0 1 0 0 0 1\nTr_velo_to_cam: " + kPoseLine};
}

/// The input is the content of poses.txt, times.txt and calib.txt, separated by '|'.
void run_poses(const std::string& bytes) {
  std::size_t start = 0;
  for (const char* name : {"poses.txt", "times.txt", "calib.txt"}) {
    const std::size_t end = std::min(bytes.find('|', start), bytes.size());
    write_input_file(name, bytes.substr(start, end - start));
    start = std::min(end + 1, bytes.size());
  }
  io::Sequence sequence;
  sequence.frames.push_back({"000001", "000001.bin", {}, {}, {}});
  io::read_poses(".", {}, sequence);
}

Seeds make_pose_seeds() {
  const std::string pose = kPoseLine;
  return {pose + pose + "|0\n0.1\n|Tr: " + pose, pose + "0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1 # turned\r\n|1e9\n2e9\n"};
}

template <void (*Parse)(std::string_view, io::Scan&)>
void run_scan(const std::string& bytes) {
  io::Scan scan;
  Parse(bytes, scan);
}

std::string make_two_points(std::size_t floats_per_point) {
  return to_bytes(std::vector<float>(2 * floats_per_point, 3));
}

Seeds make_pcd_seeds() {
  const std::string header =
      "VERSION .7\nFIELDS x y z intensity ring t\nSIZE 4 4 4 4 2 2\nTYPE F F F F U I\nCOUNT 1 1 1 1 1 1\n"
      "WIDTH 2\nHEIGHT 1\nPOINTS 2\nDATA ";
  const std::string body = make_two_points(5);
  std::string compressed(2 * body.size(), '\0');
  compressed.resize(lzf_compress(body.data(), body.size(), compressed.data(), compressed.size()));
  const std::vector sizes{static_cast<std::uint32_t>(compressed.size()), static_cast<std::uint32_t>(body.size())};
  return {header + "ascii\n1 2 3 4 5 6\nnan 0 1e3 0 1 7\n", header + "binary\n" + body,
          header + "binary_compressed\n" + to_bytes(sizes) + compressed};
}

Seeds make_ply_seeds() {
  const std::string header =
      " 1.0\ncomment a\nelement camera 0\nproperty uchar a\nelement vertex 2\nproperty float x\nproperty float y\n"
      "property int z\nproperty double time\nelement face 0\nproperty list uchar int corners\nend_header\n";
  return {"ply\nformat ascii" + header + "1 2 3 4\n5 6 7 8\n",
          "ply\nformat binary_big_endian" + header + make_two_points(5),
          "ply\nformat binary_little_endian" + header + make_two_points(5)};
}

void run_image(const std::string& bytes) {
  io::read_image(write_input_file("image", bytes));
  if (bytes[1] == 'P') io::read_mask("image");
}

Seeds make_image_seeds() {
  constexpr int kSide = 8;
  const std::vector<std::uint8_t> pixels(3 * kSide * kSide, 9);
  std::vector<std::uint8_t> jpeg(tjBufSize(kSide, kSide, TJSAMP_420));
  std::uint8_t* start = jpeg.data();
  auto size = tjBufSize(kSide, kSide, TJSAMP_420);
  tjhandle encoder = tjInitCompress();
  tjCompress2(encoder, pixels.data(), kSide, 0, kSide, TJPF_RGB, &start, &size, TJSAMP_420, 90, TJFLAG_NOREALLOC);
  tjDestroy(encoder);
  jpeg.resize(size);
  return {to_bytes(jpeg), io::encode_png(ImageView::packed(pixels.data(), kSide, kSide, PixelFormat::kRgb)),
          io::encode_png(ImageView::packed(pixels.data(), kSide, kSide, PixelFormat::kGrey))};
}

}  // namespace

Targets make_file_targets() {
  return {{"calibration", {run_calibration, make_calibration_seeds}},
          {"camera_info", {run_camera_info, make_camera_info_seeds}},
          {"classes", {run_classes, make_class_seeds}},
          {"config", {run_config, make_config_seeds}},
          {"image", {run_image, make_image_seeds}},
          {"kitti_scan", {run_scan<io::parse_kitti>, [] { return Seeds{make_two_points(4)}; }}},
          {"nuscenes_scan", {run_scan<io::parse_nuscenes>, [] { return Seeds{make_two_points(5)}; }}},
          {"pcd", {run_scan<io::parse_pcd>, make_pcd_seeds}},
          {"ply", {run_scan<io::parse_ply>, make_ply_seeds}},
          {"poses", {run_poses, make_pose_seeds}}};
}

}  // namespace tussock::fuzz
