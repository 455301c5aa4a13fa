// Pixel connectivity (Morris 2016, section 4.2).
#if defined(TUSSOCK_OBSTACLES_CONNECTIVITY_CONNECT_PIXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_CONNECTIVITY_CONNECT_PIXELS_INL_H
#undef TUSSOCK_OBSTACLES_CONNECTIVITY_CONNECT_PIXELS_INL_H
#else
#define TUSSOCK_OBSTACLES_CONNECTIVITY_CONNECT_PIXELS_INL_H
#endif

#include "kernels/obstacles/connectivity/stage.h"
#include "kernels/obstacles/connectivity/view-inl.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::connectivity {

/// Returns whether `range` is within the threshold tr3 of the mean range of its two neighbours.
TUSSOCK_DEVICE_INLINE Mask passes_midpoint_test(const ConnectivityParams& params, Floats previous_range, Floats range,
                                                Floats next_range) {
  const Floats tolerance = params.midpoint_tolerance_m + params.midpoint_tolerance_per_m * range;
  return previous_range > 0.0F && next_range > 0.0F && abs(range - 0.5F * (previous_range + next_range)) < tolerance;
}

/// Returns whether the pixels at `range[0]` and `range[step]` are connected.
TUSSOCK_DEVICE_INLINE Mask are_connected(const ConnectivityParams& params, const float* range, int step) {
  const Floats first = load(range);
  const Floats second = load(range + step);
  const Floats gap = abs(second - first);
  const Mask is_smooth = passes_midpoint_test(params, load(range - step), first, second) ||
                         passes_midpoint_test(params, first, second, load(range + 2 * step));
  return second > 0.0F && (gap < params.connect_below_m || (gap <= params.separate_above_m && is_smooth));
}

struct ConnectPixelsKernel {
  static TUSSOCK_DEVICE_INLINE void run(const ConnectivityArgs& args, Pixel pixel) {
    const ConnectivityParams& params = args.params;
    const float* range = args.image.range + pixel.index;
    const Mask is_object = find_object_pixels(args.image, args.ground, params.max_range_m, pixel.index);
    Ints flags = 0;
    if (any(is_object)) {
      const Ints right = bit_if(are_connected(params, range, 1), kConnectsRightFlag);
      const Ints down = bit_if(are_connected(params, range, args.image.shape.stride), kConnectsDownFlag);
      flags = zero_unless(is_object, right | down | kObjectPixelFlag);
    }
    store_wrapped(args.image.shape, args.buffers.flags, pixel, flags);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::connectivity
TUSSOCK_END_TARGET

#endif
