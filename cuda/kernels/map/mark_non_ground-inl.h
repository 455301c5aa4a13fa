// Marks every point that is not labelled ground: those with a pixel from the range image, and the rest from the cloud.
#if defined(TUSSOCK_MAP_MARK_NON_GROUND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_MARK_NON_GROUND_INL_H
#undef TUSSOCK_MAP_MARK_NON_GROUND_INL_H
#else
#define TUSSOCK_MAP_MARK_NON_GROUND_INL_H
#endif

#include "kernels/common/kernel-inl.h"
#include "kernels/map/non_ground_marker-inl.h"
#include "kernels/map/work_lists-inl.h"
#include "kernels/range_image/points-inl.h"
#include "tussock/label.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

TUSSOCK_DEVICE_INLINE Mask is_non_ground_return(Ints label, Floats range_m) {
  return range_m > 0.0F && label != static_cast<int>(Label::kGround);
}

struct MarkNonGroundPixelsKernel : RowSegmentKernelBase<Policy::kNonGroundSegmentSize> {
  static constexpr int kThreadCount = Policy::kThreadCount;
  using Marker = NonGroundMarker<kColumnCount>;
  using Shared = Marker::PendingMarks;

  static TUSSOCK_DEVICE_INLINE void run(const MapArgs& args, const Block& block, Shared& shared, int item) {
    const RangeImageView& image = args.image;
    if (!is_scan_usable(image)) return;
    Marker marker(args, block, shared);
    const auto [first, size] = get_segment(image.shape, item);
    for (int pixel = first + block.first_lane(); pixel < first + size; pixel += block.kLaneStride) {
      const Ints label = load(args.labels.pixel_labels + pixel);
      const Floats range_m = load(image.range + pixel);
      const Mask is_non_ground =
          is_non_ground_return(label, range_m) && load(args.buffers.pixel_ground_kinds + pixel) == 0;
      if (!any(is_non_ground)) continue;
      prefetch_points(args, pixel + image.shape.stride);
      const Returns returns{load(image.pixel_to_point + pixel), label, load_points(image, pixel), range_m,
                            load(args.ground.height + pixel)};
      marker.mark_returns(args, is_non_ground, returns, AdjacentPixels{pixel});
    }
    marker.flush();
  }
};

/// Marks the few points that lost their pixel to a nearer point. One of them may be the only return from a post.
struct MarkOccludedPointsKernel : PointTileKernelBase<Policy::kOccludedTileSize, Policy::kThreadCount> {
  using Marker = NonGroundMarker<kTileElementCount>;

  struct Shared {
    int points[kTileElementCount + kMaxLaneCount];
    Marker::PendingMarks pending;
    // Indexed like `points`.
    PointCache<kTileElementCount> positions;
    PolarCoordinateCache<kTileElementCount> coordinates;
    float height_m[kTileElementCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const MapArgs& args, const Block& block, Shared& shared, int tile) {
    const RangeImageView& image = args.image;
    if (!is_scan_usable(image)) return;
    const CloudReader cloud(*image.scan);
    const int end = get_tile_end(image, tile);
    LaneList occluded(block, shared.points);
    for (int first = tile * kTileElementCount + block.first_lane(); first < end; first += block.kLaneStride) {
      const Mask is_non_ground =
          is_non_ground_return(load(args.labels.point_labels + first), load(image.point_ranges + first));
      if (!any(is_non_ground)) continue;
      const Ints point = iota(first);
      occluded.append(is_non_ground && gather(image.pixel_to_point, load(image.point_to_pixel + first)) != point,
                      point);
    }

    for (int i = block.first_lane(); i < occluded.end(); i += block.kLaneStride) {
      store(shared.points + i, occluded.get(i));
      shared.positions.set(
          i, to_level_frame(image.scan->levelling, cloud.gather_points(shared.points + i), occluded.is_listed(i)));
    }
    for (int i = block.first_lane(); i < occluded.end(); i += block.kLaneStride) {
      shared.coordinates.set(i, compute_polar_coordinates(load(shared.positions.x + i), load(shared.positions.y + i)));
    }
    for (int i = block.first_lane(); i < occluded.end(); i += block.kLaneStride) {
      store(shared.height_m + i,
            load(shared.positions.z + i) - interpolate_ground_z(args.ground, shared.coordinates.get(i)));
    }
    Marker marker(args, block, shared.pending);
    for (int i = block.first_lane(); i < occluded.end(); i += block.kLaneStride) {
      const Ints point = load(shared.points + i);
      const Returns returns{point, gather(args.labels.point_labels, point), shared.positions.get(i),
                            gather(image.point_ranges, point), load(shared.height_m + i)};
      marker.mark_returns(args, occluded.is_listed(i), returns, ScatteredPixels{gather(image.point_to_pixel, point)});
    }
    marker.flush();
  }
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
