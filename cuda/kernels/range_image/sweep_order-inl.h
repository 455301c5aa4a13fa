// Finds where rings start in a scan that is stored ring after ring. The beam layout's estimation shares these formulas.
#if defined(TUSSOCK_RANGE_IMAGE_SWEEP_ORDER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_RANGE_IMAGE_SWEEP_ORDER_INL_H
#undef TUSSOCK_RANGE_IMAGE_SWEEP_ORDER_INL_H
#else
#define TUSSOCK_RANGE_IMAGE_SWEEP_ORDER_INL_H
#endif

#include "kernels/common/lanes-inl.h"
#include "kernels/common/scan_input.h"
#include "kernels/range_image/sweep_order.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// Returns how far along its ring a point lies, in azimuth steps.
TUSSOCK_DEVICE_INLINE Ints compute_sweep_progress(const SweepOrder& order, Ints azimuth) {
  return (order.direction > 0 ? azimuth - order.seam_azimuth : order.seam_azimuth - azimuth) & (kAzimuthStepCount - 1);
}

/// Returns 1 if a ring starts between two consecutive returns, -1 if jitter moves one back over the seam, else 0.
template <class Integers>
TUSSOCK_DEVICE_INLINE Integers detect_wrap(Integers previous_progress, Integers progress) {
  // Motion correction shifts near points against far ones by several degrees.
  constexpr int kMaxJitter = kAzimuthStepCount / 12;
  const Integers step = progress - previous_progress;
  return select(step < -kMaxJitter, Integers(1),
                select(step > kAzimuthStepCount - kMaxJitter, Integers(-1), Integers(0)));
}

// A scan may begin slightly before the seam and end slightly after it. Those points do not form additional rings.
TUSSOCK_DEVICE_INLINE int detect_wrap_at_start(int first_progress) { return detect_wrap(0, first_progress); }
TUSSOCK_DEVICE_INLINE int detect_wrap_at_end(int last_progress) {
  return detect_wrap(last_progress, kAzimuthStepCount - 1);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
