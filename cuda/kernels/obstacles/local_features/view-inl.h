// Conversion to the fixed-point unit of `LocalFeatureView`.
#if defined(TUSSOCK_OBSTACLES_LOCAL_FEATURES_VIEW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LOCAL_FEATURES_VIEW_INL_H
#undef TUSSOCK_OBSTACLES_LOCAL_FEATURES_VIEW_INL_H
#else
#define TUSSOCK_OBSTACLES_LOCAL_FEATURES_VIEW_INL_H
#endif

#include "kernels/common/lanes-inl.h"
#include "kernels/obstacles/local_features/view.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

TUSSOCK_DEVICE_INLINE int round_to_position_steps(float distance_m, float steps_per_m) {
  return to_int(distance_m * steps_per_m + 0.5F);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
