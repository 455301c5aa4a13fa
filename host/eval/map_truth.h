// Accumulates point labels on the map's cells, and compares the map with them.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include "eval/labelled_points.h"
#include "eval/map_metrics.h"
#include "io/class_file.h"
#include "tussock/map.h"
#include "tussock/map_config.h"

namespace tussock::eval {

/// Selects the cells that `LabelMetrics` counts. Heights are above the labelled ground.
struct MapTruthOptions {
  double max_range_m = 20;  ///< Of obstacle cells and terrain cells.
  double min_obstacle_height_m = 0.4;
  double max_obstacle_height_m = 1.6;
  double min_road_range_m = 0;
  double max_road_range_m = 20;
  double margin_m = 0.6;                 ///< The minimum distance of open road and of a trail from an object.
  double max_non_ground_height_m = 2;    ///< Road below higher points is open.
  double min_unlabelled_range_m = 3;     ///< Nearer unlabelled points are ignored, as returns from the robot.
  double max_passable_foliage_m = 0.15;  ///< A trail through lower foliage counts.
  io::ClassTable terrain_classes;        ///< In the order of the terrain model's classes. May have no classes.
};

/// Returns the default options, with the heights adapted to `robot`.
MapTruthOptions make_map_truth_options(const RobotConfig& robot);

class MapTruth {
 public:
  explicit MapTruth(MapTruthOptions options) : options_(std::move(options)) {}

  /// Discards the labels of earlier scans.
  void reset() { flags_.clear(); }

  /// Adds the labels of a scan, and scores `map`, which the pipeline returned for that scan.
  LabelMetrics evaluate_scan(const Map& map, std::span<const LabelledPoint> points,
                             const Eigen::Vector2d& robot_position_m);

 private:
  void shift_window(const Map& map);
  void mark_point(const Map& map, const LabelledPoint& point, std::size_t cell);
  void score_accumulated_cells(const Map& map, const Eigen::Vector2d& robot_position_m, LabelMetrics& metrics) const;

  MapTruthOptions options_;
  Eigen::Vector2d origin_m_{0, 0};
  std::vector<std::uint8_t> flags_;  ///< One bit set per cell of the map.
};

}  // namespace tussock::eval
