#include "reference/terrain_grid.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace tussock::reference {
namespace {

struct CellContents {
  bool has_ground = false;
  bool has_solid = false;
  bool has_unknown = false;
  std::vector<double> height_levels;
  std::vector<double> intensity_levels;
};

double quantize_level(double value) { return std::clamp(std::floor(value + 0.5), 0.0, 255.0); }

void add_point(CellContents& cell, const GridPoint& point, const Config& config) {
  const GridConfig& grid = config.terrain.grid;
  const double height_m = point.height_m;
  const bool is_below_ground = height_m <= -config.ground.max_depth_m;
  bool is_ground_point = false;
  bool is_low_vegetation = false;
  if (grid.base == GridBase::kPlane) {
    cell.has_solid |= height_m > grid.elevated_above_m;
    is_ground_point = !is_below_ground && height_m <= grid.elevated_above_m;
  } else {
    cell.has_solid |= is_obstacle(point.label) && height_m < grid.clearance_m;
    cell.has_unknown |= is_below_ground || (point.label == Label::kUnknown && height_m < grid.clearance_m);
    is_ground_point = point.label == Label::kGround || (!is_below_ground && height_m < config.ground.max_height_m);
    is_low_vegetation = point.label == Label::kFoliage && !is_below_ground && height_m < 0.8125;
  }
  cell.has_ground |= is_ground_point;
  if (!is_ground_point && !is_low_vegetation) return;
  cell.height_levels.push_back(quantize_level(48 + 256 * height_m));
  cell.intensity_levels.push_back(quantize_level(64 * point.relative_intensity));
}

void append_level_features(std::vector<double>& features, const std::vector<double>& levels,
                           const std::vector<double>& bin_edges) {
  const auto point_count = static_cast<double>(levels.size());
  const auto [min_level, max_level] = std::ranges::minmax(levels);
  const double mean = std::accumulate(levels.begin(), levels.end(), 0.0) / point_count;
  double variance = 0;
  for (const double level : levels) variance += (level - mean) * (level - mean) / point_count;
  features.insert(features.end(),
                  {min_level, max_level, max_level - min_level, mean, std::min(4 * std::sqrt(variance), 255.0)});
  for (std::size_t bin = 0; bin + 1 < bin_edges.size(); ++bin) {
    const auto is_in_bin = [&](double level) { return level >= bin_edges[bin] && level < bin_edges[bin + 1]; };
    features.push_back(255 * static_cast<double>(std::ranges::count_if(levels, is_in_bin)) / point_count);
  }
}

}  // namespace

std::map<int, GridCell> compute_grid_cells(const std::vector<GridPoint>& points, const Config& config) {
  std::map<int, CellContents> contents;
  for (const GridPoint& point : points) add_point(contents[point.cell], point, config);

  std::map<int, GridCell> cells;
  for (const auto& [index, cell_contents] : contents) {
    GridCell& cell = cells[index];
    cell.is_obstacle = cell_contents.has_solid;
    const bool is_eligible = config.terrain.grid.base == GridBase::kPlane
                                 ? !cell_contents.has_solid
                                 : cell_contents.has_ground || !(cell_contents.has_solid || cell_contents.has_unknown);
    const auto point_count = static_cast<int>(cell_contents.height_levels.size());
    if (!is_eligible || point_count < config.terrain.grid.min_points) continue;
    cell.features.push_back(std::min(point_count, 255));
    append_level_features(cell.features, cell_contents.height_levels, {0, 43, 47, 50, 54, 59, 69, 100, 256});
    append_level_features(cell.features, cell_contents.intensity_levels, {0, 15, 37, 53, 67, 79, 95, 125, 256});
  }
  return cells;
}

}  // namespace tussock::reference
