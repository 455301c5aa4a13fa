#include <span>
#include <sstream>
#include <string>

#include "core/config/validate_cameras.h"
#include "core/map/rolling_map.h"
#include "core/terrain/create_stages.h"
#include "kernels/common/image_shape.h"
#include "kernels/obstacles/stages.h"
#include "tussock/error.h"
#include "tussock/limits.h"
#include "tussock/obstacle_model.h"
#include "tussock/settings.h"
#include "tussock/terrain_model.h"

namespace tussock {
namespace {

/// A visitor that throws `Error` unless every number of a setting is within the setting's range.
class RangeChecker {
 public:
  explicit RangeChecker(const Setting& setting) : setting_(setting) {}

  template <class Number>
  void operator()(const Number* number) const {
    check(static_cast<double>(*number));
  }
  template <class Number>
  void operator()(std::optional<Number>* number) const {
    if (*number) check(**number);
  }
  void operator()(std::vector<float>* numbers) const {
    for (const float number : *numbers) check(number);
  }
  void operator()(Setting::Array numbers) const {
    for (const float number : std::span(numbers.data, numbers.size)) check(number);
  }

 private:
  void check(double number) const {
    // Compare as floats, so that a float equal to a limit such as 0.1 passes.
    const auto value = static_cast<float>(number);
    if (value >= static_cast<float>(setting_.min_value) && value <= static_cast<float>(setting_.max_value)) return;
    std::ostringstream message;
    message << setting_.key << " is " << number << ", but must be from " << setting_.min_value << " to "
            << setting_.max_value;
    throw Error(message.str());
  }

  const Setting& setting_;
};

/// Checks `lidar` against the ranges of the section "lidar". Error messages use `name` as the section name.
void check_lidar(const LidarConfig& lidar, const std::string& name) {
  const std::string section = "lidar";
  Config config;
  config.lidar = lidar;
  for (Setting& setting : list_settings(config)) {
    if (!setting.key.starts_with(section)) continue;
    setting.key.replace(0, section.size(), name);
    std::visit(RangeChecker(setting), setting.value);
  }
  if (lidar.beam_elevations_deg.size() > kMaxRowCount) {
    throw Error(name + ".beam_elevations_deg lists more than " + std::to_string(kMaxRowCount) + " beams");
  }
}

void check_body_boxes(std::vector<BodyBox> boxes) {
  if (boxes.size() > kMaxBodyBoxes) {
    throw Error("robot.body_boxes lists more than " + std::to_string(kMaxBodyBoxes) + " boxes");
  }
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const std::string name = "robot.body_boxes[" + std::to_string(i) + "]";
    auto& [min_m, max_m] = boxes[i];
    for (const Setting& corner :
         {Setting{name + ".min_m", Setting::Array{min_m.data(), 3}, -kMaxBodyCoordinateM, kMaxBodyCoordinateM, ""},
          Setting{name + ".max_m", Setting::Array{max_m.data(), 3}, -kMaxBodyCoordinateM, kMaxBodyCoordinateM, ""}}) {
      std::visit(RangeChecker(corner), corner.value);
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (min_m[axis] >= max_m[axis]) throw Error(name + ".min_m must be less than its max_m in x, y and z");
    }
  }
}

}  // namespace

void validate(const Config& config) {
  if (config.more_lidars.size() >= kMaxLidars) {
    throw Error("there are " + std::to_string(config.more_lidars.size() + 1) + " lidars, and the limit is " +
                std::to_string(kMaxLidars));
  }
  Config copy = config;
  for (const Setting& setting : list_settings(copy)) std::visit(RangeChecker(setting), setting.value);
  check_lidar(config.lidar, "lidar");
  for (std::size_t i = 0; i < config.more_lidars.size(); ++i) {
    check_lidar(config.more_lidars[i], "more_lidars[" + std::to_string(i) + "]");
  }
  if (config.connectivity.connect_below_m > config.connectivity.separate_above_m) {
    throw Error("connectivity.connect_below_m must not exceed connectivity.separate_above_m");
  }
  if (config.terrain.sampler.end_temperature > config.terrain.sampler.start_temperature) {
    throw Error("terrain.sampler.end_temperature must not exceed terrain.sampler.start_temperature");
  }
  check_body_boxes(config.robot.body_boxes);
  check_obstacle_sizes(config);
  if (config.obstacles.model) validate(*config.obstacles.model);
  if (config.terrain.model) validate(*config.terrain.model);
  check_grid(config);
  check_cameras(config);
  check_map(config);
}

}  // namespace tussock
