

#include <algorithm>
#include <cmath>
#include <type_traits>

#include <gtest/gtest.h>

#include "io/config/config_reader.h"
#include "io/config_writer.h"
#include "support/capture_error.h"
#include "tussock/settings.h"

namespace tussock::test {
namespace {

using testing::IsSubstring;

const std::string kSampleYaml = "version: 1\n# Mounting\nlidar:\n  height_m: 1.5\nobstacles:\n  method: scatter\n";

Config parse_robot_config(const std::string& yaml) { return io::parse_config(yaml, "robot.yaml"); }

std::string get_config_error(const std::string& yaml) {
  return capture_error([&] { parse_robot_config(yaml); });
}

std::string replace_character(const std::string& text, char from, const std::string& to) {
  std::string result;
  for (const char character : text) result += character == from ? to : std::string(1, character);
  return result;
}

std::string encode_utf16(const std::string& ascii, bool big_endian) {
  std::string result = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char character : ascii) result += big_endian ? std::string{'\0', character} : std::string{character, '\0'};
  return result;
}

void expect_identical(Config a, Config b) {
  const std::vector<Setting> first = list_settings(a);
  const std::vector<Setting> second = list_settings(b);
  for (std::size_t i = 0; i < first.size(); ++i) {
    const auto is_equal = [&](auto member) {
      const auto other = std::get<decltype(member)>(second[i].value);
      if constexpr (std::is_same_v<decltype(member), Setting::Array>) {
        return std::equal(member.data, member.data + member.size, other.data);
      } else {
        return *member == *other;
      }
    };
    EXPECT_TRUE(std::visit(is_equal, first[i].value)) << first[i].key;
  }
}

TEST(ConfigFile, DefaultsRoundTripWithEverySettingListed) {
  Config config;
  const std::string yaml = io::config_to_yaml(config);
  expect_identical(parse_robot_config(yaml), config);
  EXPECT_PRED_FORMAT2(IsSubstring, "\nversion: 1\n", yaml);
  for (const Setting& setting : list_settings(config)) {
    EXPECT_PRED_FORMAT2(IsSubstring, setting.key.substr(setting.key.rfind('.') + 1) + ": ", yaml);
  }
}

TEST(ConfigFile, ChangedSettingsRoundTripBitExactly) {
  Config config;
  for (const Setting& setting : list_settings(config)) {
    if (float* const* number = std::get_if<float*>(&setting.value)) {
      **number = std::nextafter(**number, static_cast<float>(setting.min_value + setting.max_value) / 2 + 0.001F);
    }
  }
  config.backend = Backend::kCuda;
  config.threads = 3;
  config.time_gpu_stages = true;
  config.lidar = {180, 1.0F / 3, 1.7F, {2.0F / 3, -1e-7F, -24.33F}, 1024};
  config.hough.foliage_response[kParallelLineDetector][3] = 1.0F / 7;
  config.obstacles.method = Method::kScatter;
  expect_identical(parse_robot_config(io::config_to_yaml(config)), config);
}

TEST(ConfigFile, WritesFloatsFromOneTenThousandthInFixedNotation) {
  Config config;
  config.lidar.roll_deg = 1e-4F;
  EXPECT_PRED_FORMAT2(IsSubstring, "roll_deg: 0.0001 ", io::config_to_yaml(config));
}

TEST(ConfigFile, IgnoresEncodingNewlinesAndYamlStyle) {
  Config expected;
  expected.lidar.height_m = 1.5F;
  expected.obstacles.method = Method::kScatter;
  const std::string crlf = replace_character(kSampleYaml, '\n', "\r\n");
  for (const std::string& yaml :
       {kSampleYaml, "\xEF\xBB\xBF" + kSampleYaml, crlf, replace_character(kSampleYaml, '\n', "\r"),
        replace_character(kSampleYaml, '\n', "\n\n \t\n"), replace_character(kSampleYaml, '\n', "\t# Note\n"),
        replace_character(kSampleYaml, ':', ":\t"), encode_utf16(crlf, false), encode_utf16(kSampleYaml, true),
        "---\n" + kSampleYaml + "...\n", kSampleYaml + "edges:\n  # roughness_m: 1\n",
        std::string("lidar.height_m: +15e-1\n---\nobstacles: {method: 'Scatter'}")}) {
    SCOPED_TRACE(yaml);
    expect_identical(parse_robot_config(yaml), expected);
  }
}

TEST(ConfigFile, EmptyInputGivesTheDefaults) {
  for (const char* yaml : {"", "\xEF\xBB\xBF", "# Only a comment\n", "---\n", "lidar:\n  height_m:\n  columns: auto"}) {
    expect_identical(parse_robot_config(yaml), {});
  }
}

TEST(ConfigFile, ParsesDecimalNumbersWithInclusiveLimits) {
  EXPECT_EQ(parse_robot_config("threads: 010").threads, 10);
  EXPECT_EQ(parse_robot_config("lidar: {height_m: 0.05}").lidar.height_m, 0.05F);
}

TEST(ConfigFile, UnknownKeyErrorSuggestsTheNearestKey) {
  EXPECT_EQ(get_config_error("\nedges:\n  roughnes_m: 1"),
            "robot.yaml:3: unknown setting 'edges.roughnes_m'; did you mean 'edges.roughness_m'?");
  EXPECT_PRED_FORMAT2(IsSubstring, "mean 'obstacles'?", get_config_error("obstacle:\n  method: paper"));
  EXPECT_PRED_FORMAT2(IsSubstring, "mean 'obstacles.method'?", get_config_error("method: paper"));
  EXPECT_PRED_FORMAT2(IsSubstring, "mean 'lidar.height_m'?", get_config_error("lidar:\n  Height: 1"));
}

TEST(ConfigFile, InvalidValueErrorStatesTheLineAndRange) {
  for (const std::string value : {"181", "-1e99", "1e999", ".nan", "nan", "inf", "1,5", "5 deg", "[1]", "{a: 1}", ""}) {
    EXPECT_PRED_FORMAT2(IsSubstring, "robot.yaml:2: lidar.roll_deg must be a number from -180 to 180, not ",
                        get_config_error("lidar:\n  roll_deg: " + value + "\n\nthreads: 1"));
  }
  EXPECT_PRED_FORMAT2(IsSubstring, ":1: threads must be an integer", get_config_error("threads: 1.5"));
  EXPECT_PRED_FORMAT2(IsSubstring, ":1: backend must be one of auto, cpu, cuda, not 'gpu'",
                      get_config_error("backend: gpu"));
  EXPECT_PRED_FORMAT2(IsSubstring, "must be true or false", get_config_error("time_gpu_stages: 2"));
  EXPECT_PRED_FORMAT2(IsSubstring, "must be a list of 4 numbers", get_config_error("hough:\n  radii_m: [0.1, 0.2]"));
  EXPECT_PRED_FORMAT2(IsSubstring, ":4: lidar.beam_elevations_deg must be a list of numbers from -90 to 90, not '91'",
                      get_config_error("lidar:\n  beam_elevations_deg:\n    - 1\n    - 91"));
}

TEST(ConfigFile, RejectsContradictorySettings) {
  EXPECT_PRED_FORMAT2(IsSubstring, "robot.yaml: connectivity.connect_below_m must not exceed",
                      get_config_error("connectivity: {connect_below_m: 2, separate_above_m: 1}"));
}

TEST(ConfigFile, RejectsDuplicateKeys) {
  EXPECT_EQ(get_config_error("threads: 1\n\nthreads: 2"),
            "robot.yaml:3: duplicate key threads, first defined on line 1");
  EXPECT_PRED_FORMAT2(IsSubstring, ":7: duplicate key lidar,", get_config_error(kSampleYaml + "lidar:\n  roll_deg: 1"));
  EXPECT_PRED_FORMAT2(IsSubstring, ":7: duplicate key lidar.height_m,",
                      get_config_error(kSampleYaml + "lidar.height_m: 1"));
}

TEST(ConfigFile, ChecksTheVersionBeforeOtherKeys) {
  EXPECT_PRED_FORMAT2(IsSubstring, ":2: version 2 requires a newer Tussock",
                      get_config_error("new_key: 1\nversion: 2"));
  EXPECT_PRED_FORMAT2(IsSubstring, ":1: version must be 1", get_config_error("version: one"));
}

TEST(ConfigFile, InvalidYamlErrorStatesTheCause) {
  const std::string tabs = "lidar:\r\n\theight_m: 1\r\n";
  EXPECT_PRED_FORMAT2(IsSubstring, ":2: this line is indented with a tab", get_config_error(tabs));
  EXPECT_PRED_FORMAT2(IsSubstring, ":2: this line is indented with a tab", get_config_error(encode_utf16(tabs, false)));
  EXPECT_PRED_FORMAT2(IsSubstring, ":1: this line contains a no-break space", get_config_error("threads:\u00A0 1"));
  EXPECT_PRED_FORMAT2(IsSubstring, ":1: not valid YAML at '```yaml'", get_config_error("```yaml\n" + kSampleYaml));
  EXPECT_PRED_FORMAT2(IsSubstring, ":1: expected lines of the form 'name: value'", get_config_error("threads=1"));
}

TEST(ConfigFile, RobotAndSensorSettingsRoundTrip) {
  const Config original = io::parse_config(R"(
robot: {max_foliage_height_m: 0.9, terrain_costs: {grass: 20, gravel: 100}}
map: {size_m: 40}
more_lidars:
  - {yaw_deg: 180, position_m: [-0.4, 0, 1]}
  - {height_m: 0.5, ignore_rings: true, history_frames: 3}
cameras:
  - {lidar: 2, width: 640, height: 480, fx: 500, fy: 500, cx: 320, cy: 240,
     T_camera_lidar: [0, -1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0]})",
                                           "robot.yaml");
  const Config config = io::parse_config(io::config_to_yaml(original), "printed.yaml");
  EXPECT_EQ(config.robot.max_foliage_height_m, 0.9F);
  EXPECT_EQ(config.robot.terrain_costs, (decltype(RobotConfig::terrain_costs){{"grass", 20}, {"gravel", 100}}));
  EXPECT_EQ(config.map.size_m, 40);
  ASSERT_EQ(config.more_lidars.size(), 2);
  EXPECT_EQ(config.more_lidars[0].position_m[0], -0.4F);
  EXPECT_EQ(config.more_lidars[0].yaw_deg, 180);
  EXPECT_EQ(config.more_lidars[1].height_m, 0.5F);
  EXPECT_TRUE(config.more_lidars[1].ignore_rings);
  EXPECT_EQ(config.more_lidars[1].history_frames, 3);
  EXPECT_FALSE(config.more_lidars[0].ignore_rings);
  EXPECT_FALSE(config.more_lidars[0].history_frames);
  EXPECT_EQ(config.lidar.yaw_deg, 0);
  EXPECT_EQ(config.cameras.at(0).lidar, 2);
}

