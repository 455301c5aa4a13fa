#include "io/config/config_reader.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <type_traits>
#include <utility>

#include "io/config/allowed_values.h"
#include "io/config/camera_reader.h"
#include "io/config/input_file.h"
#include "io/config/nearest_key.h"
#include "io/config/text.h"
#include "io/config/yaml_loader.h"
#include "io/config/yaml_values.h"
#include "tussock/map.h"
#include "tussock/obstacle_model.h"
#include "tussock/terrain_model.h"

namespace tussock::io {
namespace {

/// Accepts only decimal numbers. yaml-cpp would read 010 as octal.
std::optional<double> parse_node_number(const YAML::Node& node) { return parse_number(node.Scalar()); }

/// A visitor of `Setting::Value` that assigns `value` to the member of `Config` that the setting points to.
struct SettingAssigner {
  const Setting& setting;
  YAML::Node key;
  YAML::Node value;

  [[noreturn]] void throw_invalid_value(const YAML::Node& node) const {
    // yaml-cpp gives a null node the line of the next token, so the key's line is reported instead.
    throw make_node_error(node.IsNull() ? key : node, setting.key + " must be " + describe_allowed_values(setting) +
                                                          ", not " + describe_node(node));
  }

  template <class T>
  T read_number(const YAML::Node& node) const {
    const std::optional<double> parsed = parse_node_number(node);
    // The comparison is in float, because the float nearest to a limit may be just outside it. NaN fails both
    // comparisons.
    const auto to_float = [](double exact) { return static_cast<float>(std::clamp(exact, -1e38, 1e38)); };
    if (!parsed ||
        !(to_float(*parsed) >= to_float(setting.min_value) && to_float(*parsed) <= to_float(setting.max_value))) {
      throw_invalid_value(node);
    }
    if (std::is_integral_v<T> && static_cast<T>(*parsed) != *parsed) throw_invalid_value(node);
    return static_cast<T>(*parsed);
  }

  void operator()(bool* member) const {
    if (!YAML::convert<bool>::decode(value, *member)) throw_invalid_value(value);
  }

  template <class T>
  void operator()(T* member) const {
    if constexpr (std::is_enum_v<T>) {
      const auto& names = get_choice_names(*member);
      const auto found = std::find(names.begin(), names.end(), to_lower_case(value.Scalar()));
      if (found == names.end()) throw_invalid_value(value);
      *member = static_cast<T>(found - names.begin());
    } else {
      *member = read_number<T>(value);
    }
  }

  template <class T>
  void operator()(std::optional<T>* member) const {
    const bool is_auto = value.IsNull() || to_lower_case(value.Scalar()) == kAutoValue;
    *member = is_auto ? std::nullopt : std::optional<T>{read_number<T>(value)};
  }

  void operator()(std::vector<float>* list) const {
    if (!value.IsSequence()) throw_invalid_value(value);
    list->clear();
    for (const YAML::Node& element : value) list->push_back(read_number<float>(element));
  }

  void operator()(Setting::Array array) const {
    if (!value.IsSequence() || value.size() != static_cast<std::size_t>(array.size)) throw_invalid_value(value);
    for (int i = 0; i < array.size; ++i) array.data[i] = read_number<float>(value[i]);
  }
};

class ConfigReader {
 public:
  ConfigReader(Config& config, ConfigPaths& paths, std::filesystem::path base_directory)
      : config_(config), paths_(paths), base_directory_(std::move(base_directory)), settings_(list_settings(config)) {
    for (const Setting& setting : settings_) {
      for (std::size_t dot = 0; (dot = setting.key.find('.', dot + 1)) != std::string::npos;) {
        keys_.push_back(setting.key.substr(0, dot));
      }
      keys_.push_back(setting.key);
    }
  }

  void read_document(const YAML::Node& document) {
    // The version is checked first: a newer file would otherwise be rejected for its unknown keys.
    if (document.IsMap() && document["version"]) check_version(document["version"]);
    read_section(document, "");
  }

 private:
  static void check_version(const YAML::Node& node) {
    const double version = parse_node_number(node).value_or(0);
    if (version > kConfigVersion) {
      throw make_node_error(node, "version " + format_number(version) +
                                      " requires a newer Tussock; the highest supported version is " +
                                      std::to_string(kConfigVersion));
    }
    if (version != kConfigVersion) {
      throw make_node_error(node, "version must be " + std::to_string(kConfigVersion) + ", not " + describe_node(node));
    }
  }

  void read_section(const YAML::Node& section, const std::string& prefix) {
    if (section.IsNull()) return;
    if (!section.IsMap()) {
      const std::string indent = prefix.empty() ? "" : "  ";
      throw make_node_error(section,
                            "expected lines of the form '" + indent + "name: value', not " + describe_node(section));
    }
    for (const auto& entry : section) read_entry(prefix + entry.first.Scalar(), entry.first, entry.second);
  }

