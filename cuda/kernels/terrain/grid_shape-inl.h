// Finding the cell of the terrain grid at a position.
#if defined(TUSSOCK_TERRAIN_GRID_SHAPE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_SHAPE_INL_H
#undef TUSSOCK_TERRAIN_GRID_SHAPE_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_SHAPE_INL_H
#endif

#include "kernels/common/lanes-inl.h"
#include "kernels/terrain/grid_shape.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// Returns 1 + the index of the cell at a position in the level frame, in metres, or 0 outside the grid.
TUSSOCK_DEVICE_INLINE Ints get_cell_number(const GridShape& shape, Floats x, Floats y) {
  const float cells_per_m = 1 / shape.cell_size;
  const Floats column = (x - shape.origin_x) * cells_per_m;
  const Floats row = (y - shape.origin_y) * cells_per_m;
  const Mask is_inside =
      min(column, row) >= 0.0F && column < to_float(shape.column_count) && row < to_float(shape.row_count);
  return to_int(zero_unless(is_inside, floor(row) * to_float(shape.column_count) + floor(column) + 1.0F));
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
