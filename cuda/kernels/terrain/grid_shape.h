#pragma once

namespace tussock {

/// Cells in row-major order. On the ground, columns run along x and rows along y. In an image-only frame, the cells
/// tile the image.
struct GridShape {
  int row_count;
  int column_count;
  int cell_count;
  float cell_size;  ///< In metres, or in pixels in an image-only frame.
  float origin_x;   ///< The outer corner of cell 0.
  float origin_y;
};

}  // namespace tussock
