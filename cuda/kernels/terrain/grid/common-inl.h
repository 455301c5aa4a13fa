// Definitions that the terrain grid's kernels share.
#if defined(TUSSOCK_TERRAIN_GRID_COMMON_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_COMMON_INL_H
#undef TUSSOCK_TERRAIN_GRID_COMMON_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_COMMON_INL_H
#endif

#include "kernels/ground/view-inl.h"
#include "kernels/range_image/view-inl.h"
#include "kernels/terrain/grid/policy.h"
#include "kernels/terrain/grid/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

using Policy = KernelPolicy<TerrainGridStage, kProcessor>;

/// A scan that does not fit the beam layout, or that has no ground, yields no terrain.
TUSSOCK_DEVICE_INLINE bool can_build_grid(const TerrainGridArgs& args) {
  return is_scan_usable(args.image) && has_ground(args.ground);
}

TUSSOCK_HOST_DEVICE inline int get_band_count(const TerrainGridParams& params) {
  return divide_round_up(params.shape.row_count, params.rows_per_band);
}

/// Statistics of a scan are measured on this many pixels. Unlike points, pixels have a fixed order.
inline constexpr int kProbeCount = 4096;

/// Spreads the probes evenly over the image. Surplus probes get an empty pixel.
TUSSOCK_DEVICE_INLINE Ints get_probe_pixel(const ImageShape& shape, Ints probe) {
  const int pixel_count = shape.row_count * shape.stride - kHaloColumnCount;
  const Ints offset = probe * (divide_round_up(pixel_count, kProbeCount) | 1);  // An odd step varies the column.
  return select(offset < pixel_count, offset + shape.origin, Ints(0));
}

/// A base for block kernels that run once per frame, in a single block.
struct SingleBlockKernelBase {
  static constexpr int kThreadCount = Policy::kFrameThreadCount;

  static TUSSOCK_HOST_DEVICE int get_capacity(const TerrainGridArgs& /*args*/) { return 1; }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
