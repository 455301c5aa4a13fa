// Reads a `Config` from YAML.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tussock/camera.h"
#include "tussock/config.h"

namespace tussock::io {

/// The format version that is written, and the highest that is read. A file without `version` has version 1.
inline constexpr int kConfigVersion = 1;

/// The value that leaves an optional setting unset, so that the pipeline estimates it.
inline constexpr const char* kAutoValue = "auto";

/// The value of `obstacles.model` or `terrain.model` that selects the built-in model.
inline constexpr const char* kBuiltInModelValue = "built_in";

/// The paths in a configuration file, which `Config` does not store.
struct ConfigPaths {
  std::filesystem::path obstacle_model;        ///< Empty for the built-in model.
  std::filesystem::path terrain_model;         ///< Empty for the built-in model.
  std::vector<std::string> image_directories;  ///< One per camera.
  std::vector<std::filesystem::path> camera_info_files;
};

/// A camera, and the subdirectory of a sequence that contains its images.
struct CameraSource {
  std::string directory;
  Camera camera;
};

/// The number of KITTI's first colour camera.
inline constexpr int kFirstKittiColorCamera = 2;

/// Returns KITTI's image directory for `camera_index`, where 0 is its first colour camera: image_2, image_3, ...
std::string get_kitti_image_directory(int camera_index);

/// Returns the cameras of `config` with their image directories, as `list_sequence` takes them.
std::vector<CameraSource> get_camera_sources(const Config& config, const ConfigPaths& paths = {});

/// Returns the default configuration, overridden by the settings in `yaml`. It also loads the models and calibrations
/// that `yaml` refers to; relative paths are resolved against the parent directory of `source`.
/// Throws `Error` with a message of the form "SOURCE:LINE: MESSAGE".
Config parse_config(const std::string& yaml, const std::string& source, ConfigPaths* paths = nullptr);

/// Calls `parse_config` on the content of the file at `path`.
Config read_config(const std::filesystem::path& path, ConfigPaths* paths = nullptr);

}  // namespace tussock::io
