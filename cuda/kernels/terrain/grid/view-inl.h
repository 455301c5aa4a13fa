// The positions and the eligibility of the terrain grid's cells. Positions are in the level frame, in metres.
#if defined(TUSSOCK_TERRAIN_GRID_VIEW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_VIEW_INL_H
#undef TUSSOCK_TERRAIN_GRID_VIEW_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_VIEW_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/ground/view-inl.h"
#include "kernels/terrain/grid/view.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

TUSSOCK_DEVICE_INLINE Floats compute_base_plane_z(const float* plane, Floats x, Floats y) {
  return plane[0] + plane[1] * x + plane[2] * y;
}

TUSSOCK_DEVICE_INLINE Floats compute_base_z(const BaseSurface& base, const GroundView& ground, Floats x, Floats y) {
  return base.type == GridBase::kPlane ? compute_base_plane_z(base.plane, x, y) : interpolate_ground_z(ground, x, y);
}

/// Returns the centres of cells, on the base surface.
TUSSOCK_DEVICE_INLINE Points compute_cell_center(const GridShape& shape, const BaseSurface& base,
                                                 const GroundView& ground, Ints row, Ints column) {
  const Floats x = shape.origin_x + (to_float(column) + 0.5F) * shape.cell_size;
  const Floats y = shape.origin_y + (to_float(row) + 0.5F) * shape.cell_size;
  return {x, y, compute_base_z(base, ground, x, y)};
}

TUSSOCK_DEVICE_INLINE Points compute_cell_center(const TerrainGridView& grid, const GroundView& ground, Ints cell) {
  const Ints row = divide_floor(cell, grid.shape.column_count);
  return compute_cell_center(grid.shape, grid.base, ground, row, cell - row * grid.shape.column_count);
}

/// Resolves the `CellEligibility` of the cells at `center` into whether they may be classified.
TUSSOCK_DEVICE_INLINE Mask is_cell_eligible(const TerrainGridView& grid, const GroundView& ground, Ints eligibility,
                                            const Points& center) {
  return eligibility == int{kEligible} ||
         (eligibility == int{kEligibleNearGround} &&
          get_distance_to_observed_ground_m(ground, center.x, center.y) <= grid.max_distance_to_ground_m);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
