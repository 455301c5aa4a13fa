#include "cli/obstacle_report.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <ranges>
#include <utility>

#include "cli/tables.h"
#include "io/format_join.h"
#include "report/progress.h"
#include "report/reports.h"
#include "tussock/settings.h"

namespace tussock::cli {
namespace {

using eval::ObstacleMetrics;
using eval::ObstacleScore;

struct NamedMetric {
  const char* name;
  eval::Rate ObstacleMetrics::* member;
};
/// The first `kLabelFractionMetricCount` metrics form one text table, and the others a second one.
constexpr std::size_t kLabelFractionMetricCount = 8;
constexpr std::array<NamedMetric, 14> kMetrics{{
    {"solid_found", &ObstacleMetrics::solid_found},
    {"curved_found", &ObstacleMetrics::curved_found},
    {"person_found", &ObstacleMetrics::person_found},
    {"solid_called_foliage", &ObstacleMetrics::solid_called_foliage},
    {"solid_called_ground", &ObstacleMetrics::solid_called_ground},
    {"person_called_foliage", &ObstacleMetrics::person_called_foliage},
    {"foliage_passable", &ObstacleMetrics::foliage_passable},
    {"foliage_called_ground", &ObstacleMetrics::foliage_called_ground},
    {"ground_f1", &ObstacleMetrics::ground_f1},
    {"obstacle_ap", &ObstacleMetrics::obstacle_ap},
    {"curved_ap", &ObstacleMetrics::curved_ap},
    {"cell_obstacle_ap", &ObstacleMetrics::cell_obstacle_ap},
    {"cell_curved_ap", &ObstacleMetrics::cell_curved_ap},
    {"calibration_error", &ObstacleMetrics::calibration_error},
}};

/// Returns null for an id that SemanticKITTI does not define.
const char* find_class_name(std::uint16_t id) {
  // clang-format off
  static const std::map<int, const char*> kNames{
      {0, "unlabelled"}, {1, "outlier"}, {10, "car"}, {11, "bicycle"}, {13, "bus"}, {15, "motorcycle"},
      {16, "on rails"}, {18, "truck"}, {20, "other vehicle"}, {30, "person"}, {31, "bicyclist"}, {32, "motorcyclist"},
      {40, "road"}, {44, "parking"}, {48, "sidewalk"}, {49, "other ground"}, {50, "building"}, {51, "fence"},
      {52, "other structure"}, {60, "lane marking"}, {70, "vegetation"}, {71, "trunk"}, {72, "terrain"}, {80, "pole"},
      {81, "traffic sign"}, {99, "other object"}, {252, "moving car"}, {253, "moving bicyclist"},
      {254, "moving person"}, {255, "moving motorcyclist"}, {256, "moving on rails"}, {257, "moving bus"},
      {258, "moving truck"}, {259, "moving other vehicle"}, {eval::kMixedVegetationId, "vegetation with trunks"}};
  // clang-format on
  const auto entry = kNames.find(id);
  return entry == kNames.end() ? nullptr : entry->second;
}

/// Returns a JSON key such as "70 vegetation", or the name of the label map's class if `is_mapped`.
std::string format_class_key(std::uint16_t id, bool is_mapped) {
  if (is_mapped) return eval::find_label_map_class(id);
  const char* name = find_class_name(id);
  return std::format("{} {}", id, name == nullptr ? "(taken as solid)" : name);
}

Json make_metrics_json(const ObstacleScore& score) {
  const ObstacleMetrics metrics = score.compute_metrics();
  Json json;
  for (const auto& [name, member] : kMetrics) json[name] = to_rounded_json(metrics.*member);
  return json;
}

Json make_group_table(const std::map<std::string, ObstacleScore>& scores) {
  Json table = Json::object();
  for (const auto& [name, score] : scores) table[name] = make_metrics_json(score);
  return table;
}

Json make_range_table(const eval::ScoreByRange& bands) {
  Json table;
  float start_m = 0;
  for (std::size_t i = 0; i < eval::kRangeBandLimitsM.size(); ++i) {
    table[std::format("{:g}-{:g} m", start_m, eval::kRangeBandLimitsM[i])] = make_metrics_json(bands[i]);
    start_m = eval::kRangeBandLimitsM[i];
  }
  table[std::format("over {:g} m", start_m)] = make_metrics_json(bands.back());
  return table;
}

Json make_class_table(const ObstacleScore& score, bool is_mapped) {
  Json table = Json::object();
  for (const auto& [id, counts] : score.label_counts_by_id()) {
    Json& row = table[format_class_key(id, is_mapped)];
    row["points"] = eval::count_points(counts);
    for (int label = 0; label < kLabelCount; ++label) {
      row[report::kLabelNames[label]] =
          to_rounded_json(eval::compute_label_fraction(counts, {static_cast<Label>(label)}));
    }
  }
  return table;
}

Json make_calibration_table(const ObstacleScore& score) {
  constexpr double kBinWidth = 1.0 / ObstacleScore::kCalibrationBinCount;
  Json table;
  for (const eval::CalibrationBin& bin : score.compute_calibration()) {
    Json& row = table[std::format("{:.1f}-{:.1f}", bin.min_score, bin.min_score + kBinWidth)];
    row["points"] = bin.point_count;
    row["mean_score"] = to_rounded_json(bin.mean_score);
    row["solid_share"] = to_rounded_json(bin.solid_fraction);
  }
  return table;
}

Json make_trade_off_table(const ObstacleScore& score) {
  constexpr std::size_t kThresholdStride = 5;
  const std::vector<eval::OperatingPoint> curve = score.compute_trade_off();
  Json table;
  for (std::size_t i = kThresholdStride; i + 1 < curve.size(); i += kThresholdStride) {
    Json& row = table[std::format("{:.2f}", curve[i].threshold)];
    row["foliage_passable"] = to_rounded_json(curve[i].foliage_passable);
    row["solid_called_foliage"] = to_rounded_json(curve[i].solid_called_foliage);
    row["person_called_foliage"] = to_rounded_json(curve[i].person_called_foliage);
  }
  return table;
}

Json make_evaluation_json(const eval::ObstacleEvaluation& evaluation) {
  Json json;
  json["scans"] = evaluation.scan_count;
  json["added_range_noise_m"] = to_rounded_json(evaluation.added_range_noise_m);
  json["all"] = make_metrics_json(evaluation.overall);
  json["by_data_set"] = make_group_table(evaluation.by_data_set);
  json["by_place"] = make_group_table(evaluation.by_site);
  json["by_range"] = make_range_table(evaluation.by_range);
  json["by_class"] = make_class_table(evaluation.overall, evaluation.has_only_mapped_ids);
  json["calibration"] = make_calibration_table(evaluation.overall);
  json["trade_off"] = make_trade_off_table(evaluation.overall);
  return json;
}

std::string format_evaluation(const eval::ObstacleEvaluation& evaluation) {
  const Json json = make_evaluation_json(evaluation);
  Json metric_rows;
  metric_rows["all"] = json["all"];
  if (evaluation.by_data_set.size() > 1) metric_rows.update(json["by_data_set"]);
  if (evaluation.by_site.size() > 1) metric_rows.update(json["by_place"]);
  metric_rows.update(json["by_range"]);
  std::array<Json, 2> tables;
  for (const auto& row : metric_rows.items()) {
    for (std::size_t i = 0; i < kMetrics.size(); ++i) {
      tables[i < kLabelFractionMetricCount ? 0 : 1][row.key()][kMetrics[i].name] = row.value()[kMetrics[i].name];
    }
  }
  return std::format("{}\n{}\n{}\n{}\n{}", format_json_table("", tables[0]), format_json_table("", tables[1]),
                     format_json_table("class", json["by_class"]), format_json_table("score", json["calibration"]),
                     format_json_table("threshold", json["trade_off"]));
}

}  // namespace

ObstacleReport make_obstacle_report(const ObstacleConfig& config) {
  const std::array<std::pair<const char*, float>, kMethodNames.size()> method_thresholds{
      {{"solid_above_probability", config.solid_above_probability},
       {"solid_above_log_ratio", config.solid_above_log_ratio},
       {"solid_below_scatter", config.solid_below_scatter}}};
  const auto& [key, value] = method_thresholds.at(std::to_underlying(config.method));
  return {config.method, std::format("obstacles.{} = {}", key, io::format_value(value)), false, {}};
}

bool has_recognized_ids(const ObstacleScore& score) {
  const auto ids = score.label_counts_by_id() | std::views::keys;
  const auto is_defined = [](std::uint16_t id) { return find_class_name(id) != nullptr; };
  const auto is_labelled = [](std::uint16_t id) { return eval::get_truth_class(id) != eval::TruthClass::kUnlabelled; };
  return std::ranges::any_of(ids, eval::is_ground_or_foliage) ||
         (std::ranges::all_of(ids, is_defined) && std::ranges::any_of(ids, is_labelled));
}

std::string format_heading(const ObstacleReport& obstacles) {
  const float noise_m = obstacles.evaluations.front().added_range_noise_m;
  return std::format("Method {}, {}{}{}", kMethodNames.at(std::to_underlying(obstacles.method)),
                     report::format_count(obstacles.evaluations.front().scan_count, "scan"),
                     noise_m > 0 ? std::format(" with {:g} m of added range noise", noise_m) : "",
                     obstacles.is_cross_validated ? ", each site by a model trained without it" : "");
}

std::string to_text(const ObstacleReport& obstacles) {
  std::string text = std::format("{}; {}\n", format_heading(obstacles), obstacles.threshold_setting);
  for (const eval::ObstacleEvaluation& evaluation : obstacles.evaluations) {
    text += evaluation.beams == eval::BeamSelection::kHalf ? "\nWith every second beam dropped:\n" : "\n";
    text += format_evaluation(evaluation);
  }
  return text;
}

void add_to_json(const ObstacleReport& obstacles, Json& json) {
  json["method"] = kMethodNames.at(std::to_underlying(obstacles.method));
  for (const eval::ObstacleEvaluation& evaluation : obstacles.evaluations) {
    const char* key = evaluation.beams == eval::BeamSelection::kHalf ? "obstacles_half_beams" : "obstacles";
    json[key] = make_evaluation_json(evaluation);
  }
}

}  // namespace tussock::cli
