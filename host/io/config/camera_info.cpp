#include "io/config/camera_info.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <vector>

#include "io/config/input_file.h"
#include "io/config/text.h"
#include "io/config/yaml_loader.h"
#include "io/config/yaml_values.h"

namespace tussock::io {
namespace {

/// Returns the value of the first of `keys` that exists. Calibration files, ROS 1 and ROS 2 name the fields
/// differently.
YAML::Node get_info_field(const YAML::Node& info, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (const YAML::Node value = info[key]) return value.IsMap() && value["data"] ? value["data"] : value;
  }
  throw Error("not a ROS camera_info file: missing key " + join_strings(keys, " or "));
}

Camera parse_camera_info(const YAML::Node& info) {
  constexpr float kMaxRelativeSkew = 1e-3F;
  if (!info.IsMap()) throw Error("not a ROS camera_info file: expected lines of the form 'name: value'");
  check_no_duplicate_keys(info);
  Camera camera;
  camera.width = read_image_dimension(get_info_field(info, {"image_width", "width"}), "the width");
  camera.height = read_image_dimension(get_info_field(info, {"image_height", "height"}), "the height");

  const YAML::Node matrix = get_info_field(info, {"camera_matrix", "K", "k"});
  const std::vector<float> k = read_finite_numbers(matrix, "the camera matrix");
  if (k.size() == 9 && k[0] == 0) throw make_node_error(matrix, "the focal length is 0: this camera is not calibrated");
  if (k.size() != 9 || std::abs(k[1]) > kMaxRelativeSkew * k[0] || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1) {
    throw make_node_error(matrix, "the camera matrix must be [fx, 0, cx, 0, fy, cy, 0, 0, 1]");
  }
  camera.fx = k[0];
  camera.fy = k[4];
  camera.cx = k[2];
  camera.cy = k[5];
  const std::string model = read_nonempty_string(get_info_field(info, {"distortion_model"}), "distortion_model");
  const YAML::Node distortion = get_info_field(info, {"distortion_coefficients", "D", "d"});
  set_lens(model, read_finite_numbers(distortion, "the distortion"), camera);
  return camera;
}

}  // namespace

void set_lens(const std::string& model, std::span<const float> coefficients, Camera& camera) {
  constexpr std::size_t kMaxQuotedLength = 40;
  const auto* const name = std::find(kLensNames.begin(), kLensNames.end(), to_lower_case(model));
  if (name == kLensNames.end()) {
    throw Error("the lens model must be one of " + join_strings(kLensNames, ", ") + ", not '" +
                model.substr(0, kMaxQuotedLength) + "'");
  }
  camera.lens = static_cast<Lens>(name - kLensNames.begin());
  const std::size_t expected_count = kLensCoefficientCounts.at(name - kLensNames.begin());
  const std::size_t used_count = std::min(expected_count, coefficients.size());
  const bool omits_only_k3 = camera.lens == Lens::kPlumbBob && used_count == 4;
  const bool has_valid_count = used_count == expected_count || used_count == 0 || omits_only_k3;
  if (!has_valid_count || std::ranges::any_of(coefficients.subspan(used_count), [](float k) { return k != 0; })) {
    throw Error(std::string(*name) + " takes " + std::to_string(expected_count) + " distortion coefficients, not " +
                std::to_string(coefficients.size()));
  }
  camera.distortion = {};
  std::ranges::copy(coefficients.first(used_count), camera.distortion.begin());
}

Camera read_camera_info(const std::filesystem::path& path) {
  const std::string text = read_text(path, kMaxYamlBytes);
  try {
    // `rostopic echo` prints one document per message. The first is used.
    for (const YAML::Node& document : load_yaml(text)) {
      if (!document.IsNull()) return parse_camera_info(document);
    }
    throw Error("the file is empty");
  } catch (const YAML::Exception& error) {
    throw make_yaml_error(path.string(), error);
  } catch (const Error& error) {
    throw make_file_error(path, error.what());
  }
}

}  // namespace tussock::io
