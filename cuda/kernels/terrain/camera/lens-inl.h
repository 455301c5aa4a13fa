// Projection from a point to a pixel, with OpenCV's lens models. `Number` is `Floats` or `float`.
#if defined(TUSSOCK_TERRAIN_CAMERA_LENS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_LENS_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_LENS_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_LENS_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/terrain/camera/camera_inputs.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

template <class Number>
struct Vector2 {
  Number x, y;
};

template <class Number>
TUSSOCK_DEVICE_INLINE Vector3<Number> to_camera_frame(const Optics& optics, const Vector3<Number>& point) {
  const auto& T = optics.T_camera_points;
  return {T[0][0] * point.x + T[0][1] * point.y + T[0][2] * point.z + T[0][3],
          T[1][0] * point.x + T[1][1] * point.y + T[1][2] * point.z + T[1][3],
          T[2][0] * point.x + T[2][1] * point.y + T[2][2] * point.z + T[2][3]};
}

/// Whether the lens model is valid for `ray`, a point in the camera's frame at `distance` from its origin. False for
/// NaN and for the origin itself.
template <class Number>
TUSSOCK_DEVICE_INLINE auto is_within_lens_model(const Optics& optics, const Vector3<Number>& ray, Number distance) {
  return ray.z > optics.min_cosine * distance;
}

/// Returns the distorted, normalized image coordinates of `ray`: in focal lengths from the optical axis.
template <class Number>
TUSSOCK_DEVICE_INLINE Vector2<Number> apply_lens_model(const Optics& optics, const Vector3<Number>& ray) {
  const auto& k = optics.k;
  if (optics.lens == Lens::kFisheye) {
    const Number axis_distance = max(sqrt(ray.x * ray.x + ray.y * ray.y), Number(1e-12F));
    const Number angle = atan2_turns(axis_distance, ray.z) * float{kRadiansPerTurn};
    const Number a2 = angle * angle;
    const Number gain = angle * (1.0F + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])))) / axis_distance;
    return {ray.x * gain, ray.y * gain};
  }
  const Number inverse_depth = 1.0F / max(ray.z, Number(1e-12F));
  const Number x = ray.x * inverse_depth;
  const Number y = ray.y * inverse_depth;
  if (!optics.has_distortion) return {x, y};
  const Number r2 = x * x + y * y;
  const Number gain = (1.0F + r2 * (k[0] + r2 * (k[1] + r2 * k[2]))) / (1.0F + r2 * (k[3] + r2 * (k[4] + r2 * k[5])));
  const Number xy = 2.0F * x * y;
  return {x * gain + optics.p[0] * xy + optics.p[1] * (r2 + 2.0F * x * x),
          y * gain + optics.p[1] * xy + optics.p[0] * (r2 + 2.0F * y * y)};
}

/// The result is meaningful only where `is_within_lens_model` is true.
template <class Number>
TUSSOCK_DEVICE_INLINE Vector2<Number> project_to_pixel(const Optics& optics, const Vector3<Number>& ray) {
  const Vector2<Number> normalized = apply_lens_model(optics, ray);
  return {optics.fx * normalized.x + optics.cx, optics.fy * normalized.y + optics.cy};
}

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
