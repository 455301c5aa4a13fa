#include "io/config/camera_reader.h"

#include <algorithm>
#include <vector>

#include "io/config/camera_info.h"
#include "io/config/nearest_key.h"
#include "io/config/yaml_values.h"

namespace tussock::io {
namespace {

constexpr std::array kIntrinsicKeys{"width", "height", "fx", "fy", "cx", "cy", "lens", "distortion"};

constexpr int kMaxLidarIndex = 255;  // `validate` checks that the lidar exists.

void check_camera_keys(const YAML::Node& entry) {
  if (!entry.IsMap()) {
    throw make_node_error(entry, "a camera must be a mapping of 'name: value' lines, not " + describe_node(entry));
  }
  std::vector<std::string> keys{"images", "lidar", "camera_info", "T_camera_lidar"};
  keys.insert(keys.end(), kIntrinsicKeys.begin(), kIntrinsicKeys.end());
  for (const auto& pair : entry) {
    const std::string& key = pair.first.Scalar();
    if (std::ranges::find(keys, key) != keys.end()) continue;
    throw make_node_error(pair.first,
                          "unknown camera key '" + key + "'; did you mean '" + find_nearest_key(key, keys) + "'?");
  }
  check_no_duplicate_keys(entry);
  for (const char* key : kIntrinsicKeys) {
    if (entry["camera_info"] && entry[key]) {
      throw make_node_error(entry[key], std::string("camera_info and ") + key + " are mutually exclusive");
    }
  }
}

YAML::Node get_required_key(const YAML::Node& entry, const char* key) {
  if (!entry[key]) {
    throw make_node_error(entry, std::string("missing camera key ") + key + "; `tussock config` shows an example");
  }
  return entry[key];
}

Camera read_inline_intrinsics(const YAML::Node& entry) {
  Camera camera;
  camera.width = read_image_dimension(get_required_key(entry, "width"), "width");
  camera.height = read_image_dimension(get_required_key(entry, "height"), "height");
  camera.fx = read_finite_number(get_required_key(entry, "fx"), "fx");
  camera.fy = read_finite_number(get_required_key(entry, "fy"), "fy");
  camera.cx = read_finite_number(get_required_key(entry, "cx"), "cx");
  camera.cy = read_finite_number(get_required_key(entry, "cy"), "cy");
  const std::string lens = entry["lens"] ? read_nonempty_string(entry["lens"], "lens") : kLensNames[0];
  set_lens(lens, entry["distortion"] ? read_finite_numbers(entry["distortion"], "distortion") : std::vector<float>{},
           camera);
  return camera;
}

Transform read_camera_transform(const YAML::Node& node) {
  const std::vector<float> values = read_finite_numbers(node, "T_camera_lidar");
  const bool is_homogeneous =
      values.size() == 16 && values[12] == 0 && values[13] == 0 && values[14] == 0 && values[15] == 1;
  if (values.size() != 12 && !is_homogeneous) {
    throw make_node_error(node, "T_camera_lidar must be three rows of four numbers; a fourth row must be 0, 0, 0, 1");
  }
  Transform transform;
  for (std::size_t i = 0; i < 12; ++i) transform.rows[i / 4][i % 4] = values[i];
  return transform;
}

void read_camera(const YAML::Node& entry, const std::filesystem::path& base_directory, Config& config,
                 ConfigPaths& paths) {
  check_camera_keys(entry);
  const std::string image_directory = entry["images"]
                                          ? read_nonempty_string(entry["images"], "images")
                                          : get_kitti_image_directory(static_cast<int>(config.cameras.size()));
  if (std::ranges::find(paths.image_directories, image_directory) != paths.image_directories.end()) {
    throw make_node_error(entry, "two cameras use the image directory '" + image_directory + "'");
  }
  paths.image_directories.push_back(image_directory);
  if (entry["camera_info"]) {
    paths.camera_info_files.push_back(base_directory / read_nonempty_string(entry["camera_info"], "camera_info"));
  }
  config.cameras.push_back(entry["camera_info"] ? read_camera_info(paths.camera_info_files.back())
                                                : read_inline_intrinsics(entry));
  config.cameras.back().T_camera_lidar = read_camera_transform(get_required_key(entry, "T_camera_lidar"));
  if (entry["lidar"]) config.cameras.back().lidar = read_integer(entry["lidar"], "lidar", 0, kMaxLidarIndex);
}

}  // namespace

void read_cameras(const YAML::Node& list, const std::filesystem::path& base_directory, Config& config,
                  ConfigPaths& paths) {
  if (list.IsNull()) return;
  if (!list.IsSequence()) {
    throw make_node_error(list, "cameras must be a list, with '- ' before each entry, not " + describe_node(list));
  }
  for (const YAML::Node& entry : list) {
    try {
      read_camera(entry, base_directory, config, paths);
    } catch (const Error& error) {
      throw make_node_error(entry, error.what());
    }
  }
}

std::string get_kitti_image_directory(int camera_index) {
  return "image_" + std::to_string(kFirstKittiColorCamera + camera_index);
}

std::vector<CameraSource> get_camera_sources(const Config& config, const ConfigPaths& paths) {
  std::vector<CameraSource> sources;
  sources.reserve(config.cameras.size());
  for (std::size_t i = 0; i < config.cameras.size(); ++i) {
    const bool has_directory = i < paths.image_directories.size();
    sources.push_back({has_directory ? paths.image_directories[i] : get_kitti_image_directory(static_cast<int>(i)),
                       config.cameras[i]});
  }
  return sources;
}

}  // namespace tussock::io
