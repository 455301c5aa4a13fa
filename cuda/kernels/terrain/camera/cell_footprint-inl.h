// The shape of a cell in an image.
#if defined(TUSSOCK_TERRAIN_CAMERA_CELL_FOOTPRINT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_CELL_FOOTPRINT_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_CELL_FOOTPRINT_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_CELL_FOOTPRINT_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/terrain/camera/lens-inl.h"
#include "kernels/terrain/camera/patch-inl.h"
#include "tussock/image.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

/// The parallelogram with a horizontal top and bottom that has the area and the second moments of a cell's image.
/// All members are in pixels.
struct CellFootprint {
  Vector2<Floats> center;
  Floats area;
  Floats height;
  Floats shear;  ///< In columns per row.
};

/// For level squares whose centres lie at `ray` in the camera's frame, and at `center` in the image.
TUSSOCK_DEVICE_INLINE CellFootprint compute_cell_footprint(const Optics& optics, const Points& ray,
                                                           const Vector2<Floats>& center, float side_m) {
  constexpr float kMaxShear = 64;
  // The image of the side along x or y is extrapolated from a step that is short enough to stay within the lens model.
  const auto project_side = [&](int axis) {
    const float step_count = 8;
    const float step_m = side_m / step_count;
    const auto& T = optics.T_camera_points;
    const Vector2<Floats> moved = project_to_pixel(
        optics, Points{ray.x + T[0][axis] * step_m, ray.y + T[1][axis] * step_m, ray.z + T[2][axis] * step_m});
    return Vector2<Floats>{(moved.x - center.x) * step_count, (moved.y - center.y) * step_count};
  };
  const Vector2<Floats> a = project_side(0);
  const Vector2<Floats> b = project_side(1);
  const Floats height_squared = max(a.y * a.y + b.y * b.y, Floats(1e-6F));
  return {center, abs(a.x * b.y - a.y * b.x), sqrt(height_squared),
          clamp((a.x * a.y + b.x * b.y) / height_squared, -kMaxShear, kMaxShear)};
}

TUSSOCK_DEVICE_INLINE Ints round_patch_side(Floats side_px) {
  return to_int(clamp(side_px + 0.5F, 1.0F, float{kMaxImageSide}));
}

/// Scales the footprint by `growth` in both directions, and crops it to the image. Its centre must lie in the image.
TUSSOCK_DEVICE_INLINE BasicPatch<Ints> make_patch(const CellFootprint& footprint, Floats growth,
                                                  const CameraLayout& layout, int camera) {
  const float steps_per_pixel = 1 << kPatchFractionBits;
  const Ints row_count = round_patch_side(footprint.height * growth);
  // The width is rounded up, so that the area is at least the requested one.
  const Ints column_count = round_patch_side(footprint.area * growth * growth / to_float(row_count) + 0.49F);
  const Ints uncropped_top = to_int(floor(footprint.center.y - 0.5F * to_float(row_count) + 1.0F));
  const Ints top = max(uncropped_top, Ints(0));
  const Floats top_center_x = footprint.center.x + footprint.shear * (to_float(top) - footprint.center.y);
  BasicPatch<Ints> patch{camera,
                         top,
                         min(uncropped_top + row_count, Ints(layout.height)) - top,
                         column_count,
                         to_int(floor((top_center_x - 0.5F * to_float(column_count) + 1.0F) * steps_per_pixel)),
                         to_int(footprint.shear * steps_per_pixel)};
  const Ints top_start = get_row_start(patch, Ints(0));
  const Ints bottom_start = get_row_start(patch, patch.row_count - 1);
  crop_columns(patch, max(-min(top_start, bottom_start), Ints(0)),
               min(layout.width - max(top_start, bottom_start), column_count));
  return patch;
}

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
