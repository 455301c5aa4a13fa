#include "io/config_writer.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>

#include "io/config/allowed_values.h"
#include "io/config/camera_info.h"
#include "io/format_join.h"
#include "io/yaml_scalar.h"
#include "tussock/settings.h"

namespace tussock::io {
namespace {

constexpr const char* kCamerasComment =
    R"(# Up to six cameras. If the list is empty, a sequence's cameras are read from its calib.txt. An example entry:
#   - images: image_2          # Image directory in the sequence; by default image_2, image_3 and so on
#     lidar: 0                 # Lidar index: 0 (the default) is `lidar`, and 1 the first of `more_lidars`
#     camera_info: front.yaml  # A ROS calibration file, instead of the next eight keys
#     width: 640
#     height: 480
#     fx: 520
#     fy: 520
#     cx: 319.5
#     cy: 239.5
#     lens: plumb_bob          # One of plumb_bob (the default), rational_polynomial, equidistant
#     distortion: []           # Coefficients in ROS's order
#     # Transform from the lidar frame to the camera frame (x right, y down, z forward), in metres
#     T_camera_lidar: [[0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0]]
)";

template <class T>
std::string to_yaml(const T* value) {
  if constexpr (std::is_enum_v<T>) {
    return get_choice_names(*value).at(static_cast<std::size_t>(*value));
  } else {
    return format_value(*value);
  }
}

template <class T>
std::string to_yaml(const std::optional<T>* value) {
  return value->has_value() ? to_yaml(&**value) : kAutoValue;
}

std::string format_yaml_list(std::span<const float> values) { return std::format("[{}]", join(values, ", ")); }

std::string to_yaml(const std::vector<float>* list) { return format_yaml_list(*list); }

std::string to_yaml(Setting::Array array) {
  return format_yaml_list({array.data, static_cast<std::size_t>(array.size)});
}

std::string format_setting_value(const Setting& setting) {
  return std::visit([](auto member) { return to_yaml(member); }, setting.value);
}

/// Writes an absolute path, so that the output can be saved in any directory.
std::string format_model_entry(const std::string& section, const std::filesystem::path& model) {
  return std::format(
      "  # Model file from `tussock train {}`. A relative path is resolved against this file's directory\n"
      "  model: {}  # {}, or a path\n",
      section, model.empty() ? kBuiltInModelValue : to_yaml_scalar(absolute(model).string()), kBuiltInModelValue);
}

std::string format_terrain_costs(const RobotConfig& robot) {
  std::string yaml = std::format(
      "  # Cost per terrain class, such as {{grass: 20}}. Unlisted classes cost 0\n"
      "  terrain_costs:{}  # each {}\n",
      robot.terrain_costs.empty() ? " {}" : "", kAllowedCosts);
  for (const auto& [name, cost] : robot.terrain_costs) yaml += std::format("    {}: {}\n", to_yaml_scalar(name), cost);
  return yaml;
}

std::string format_more_lidars(const std::vector<LidarConfig>& lidars) {
  const std::string prefix = "lidar.";
  std::string yaml =
      std::format("# Additional lidars that update the same map, each with the settings of `lidar`\nmore_lidars:{}\n",
                  lidars.empty() ? " []" : "");
  for (const LidarConfig& lidar : lidars) {
    Config lidar_config;
    lidar_config.lidar = lidar;
    char bullet = '-';
    for (const Setting& setting : list_settings(lidar_config)) {
      if (!setting.key.starts_with(prefix)) continue;
      yaml += std::format("  {} {}: {}\n", std::exchange(bullet, ' '), setting.key.substr(prefix.size()),
                          format_setting_value(setting));
    }
  }
  return yaml;
}

/// Writes all intrinsics inline, also for a camera that was read from a camera_info file.
std::string format_cameras(const Config& config, const ConfigPaths& paths) {
  std::string yaml = std::string(kCamerasComment) + (config.cameras.empty() ? "cameras: []\n" : "cameras:\n");
  for (const auto& [directory, camera] : get_camera_sources(config, paths)) {
    const auto lens_index = static_cast<std::size_t>(camera.lens);
    const auto& rows = camera.T_camera_lidar.rows;
    yaml += std::format("  - images: {}\n    width: {}\n    height: {}\n", to_yaml_scalar(directory), camera.width,
                        camera.height);
    yaml += std::format("    fx: {}\n    fy: {}\n    cx: {}\n    cy: {}\n", format_value(camera.fx),
                        format_value(camera.fy), format_value(camera.cx), format_value(camera.cy));
    yaml += std::format("    lens: {}\n    distortion: {}\n", kLensNames.at(lens_index),
                        format_yaml_list(std::span(camera.distortion).first(kLensCoefficientCounts.at(lens_index))));
    yaml += std::format("    lidar: {}\n", camera.lidar);
    yaml += std::format("    T_camera_lidar: [{}, {}, {}]\n", format_yaml_list(rows[0]), format_yaml_list(rows[1]),
                        format_yaml_list(rows[2]));
  }
  return yaml;
}

/// Returns the keys of a top-level `section` that are not in `list_settings`.
std::string format_structured_entries(const std::string& section, const Config& config, const ConfigPaths& paths) {
  if (section == "obstacles") return format_model_entry(section, paths.obstacle_model);
  if (section == "terrain") return format_model_entry(section, paths.terrain_model);
  if (section == "robot") return format_terrain_costs(config.robot) + body_boxes_to_yaml(config.robot.body_boxes);
  return "";
}

}  // namespace

std::string body_boxes_to_yaml(const std::vector<BodyBox>& boxes) {
  std::string yaml = std::format(
      "  # Boxes around the parts of the robot that the lidars see, in the robot frame; see `tussock propose-body`\n"
      "  body_boxes:{}  # each {{min_m: [x, y, z], max_m: [x, y, z]}}\n",
      boxes.empty() ? " []" : "");
  for (const BodyBox& box : boxes) {
    yaml += std::format("    - {{min_m: {}, max_m: {}}}\n", format_yaml_list(box.min_m), format_yaml_list(box.max_m));
  }
  return yaml;
}

std::string config_to_yaml(Config config, const ConfigPaths& paths) {
  std::string yaml = std::format(
      "# Tussock's settings, for `--config FILE`. An omitted setting keeps its default.\n"
      "version: {}\n",
      kConfigVersion);
  std::vector<std::string> previous_path;
  for (const Setting& setting : list_settings(config)) {
    const auto path = setting.key | std::views::split('.') | std::ranges::to<std::vector<std::string>>();
    const std::size_t depth = path.size() - 1;
    const std::size_t common_depth = std::ranges::mismatch(path, previous_path).in1 - path.begin();
    if (common_depth == 0) yaml += '\n';
    for (std::size_t level = common_depth; level < depth; ++level) {
      yaml += std::format("{}{}:\n", std::string(2 * level, ' '), path[level]);
      if (level == 0) yaml += format_structured_entries(path[0], config, paths);
    }
    yaml += std::format("{0}# {1}\n{0}{2}: {3}  # {4}\n", std::string(2 * depth, ' '), setting.meaning, path.back(),
                        format_setting_value(setting), describe_allowed_values(setting));
    previous_path = path;
  }
  return yaml + '\n' + format_more_lidars(config.more_lidars) + '\n' + format_cameras(config, paths);
}

}  // namespace tussock::io
