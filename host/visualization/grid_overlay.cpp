// Projects the terrain grid into a camera image.
#include <algorithm>
#include <array>
#include <cmath>

#include "visualization/overlay.h"

namespace tussock::visualization {
namespace {

/// Returns the cell corners in the lidar frame, in row-major order. A corner's height is the mean of its four cells'.
std::vector<Position> compute_cell_corners(const std::vector<float>& ground_z_m, const TerrainGrid& grid,
                                           const Transform& T_level_lidar) {
  const auto& T = T_level_lidar.rows;
  const auto get_height_m = [&](int row, int column) {
    return ground_z_m[std::clamp(row, 0, grid.rows - 1) * grid.columns + std::clamp(column, 0, grid.columns - 1)];
  };
  std::vector<Position> corners;
  for (int row = 0; row <= grid.rows; ++row) {
    for (int column = 0; column <= grid.columns; ++column) {
      const float x = grid.origin_x + static_cast<float>(column) * grid.cell_size;
      const float y = grid.origin_y + static_cast<float>(row) * grid.cell_size;
      const float z = (get_height_m(row - 1, column - 1) + get_height_m(row - 1, column) +
                       get_height_m(row, column - 1) + get_height_m(row, column)) /
                      4;
      Position& corner = corners.emplace_back();
      for (int i = 0; i < 3; ++i) corner[i] = T[0][i] * x + T[1][i] * y + T[2][i] * z;
    }
  }
  return corners;
}

/// Fills a convex quadrilateral. A tall one leaves its top row and left edge unfilled, which draws the grid lines.
void fill_cell(const std::array<ImagePoint, 4>& outline, PaletteIndex color, Canvas& canvas) {
  constexpr int kMinHeightForGridLines = 6;
  const auto ceil_to_pixel = [](float coordinate, int size) {
    return static_cast<int>(std::ceil(std::clamp(coordinate, -1.0F, static_cast<float>(size))));
  };
  const auto [top, bottom] = std::minmax({outline[0].y, outline[1].y, outline[2].y, outline[3].y});
  const int line_width = bottom - top > kMinHeightForGridLines ? 1 : 0;
  for (int y = ceil_to_pixel(top, canvas.height()) + line_width; y < ceil_to_pixel(bottom, canvas.height()); ++y) {
    const auto scanline_y = static_cast<float>(y);
    float left = INFINITY;
    float right = -INFINITY;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const ImagePoint& from = outline[i];
      const ImagePoint& to = outline[(i + 1) % outline.size()];
      if ((from.y <= scanline_y) == (to.y <= scanline_y)) continue;
      const float x = from.x + (to.x - from.x) * (scanline_y - from.y) / (to.y - from.y);
      left = std::min(left, x);
      right = std::max(right, x);
    }
    const int first = ceil_to_pixel(left, canvas.width()) + line_width;
    canvas.fill({first, y, ceil_to_pixel(right, canvas.width()) - first, 1}, color);
  }
}

}  // namespace

io::Image draw_grid_overlay(const io::Image& image, const Camera& camera, const Transform& T_level_lidar,
                            const std::vector<float>& ground_z_m, const TerrainGrid& grid, const ClassNames& classes) {
  const std::vector<std::optional<ImagePoint>> corners =
      project_all(camera, compute_cell_corners(ground_z_m, grid, T_level_lidar));
  const std::size_t column_count = grid.columns;
  Canvas overlay(image.width, image.height);
  for (std::size_t cell = 0; cell < grid.terrain.size(); ++cell) {
    const std::size_t first = cell + cell / column_count;
    std::array<ImagePoint, 4> outline;
    std::size_t visible_count = 0;
    for (const std::size_t index : {first, first + 1, first + column_count + 2, first + column_count + 1}) {
      const std::optional<ImagePoint>& corner = corners[index];
      if (corner && std::isfinite(corner->x + corner->y)) outline[visible_count++] = *corner;
    }
    if (visible_count == outline.size()) fill_cell(outline, get_cell_color(grid, cell), overlay);
  }
  return blend_overlay(image, overlay, kTerrainOpacity, make_terrain_legend(image.width, classes, true));
}

}  // namespace tussock::visualization
