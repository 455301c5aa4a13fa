// Projects each pixel onto the xy plane, in 16-bit fixed point. Later kernels read these values many times per pixel,
// so the small size saves memory bandwidth.
#if defined(TUSSOCK_OBSTACLES_LOCAL_FEATURES_PROJECT_TO_XY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LOCAL_FEATURES_PROJECT_TO_XY_INL_H
#undef TUSSOCK_OBSTACLES_LOCAL_FEATURES_PROJECT_TO_XY_INL_H
#else
#define TUSSOCK_OBSTACLES_LOCAL_FEATURES_PROJECT_TO_XY_INL_H
#endif

#include "kernels/obstacles/connectivity/view-inl.h"
#include "kernels/obstacles/local_features/stage.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::local_features {

struct ProjectToXyKernel {
  static TUSSOCK_DEVICE_INLINE void run(const LocalFeatureArgs& args, Pixel pixel) {
    const Floats x = load(args.image.x + pixel.index) * args.params.steps_per_m;
    const Floats y = load(args.image.y + pixel.index) * args.params.steps_per_m;
    const Floats range = min(sqrt(square(x) + square(y)), float{kEmptyHorizontalRange});
    store_wrapped(args.image.shape, args.buffers.horizontal_range, pixel,
                  to_int(select(range > 0.0F, range, Floats(float{kEmptyHorizontalRange}))));

    const Mask is_object = find_object_pixels(args.image, args.ground, args.connectivity.max_range_m, pixel.index);
    const Ints position = to_int(zero_unless(is_object, x)) + to_int(zero_unless(is_object, y)) * (1 << 16);
    store(args.buffers.xy_position + pixel.index, select(is_object, position, Ints(int{kNoXyPosition})));
  }
};

}  // namespace tussock::TUSSOCK_TARGET::local_features
TUSSOCK_END_TARGET

#endif
