// What a cell remembers about its obstacle, besides the evidence.
#if defined(TUSSOCK_MAP_HISTORY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_HISTORY_INL_H
#undef TUSSOCK_MAP_HISTORY_INL_H
#else
#define TUSSOCK_MAP_HISTORY_INL_H
#endif

#include "kernels/map/visibility-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// A word of `MapBuffer::history`.
struct CellHistory {
  /// Around a span: the height bins that beams have passed through since it last gave a return.
  static constexpr int kPassedBinsMask = (1 << VisibilityResult::kBinCount) - 1;
  static constexpr int kSameViewpointBit = 1 << 8;  ///< The robot has not moved since the solid point was stored.
  static constexpr int kStaticHitBit = 1 << 9;      ///< The last frame had a return from a static obstacle here.
  static constexpr int kHiddenObjectBit = 1 << 10;  ///< A `HiddenTrack` may be here.
  /// An obstacle that appears in a free cell may be moving. It becomes static when this timer expires.
  static constexpr int kTimerShift = 11;
  static constexpr int kMaxTimerTicks = 255;
  static constexpr float kTimerTicksPerS = 80;
  static constexpr int kOpacityShift = 19;  ///< See opacity-inl.h.
  static constexpr int kMaxOpacity = 1023;
  static constexpr int kObstacleBit = 1 << 29;  ///< A solid or high foliage blocks the cell.

  Ints bits;

  TUSSOCK_DEVICE_INLINE Ints passed_bins() const { return bits & kPassedBinsMask; }
  TUSSOCK_DEVICE_INLINE Ints opacity() const { return bits >> kOpacityShift & kMaxOpacity; }
  TUSSOCK_DEVICE_INLINE Ints timer_ticks() const { return bits >> kTimerShift & kMaxTimerTicks; }
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
