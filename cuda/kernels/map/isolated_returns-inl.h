// Isolated returns in mid-air, as from dust, rain or spray. A moving robot may never send another beam through the same
// position, so the map keeps them only while they recur.
#if defined(TUSSOCK_MAP_ISOLATED_RETURNS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_ISOLATED_RETURNS_INL_H
#undef TUSSOCK_MAP_ISOLATED_RETURNS_INL_H
#else
#define TUSSOCK_MAP_ISOLATED_RETURNS_INL_H
#endif

#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// Returns the lanes of `active_mask` that are isolated: no 8-connected neighbour is within `kMinRangeGapM` of
/// `range_m`, and the beam below is not nearer. False where the column spacing could hide a post.
template <class Pixels>
TUSSOCK_DEVICE_INLINE Mask is_isolated_return(const RangeImageView& image, Mask active_mask, const Pixels& pixels,
                                              Floats range_m) {
  constexpr float kMinRangeGapM = 0.2F;
  constexpr float kMaxColumnSpacingM = 0.1F;
  const auto passes_beyond = [&](Floats other_m) { return other_m == 0.0F || other_m > range_m + kMinRangeGapM; };
  // One nearer neighbour may be another isolated return. More are foliage, and this return is then an object behind it.
  Ints nearer_count = 0;
  const auto test_neighbor = [&](int offset) {
    const Floats other_m = pixels.read(image.range + offset);
    increment_if(!passes_beyond(other_m), nearer_count);
    active_mask = active_mask && abs(other_m - range_m) > kMinRangeGapM;
  };
  const int down = -get_upward_stride(image);
  active_mask = active_mask && passes_beyond(pixels.read(image.range + down));
  test_neighbor(-1);
  test_neighbor(1);
  if (!any(active_mask && nearer_count <= 1)) return Mask(false);

  const int remaining_offsets[] = {-down, down - 1, down + 1, -down - 1, -down + 1};
  TUSSOCK_UNROLL
  for (const int offset : remaining_offsets) test_neighbor(offset);
  return active_mask && nearer_count <= 1 &&
         range_m * float{kRadiansPerTurn} < kMaxColumnSpacingM * to_float(image.shape.column_count);
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
