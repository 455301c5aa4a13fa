// Tests of points against the robot's body. Points are in the lidar's frame.
#if defined(TUSSOCK_RANGE_IMAGE_BODY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_RANGE_IMAGE_BODY_INL_H
#undef TUSSOCK_RANGE_IMAGE_BODY_INL_H
#else
#define TUSSOCK_RANGE_IMAGE_BODY_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/range_image/view.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

TUSSOCK_DEVICE_INLINE Mask is_on_body(const RobotBody& body, const Points& points) {
  const Points position = rotate(body.R_robot_lidar, points);
  Mask is_inside(false);
  for (int i = 0; i < body.box_count; ++i) {
    const auto& [min_m, max_m] = body.boxes[i];
    is_inside = is_inside || (position.x >= min_m[0] && position.x <= max_m[0] && position.y >= min_m[1] &&
                              position.y <= max_m[1] && position.z >= min_m[2] && position.z <= max_m[2]);
  }
  return is_inside;
}

/// Whether the ray to a point enters a box, which may be too near or too dark to give a return. A box that contains the
/// lidar cannot be solid throughout, so it never counts here; only its returns show what it occludes.
TUSSOCK_DEVICE_INLINE Mask is_behind_body(const RobotBody& body, const Points& points) {
  const Points ray = rotate(body.R_robot_lidar, points);
  Mask is_behind(false);
  for (int i = 0; i < body.box_count; ++i) {
    const BodyPart& box = body.boxes[i];
    // The slab test, with the ray's parameter running from 0 at the lidar to 1 at the point.
    Floats entry = -1.0F;
    Floats exit = 1.0F;
    const auto clip_to_slab = [&](int axis, Floats extent_m) {
      constexpr float kMinExtentM = 1e-6F;
      const Floats inverse_extent = 1.0F / select(abs(extent_m) < kMinExtentM, Floats(kMinExtentM), extent_m);
      entry = max(entry, min(inverse_extent * box.min_m[axis], inverse_extent * box.max_m[axis]));
      exit = min(exit, max(inverse_extent * box.min_m[axis], inverse_extent * box.max_m[axis]));
    };
    clip_to_slab(0, ray.x);
    clip_to_slab(1, ray.y);
    clip_to_slab(2, ray.z);
    is_behind = is_behind || (entry > 0.0F && entry <= exit);
  }
  return is_behind;
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
