#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include "io/map_frame.h"
#include "report/json.h"
#include "report/reports.h"
#include "tussock/build_info.h"
#include "tussock/settings.h"

namespace tussock::report {
namespace {

/// Incremented when a key is removed or changes its meaning, but not when a key is added.
constexpr int kFormatVersion = 1;

constexpr std::array kRowSourceNames{"ring_field", "elevation", "sweep_order", "grid"};

Json times_to_json(const FrameTimes& times) {
  Json json{{"total", to_rounded_json(times.total_ms)}};
  for (int stage = 0; stage < kStageCount; ++stage) json[kStageNames[stage]] = to_rounded_json(times.stage_ms[stage]);
  return json;
}

Json mounting_to_json(const Mounting& mounting) {
  const auto& [x_m, y_m, z_m] = mounting.position_m;
  return {{"position_m", {to_rounded_json(x_m), to_rounded_json(y_m), to_rounded_json(z_m)}},
          {"roll_deg", to_rounded_json(mounting.roll_deg)},
          {"pitch_deg", to_rounded_json(mounting.pitch_deg)}};
}

Json pose_correction_to_json(const PoseCorrection& correction) {
  return {{"height_m", to_rounded_json(correction.height_m)},
          {"roll_deg", to_rounded_json(correction.roll_deg)},
          {"pitch_deg", to_rounded_json(correction.pitch_deg)},
          {"residual_m", to_rounded_json(correction.residual_m)}};
}

void add_scan_keys(const FrameReport& frame, Json& json) {
  json["points"] = std::ranges::fold_left(frame.label_counts, std::size_t{0}, std::plus{});
  for (int label = 0; label < kLabelCount; ++label) json["counts"][kLabelNames[label]] = frame.label_counts[label];
  json["rows"] = frame.beams.elevations_deg.size();
  json["columns"] = frame.beams.columns;
  json["row_source"] = kRowSourceNames.at(static_cast<std::size_t>(frame.beams.row_source));
  json["found_mounting"] = frame.estimated_mounting ? mounting_to_json(*frame.estimated_mounting) : Json();
  json["lidar_height_m"] = to_rounded_json(frame.lidar_height_m);
  json["ground_intensity"] = to_rounded_json(frame.ground_intensity);
  json["range_noise_m"] = to_rounded_json(frame.range_noise_m);
  json["pose_correction"] = frame.pose_correction ? pose_correction_to_json(*frame.pose_correction) : Json();
  const MapCellCounts& cells = frame.map_cell_counts;
  json["map"] = {
      {"status", name_of(frame.map_status)},
      {"cells", {{"free", cells.free_count}, {"lethal", cells.lethal_count}, {"unknown", cells.unknown_count}}},
      // It is not rounded, because it rotates coordinates as large as UTM's.
      {"T_map_world", io::is_identity(frame.T_map_world) ? Json() : Json(frame.T_map_world.rows)}};
}

Json cameras_to_json(const FrameReport& frame) {
  Json cameras = Json::array();
  for (std::size_t i = 0; i < frame.cameras.size(); ++i) {
    const std::filesystem::path image = i < frame.files.images.size() ? frame.files.images[i] : "";
    Json camera{{"file", image.empty() ? Json() : Json(image.string())}, {"status", name_of(frame.cameras[i])}};
    if (frame.cameras[i] != CameraStatus::kOk) camera["message"] = describe(frame.cameras[i]);
    cameras.push_back(camera);
  }
  return cameras;
}

Json frame_to_json(const FrameReport& frame, const std::vector<std::string>& classes) {
  Json json{{"name", frame.files.stem}, {"file", frame.files.get_primary_path().string()}};
  if (!frame.error_message.empty()) {
    json["status"] = "error";
    json["message"] = frame.error_message;
    return json;
  }
  json["status"] = name_of(frame.status);
  if (frame.status != Status::kOk) json["message"] = describe(frame.status);
  if (frame.files.has_scan()) add_scan_keys(frame, json);
  json["cameras"] = cameras_to_json(frame);
  Json& cells = json["terrain_cells"] = Json::object();
  for (std::size_t i = 0; i < classes.size(); ++i) cells[classes[i]] = frame.terrain_cell_counts[i];
  json["times_ms"] = times_to_json(frame.times);
  return json;
}

Json setup_to_json(const RunSetup& setup) {
  return {{"version", kFormatVersion},
          {"tussock_version", build_info().version},
          {"backend", kBackendNames.at(static_cast<std::size_t>(setup.backend))},
          {"backend_description", setup.backend_description},
          {"method", kMethodNames.at(static_cast<std::size_t>(setup.config.obstacles.method))},
          {"smoothing", kSmoothingNames.at(static_cast<std::size_t>(setup.config.terrain.field.smoothing))}};
}

}  // namespace

SummaryFile::SummaryFile(const std::filesystem::path& path, const RunSetup& setup,
                         std::vector<std::string> terrain_classes)
    : file_(path), terrain_classes_(std::move(terrain_classes)) {
  Json json = setup_to_json(setup);
  json["terrain_classes"] = terrain_classes_;
  json["frames"] = Json::array();
  const std::string text = format_json(json);
  file_.append(std::string_view(text).substr(0, text.rfind(']')));
}

void SummaryFile::add_frame(const FrameReport& frame) {
  std::string lines = '\n' + format_json(frame_to_json(frame, terrain_classes_));
  lines.pop_back();
  std::string indented = std::exchange(has_frames_, true) ? "," : "";
  for (const char character : lines) {
    indented += character;
    if (character == '\n') indented += "    ";
  }
  file_.append(indented);
}

void SummaryFile::finish() {
  file_.append("\n  ]\n}\n");
  file_.commit();
}

std::string to_json(const BenchReport& report) {
  Json json = setup_to_json(report.setup);
  json["frames"] = report.frame_count;
  json["repeats"] = report.repeat_count;
  json["median_ms"] = times_to_json(report.median);
  return format_json(json);
}

}  // namespace tussock::report
