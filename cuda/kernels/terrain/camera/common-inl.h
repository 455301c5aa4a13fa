// Definitions that the camera stage's kernels share.
#if defined(TUSSOCK_TERRAIN_CAMERA_COMMON_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_COMMON_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_COMMON_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_COMMON_INL_H
#endif

#include "kernels/common/lanes-inl.h"
#include "kernels/terrain/camera/policy.h"
#include "kernels/terrain/camera/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

using Policy = KernelPolicy<CameraStage, kProcessor>;

/// Makes a zeroed flag nonzero. On a CPU, setting it again costs only a load.
TUSSOCK_DEVICE_INLINE void set_flag(int& flag) { atomic_min(flag, -1); }

/// Valid after `CheckImagesKernel` and before `FinalizeCamerasKernel`.
TUSSOCK_DEVICE_INLINE bool has_usable_image(const CameraArgs& args, int camera) {
  return args.counters->statuses[camera] == CameraStatus::kNoGroundInView;
}

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
