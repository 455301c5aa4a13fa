#include <algorithm>
#include <cmath>

#include "visualization/overlay.h"
#include "visualization/scan_panels.h"

namespace tussock::visualization {

Canvas draw_grid(const TerrainGrid& grid, const ClassNames& classes) {
  constexpr int kTargetSizePixels = 960;
  constexpr int kMargin = Legend::kMargin;
  const int pixels_per_cell = std::max(kTargetSizePixels / std::max({grid.rows, grid.columns, 1}), 1);
  const int width = grid.rows * pixels_per_cell + 2 * kMargin;
  const Legend legend = make_terrain_legend(width, classes, true);
  const Box box{kMargin, legend.height() + Canvas::kTextHeight + 6, grid.rows * pixels_per_cell,
                grid.columns * pixels_per_cell};
  Canvas canvas(width, box.y + box.height + kMargin);
  legend.draw(canvas);

  const float pixels_per_m = static_cast<float>(pixels_per_cell) / grid.cell_size;
  const int lidar_x = box.x + box.width + static_cast<int>(std::lround(grid.origin_y * pixels_per_m));
  const int lidar_y = box.y + box.height + static_cast<int>(std::lround(grid.origin_x * pixels_per_m));
  draw_range_rings(box, lidar_x, lidar_y, -grid.origin_x, pixels_per_m, canvas);
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      canvas.fill({box.x + box.width - (row + 1) * pixels_per_cell, box.y + box.height - (column + 1) * pixels_per_cell,
                   pixels_per_cell, pixels_per_cell},
                  get_cell_color(grid, static_cast<std::size_t>(row) * grid.columns + column));
    }
  }
  return canvas;
}

}  // namespace tussock::visualization
