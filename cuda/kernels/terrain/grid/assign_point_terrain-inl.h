// Copies the terrain id of each cell to its points.
#if defined(TUSSOCK_TERRAIN_GRID_ASSIGN_POINT_TERRAIN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_ASSIGN_POINT_TERRAIN_INL_H
#undef TUSSOCK_TERRAIN_GRID_ASSIGN_POINT_TERRAIN_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_ASSIGN_POINT_TERRAIN_INL_H
#endif

#include <cstdint>

#include "kernels/range_image/view-inl.h"
#include "kernels/terrain/grid/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// An item is `kLaneCount` points.
struct AssignPointTerrainKernel {
  static int get_capacity(const PointTerrainArgs& args) { return args.image.max_point_count / kLaneCount; }
  static TUSSOCK_DEVICE_INLINE int get_count(const PointTerrainArgs& args) {
    return divide_round_up(get_point_count(args.image), kLaneCount);
  }

  static TUSSOCK_DEVICE_INLINE void run(const PointTerrainArgs& args, int item) {
    const int* cell_numbers = args.point_to_cell + item * kLaneCount;
    const std::uint8_t* cell_terrain = args.cell_terrain;
    std::uint8_t* point_terrain = args.point_terrain + item * kLaneCount;
    for (int lane = 0; lane < kLaneCount; ++lane)
      point_terrain[lane] = cell_numbers[lane] > 0 ? cell_terrain[cell_numbers[lane] - 1] : 0;
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
