// The geometry of a map's cells.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <Eigen/Core>

#include "tussock/map.h"

namespace tussock::eval {

inline std::size_t get_cell_count(const Map& map) { return static_cast<std::size_t>(map.rows) * map.columns; }
inline double get_cell_area_m2(const Map& map) { return double{map.cell_size_m} * map.cell_size_m; }

inline bool contains_cell(const Map& map, int column, int row) {
  return column >= 0 && column < map.columns && row >= 0 && row < map.rows;
}

inline Eigen::Vector2d get_cell_center(const Map& map, int column, int row) {
  return {map.origin_x_m + (column + 0.5) * map.cell_size_m, map.origin_y_m + (row + 0.5) * map.cell_size_m};
}

/// Calls `visit(cell)` for each cell whose center is less than `radius_m` from `position_m`, which must be in the map.
template <class Visit>
void for_each_cell_in_radius(const Map& map, const Eigen::Vector2d& position_m, double radius_m, const Visit& visit) {
  const auto to_index = [&](double offset_m, int count) {
    return static_cast<int>(std::clamp(offset_m / map.cell_size_m, 0.0, count - 1.0));
  };
  const double x_m = position_m.x() - map.origin_x_m;
  const double y_m = position_m.y() - map.origin_y_m;
  const int first_column = to_index(x_m - radius_m, map.columns);
  const int last_column = to_index(x_m + radius_m, map.columns);
  const int last_row = to_index(y_m + radius_m, map.rows);
  for (int row = to_index(y_m - radius_m, map.rows); row <= last_row; ++row) {
    for (int column = first_column; column <= last_column; ++column) {
      if ((get_cell_center(map, column, row) - position_m).squaredNorm() < radius_m * radius_m) {
        visit(row * map.columns + column);
      }
    }
  }
}

}  // namespace tussock::eval
