// How the map reads a scan: whether it is usable, and its returns.
#if defined(TUSSOCK_MAP_SCAN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_SCAN_INL_H
#undef TUSSOCK_MAP_SCAN_INL_H
#else
#define TUSSOCK_MAP_SCAN_INL_H
#endif

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/ground/view-inl.h"
#include "kernels/map/coordinates-inl.h"
#include "kernels/obstacles/scene_prior-inl.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

TUSSOCK_DEVICE_INLINE bool has_usable_ground(const MapArgs& args) {
  return is_scan_usable(args.image) && has_ground(args.ground);
}

/// Whether the scan may show that a cell is free, or that an object has gone.
TUSSOCK_DEVICE_INLINE bool can_clear_cells(const MapArgs& args) {
  return is_scan_usable(args.image) && !is_blocked(*args.image.counters, args.image.scan->baseline_unobstructed_count);
}

/// Returns, from adjacent pixels or from a list of points.
struct Returns {
  Ints point;  ///< The index in the cloud; negative for none.
  Ints label;
  Points position;  ///< In the level frame.
  Floats range_m;
  Floats height_m;  ///< Above the ground surface.
};

/// Returns the scores without the `ScenePrior`, so that foliage elsewhere does not weaken the evidence for a solid.
TUSSOCK_DEVICE_INLINE Floats gather_classifier_scores(const MapArgs& args, Mask active_mask, const Returns& returns) {
  return remove_scene_prior(args.labels.scene_prior, returns.label,
                            gather(args.labels.point_scores, zero_unless(active_mask, returns.point)));
}

/// The pixels of `Returns` from the range image. `ScatteredPixels` has the same interface.
struct AdjacentPixels {
  int first;

  TUSSOCK_DEVICE_INLINE Ints get_indices() const { return iota(first); }
  template <class Element>
  TUSSOCK_DEVICE_INLINE auto read(const Element* channel) const {
    return load(channel + first);
  }
};

struct ScatteredPixels {
  Ints indices;

  TUSSOCK_DEVICE_INLINE Ints get_indices() const { return indices; }
  template <class Element>
  TUSSOCK_DEVICE_INLINE auto read(const Element* channel) const {
    return gather(channel, indices);
  }
};

/// Returns the positions at the frame's pose of the points with the cloud indices `point`.
TUSSOCK_DEVICE_INLINE Points deskew_if_needed(const MapArgs& args, const Points& position, Ints point) {
  const MapPlacement& placement = *args.placement;
  return placement.needs_deskew ? deskew(placement, position, CloudReader(*args.image.scan).gather_times_s(point))
                                : position;
}

/// Adjacent rows have similar labels, so the columns that a kernel reads in one row predict those of the next.
TUSSOCK_DEVICE_INLINE void prefetch_points(const MapArgs& args, int pixel) {
  prefetch(args.image.x + pixel);
  prefetch(args.image.y + pixel);
  prefetch(args.image.z + pixel);
  prefetch(args.ground.height + pixel);
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
