#include "cli/map_report.h"

#include <algorithm>
#include <format>

namespace tussock::cli {
namespace {

/// Returns the short name of `path`, or the full path if another drive has the same short name.
std::string make_row_name(const std::filesystem::path& path, std::span<const DriveEvaluation> drives) {
  const auto get_name = [](const std::filesystem::path& other) {
    return eval::get_short_name(eval::normalize_sequence_path(other));
  };
  const auto has_same_name = [&](const DriveEvaluation& drive) { return get_name(drive.path) == get_name(path); };
  return std::ranges::count_if(drives, has_same_name) > 1 ? eval::normalize_sequence_path(path).string()
                                                          : get_name(path);
}

/// On a drive without road labels, every ground class counts as road.
eval::MapMetrics select_road_classes(eval::MapMetrics metrics, bool has_road_labels) {
  if (!has_road_labels) metrics.labels.open_road = metrics.labels.open_ground;
  return metrics;
}

Json make_metrics_row(const eval::MapMetrics& metrics) {
  const auto to_json = [](const eval::Mean& mean) { return to_rounded_json(mean.compute()); };
  const auto complement = [](const eval::Mean& mean) { return eval::Mean{mean.weight - mean.sum, mean.weight}; };
  const auto& [labels, path] = metrics;
  Json row;
  row["open_road_lethal"] = to_json(labels.open_road.lethal);
  row["open_road_not_free"] = to_json(complement(labels.open_road.free));
  row["obstacle_cells_free"] = to_json(labels.obstacles.free);
  row["obstacle_cells_lethal"] = to_json(labels.obstacles.lethal);
  row["wrong_terrain"] = to_json(labels.wrong_terrain);
  row["trail_m"] = to_json(labels.trail_m);
  row["path_m"] = to_json(path.path_m);
  row["path_lethal_m"] = to_json(path.path_lethal_m);
  row["path_reachable"] = to_json(path.path_reachable);
  row["reachable_m2"] = to_json(path.reachable_m2);
  return row;
}

}  // namespace

Json make_map_tables(std::span<const DriveEvaluation> drives) {
  Json tables;
  eval::MapMetrics pooled_metrics;
  for (const DriveEvaluation& drive : drives) {
    const std::string name = make_row_name(drive.path, drives);
    const bool has_road_labels = drive.map.all_scans.labels.open_road.free.weight > 0;
    tables["sequences"][name] = {{"scans", drive.map.scan_count},
                                 {"labelled_scans", drive.map.labelled_scan_count},
                                 {"map_resets", drive.map.reset_count},
                                 {"has_road", has_road_labels}};
    const eval::MapMetrics all_scans = select_road_classes(drive.map.all_scans, has_road_labels);
    tables["all_scans"][name] = make_metrics_row(all_scans);
    tables["last_scan"][name] = make_metrics_row(select_road_classes(drive.map.last_scan, has_road_labels));
    pooled_metrics += all_scans;
  }
  if (drives.size() > 1) tables["all_scans"]["all"] = make_metrics_row(pooled_metrics);
  return tables;
}

std::string format_map_tables(const Json& tables) {
  constexpr int kDecimalCount = 4;  // The lethal fraction of open road is typically below 0.001.
  return std::format("{}\n{}\n{}", format_json_table("map", tables["sequences"]),
                     format_json_table("map, all scans", tables["all_scans"], kDecimalCount),
                     format_json_table("map, last scan", tables["last_scan"], kDecimalCount));
}

}  // namespace tussock::cli