  void read_entry(const std::string& path, const YAML::Node& key, const YAML::Node& value) {
    constexpr std::size_t kMaxQuotedLength = 80;
    if (std::ranges::find(keys_, path) == keys_.end()) {
      throw make_node_error(key, "unknown setting '" + path.substr(0, kMaxQuotedLength) + "'; did you mean '" +
                                     find_nearest_key(path, keys_) + "'?");
    }
    if (const auto [first, is_new] = key_lines_.emplace(path, key.Mark().line + 1); !is_new) {
      throw make_duplicate_key_error(key, path, first->second);
    }
    const auto setting = std::ranges::find(settings_, path, &Setting::key);
    if (setting != settings_.end()) {
      std::visit(SettingAssigner{*setting, key, value}, setting->value);
    } else if (path == "cameras") {
      read_cameras(value, base_directory_, config_, paths_);
    } else if (path == "more_lidars") {
      read_more_lidars(value);
    } else if (path == "robot.terrain_costs") {
      read_terrain_costs(value);
    } else if (path == "robot.body_boxes") {
      read_body_boxes(value);
    } else if (path == "obstacles.model") {
      config_.obstacles.model = read_model(value, "obstacles.model", load_obstacle_model, paths_.obstacle_model);
    } else if (path == "terrain.model") {
      config_.terrain.model = read_model(value, "terrain.model", load_terrain_model, paths_.terrain_model);
    } else if (path != "version") {
      read_section(value, path + ".");
    }
  }

  void read_more_lidars(const YAML::Node& list) {
    if (list.IsNull()) return;
    if (!list.IsSequence()) {
      throw make_node_error(list,
                            "more_lidars must be a list, with '- ' before each entry, not " + describe_node(list));
    }
    for (const YAML::Node& section : list) {
      Config lidar_config;
      ConfigReader(lidar_config, paths_, base_directory_).read_section(section, "lidar.");
      config_.more_lidars.push_back(lidar_config.lidar);
    }
  }

  void read_terrain_costs(const YAML::Node& costs) {
    if (costs.IsNull()) return;
    if (!costs.IsMap()) {
      throw make_node_error(
          costs, "robot.terrain_costs must be a mapping of 'class: cost' lines, not " + describe_node(costs));
    }
    check_no_duplicate_keys(costs);
    for (const auto& entry : costs) {
      const std::string name = read_nonempty_string(entry.first, "a terrain class");
      const double cost = parse_node_number(entry.second).value_or(-1);
      if (cost != kLethalCost && !(cost >= 0 && cost <= kHighestFreeCost && cost == std::floor(cost))) {
        throw make_node_error(
            entry.first, "the cost of " + name + " must be " + kAllowedCosts + ", not " + describe_node(entry.second));
      }
      config_.robot.terrain_costs[name] = static_cast<int>(cost);
    }
  }

  void read_body_boxes(const YAML::Node& list) {
    if (list.IsNull()) return;
    const std::string message_prefix =
        "robot.body_boxes must be a list of '- {min_m: [x, y, z], max_m: [x, y, z]}' lines, not ";
    if (!list.IsSequence()) throw make_node_error(list, message_prefix + describe_node(list));
    for (const YAML::Node& entry : list) {
      if (!entry.IsMap() || entry.size() != 2) throw make_node_error(entry, message_prefix + describe_node(entry));
      check_no_duplicate_keys(entry);
      BodyBox& box = config_.robot.body_boxes.emplace_back();
      for (const auto& corner : entry) {
        const std::string name = corner.first.Scalar();
        if (name != "min_m" && name != "max_m") {
          throw make_node_error(corner.first, "unknown key '" + name + "' of a body box; did you mean '" +
                                                  find_nearest_key(name, {"min_m", "max_m"}) + "'?");
        }
        const Setting::Array xyz{(name == "min_m" ? box.min_m : box.max_m).data(), 3};
        const Setting setting{"robot.body_boxes." + name, xyz, -kMaxBodyCoordinateM, kMaxBodyCoordinateM, ""};
        SettingAssigner{setting, corner.first, corner.second}(xyz);
      }
    }
  }

  template <class Model>
  std::shared_ptr<const Model> read_model(const YAML::Node& value, const char* key,
                                          std::shared_ptr<const Model> (*load)(const std::string&),
                                          std::filesystem::path& path) const {
    if (value.IsNull() || value.Scalar() == kBuiltInModelValue) return nullptr;
    path = base_directory_ / read_nonempty_string(value, key);
    try {
      return load(path.string());
    } catch (const Error& error) {
      throw make_node_error(value, error.what());
    }
  }

  Config& config_;
  ConfigPaths& paths_;
  std::filesystem::path base_directory_;
  std::vector<Setting> settings_;
  /// Every valid key. The constructor adds those of `settings_` and their sections.
  std::vector<std::string> keys_{"version",         "cameras",       "more_lidars",
                                 "obstacles.model", "terrain.model", "robot.terrain_costs",
                                 "robot.body_boxes"};
  std::map<std::string, int> key_lines_;  ///< The line of each key that has been read.
};

}  // namespace

Config parse_config(const std::string& yaml, const std::string& source, ConfigPaths* paths) {
  Config config;
  ConfigPaths discarded_paths;
  try {
    ConfigReader reader(config, paths != nullptr ? *paths : discarded_paths,
                        std::filesystem::path(source).parent_path());
    for (const YAML::Node& document : load_yaml(yaml)) reader.read_document(document);
    validate(config);
  } catch (const YAML::Exception& error) {
    throw make_yaml_error(source, error);
  } catch (const Error& error) {
    throw make_file_error(source, error.what());
  }
  return config;
}

Config read_config(const std::filesystem::path& path, ConfigPaths* paths) {
  return parse_config(read_text(path, kMaxYamlBytes), path.string(), paths);
}

}  // namespace tussock::io
