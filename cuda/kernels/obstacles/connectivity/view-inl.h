// Reading the connectivity flags.
#if defined(TUSSOCK_OBSTACLES_CONNECTIVITY_VIEW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_CONNECTIVITY_VIEW_INL_H
#undef TUSSOCK_OBSTACLES_CONNECTIVITY_VIEW_INL_H
#else
#define TUSSOCK_OBSTACLES_CONNECTIVITY_VIEW_INL_H
#endif

#include "kernels/common/lanes-inl.h"
#include "kernels/ground/view.h"
#include "kernels/obstacles/connectivity/view.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// Computes what `is_object_pixel` reads, for a kernel that runs concurrently with the connectivity stage.
/// An unusable scan has no object pixels, so that the later stages have no work.
TUSSOCK_DEVICE_INLINE Mask find_object_pixels(const RangeImageView& image, const GroundView& ground, float max_range_m,
                                              int index) {
  const Floats range = load(image.range + index);
  const Mask is_object = range > 0.0F && range <= max_range_m && load(ground.is_ground + index) == 0;
  return is_object && Mask(any(is_object) && is_scan_usable(image));
}

TUSSOCK_DEVICE_INLINE Mask is_object_pixel(const ConnectivityView& connectivity, int index) {
  return load(connectivity.flags + index) > 0;
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