TEST(ConfigFile, RejectsInvalidRobotAndLidarEntries) {
  const std::pair<const char*, const char*> cases[] = {
      {"robot:\n  terrain_costs:\n    grass: 99", "r:3: the cost of grass must be"},
      {"robot: {terrain_costs: {grass: 1.5}}", "not '1.5'"},
      {"robot: {terrain_costs: {grass: 1, grass: 2}}", "duplicate key grass"},
      {"robot: {body_boxes: [[0, 0, 0]]}", "- {min_m: [x, y, z], max_m: [x, y, z]}"},
      {"robot: {body_boxes: [{min: [0, 0, 0], max_m: [1, 1, 1]}]}", "did you mean 'min_m'"},
      {"robot: {body_boxes: [{min_m: [0, 0], max_m: [1, 1, 1]}]}", "body_boxes.min_m must be"},
      {"robot: {terrain_costs: [1]}", "'class: cost'"},
      {"more_lidars: {yaw_deg: 1}", "must be a list"},
      {"more_lidars:\n  - yaw: 1", "r:2: unknown setting 'lidar.yaw'"}};
  for (const auto& [yaml, expected_message] : cases) {
    EXPECT_PRED_FORMAT2(IsSubstring, expected_message, capture_error([&] { io::parse_config(yaml, "r"); }));
  }
}

}  // namespace
}  // namespace tussock::test
