// The role of a point in its cell of the terrain grid: ground, low foliage or obstacle.
#if defined(TUSSOCK_TERRAIN_GRID_CELL_CONTENTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_CELL_CONTENTS_INL_H
#undef TUSSOCK_TERRAIN_GRID_CELL_CONTENTS_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_CELL_CONTENTS_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/terrain/grid/point_features-inl.h"
#include "kernels/terrain/grid/stage.h"
#include "tussock/label.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// Flags for the kinds of point in a cell.
enum CellContent {
  kHasSolid = 1,
  kHasUnknown = 2,
  kHasGround = 4,  ///< Without it, the cell's runs may be of low foliage only, such as tall grass.
};
inline constexpr int kContentBits = 3;

/// Atomics operate on words. Every supported processor is little-endian.
TUSSOCK_DEVICE_INLINE void add_cell_contents(const TerrainGridBuffers& buffers, int cell, int flags) {
  atomic_or(reinterpret_cast<int*>(buffers.contents)[cell >> 2], flags << (cell & 3) * 8);
}

/// For `kLaneCount` points.
struct PointRoles {
  Mask is_ground;
  Mask is_terrain;      ///< Ground or low foliage. Only these points enter the features.
  Ints obstacle_flags;  ///< `kHasSolid` and `kHasUnknown`.
};

/// The rule of Laible et al. (2013), for `GridBase::kPlane`.
TUSSOCK_DEVICE_INLINE PointRoles assign_roles_by_height(const TerrainGridArgs& args, Floats height_m) {
  const Mask is_elevated = height_m > args.params.elevated_above_m;
  const Mask is_below_ground = height_m <= -args.ground.max_depth_m;
  const Mask is_ground = !(is_elevated || is_below_ground);
  return {is_ground, is_ground, bit_if(is_elevated, kHasSolid) | bit_if(is_below_ground, kHasUnknown)};
}

/// For `GridBase::kGroundSurface`. The base of an obstacle, or a kerb, also counts as ground, since it shows the
/// ground's height.
TUSSOCK_DEVICE_INLINE PointRoles assign_roles_by_label(const TerrainGridArgs& args, Ints label, Floats height_m) {
  const Mask is_above_max_depth = height_m > -args.ground.max_depth_m;
  const Mask is_ground =
      label == static_cast<int>(Label::kGround) || (is_above_max_depth && height_m < args.ground.max_height_m);
  const Mask is_low_foliage =
      label == static_cast<int>(Label::kFoliage) && is_above_max_depth && height_m < float{kMaxFeatureHeightM};
  const Mask is_solid = label > static_cast<int>(Label::kFoliage);
  const Mask is_unknown = label == static_cast<int>(Label::kUnknown) || !is_above_max_depth;
  const Ints obstacle_flags = bit_if(is_solid, kHasSolid) | bit_if(is_unknown, kHasUnknown);
  return {is_ground, is_ground || is_low_foliage, zero_unless(height_m < args.params.clearance_m, obstacle_flags)};
}

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
