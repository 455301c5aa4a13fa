// For kernels that visit the scan's points instead of its pixels.
#if defined(TUSSOCK_RANGE_IMAGE_POINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_RANGE_IMAGE_POINTS_INL_H
#undef TUSSOCK_RANGE_IMAGE_POINTS_INL_H
#else
#define TUSSOCK_RANGE_IMAGE_POINTS_INL_H
#endif

#include "kernels/common/kernel-inl.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// A base for block kernels whose item is a tile of `kTileSize` consecutive points of `args.image`.
template <int kTileSize, int kBlockThreadCount>
struct PointTileKernelBase : TiledKernelBase<kTileSize, kBlockThreadCount> {
  template <class Args>
  static int get_capacity(const Args& args) {
    return divide_round_up(args.image.max_point_count, kTileSize);
  }
  template <class Args>
  static TUSSOCK_DEVICE_INLINE int get_count(const Args& args) {
    return divide_round_up(get_point_count(args.image), kTileSize);
  }

  /// Returns the index after the tile's last point.
  static TUSSOCK_DEVICE_INLINE int get_tile_end(const RangeImageView& image, int tile) {
    return min(get_point_count(image), (tile + 1) * kTileSize);
  }
};

/// The `kLaneCount` points from index `first`, and their pixels.
struct PointPixels {
  Floats range_m;
  Mask has_return;
  NearbyGather gather_pixels;  ///< Reads a channel. The result is undefined without `has_return`.

  TUSSOCK_DEVICE_INLINE PointPixels(const RangeImageView& image, int first)
      : range_m(load(image.point_ranges + first)),
        has_return(range_m > 0.0F),
        gather_pixels(load(image.point_to_pixel + first), has_return) {}

  /// Returns the points that lost their pixel to one that is nearer by at least `min_depth_m`, which must be positive.
  TUSSOCK_DEVICE_INLINE Mask find_occluded(const RangeImageView& image, float min_depth_m) const {
    return has_return && range_m - gather_pixels(image.range) >= min_depth_m;
  }
};

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
