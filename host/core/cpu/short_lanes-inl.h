// The CPU's 16-bit lanes: two per 32-bit lane. No result may overflow.
#if defined(TUSSOCK_CPU_SHORT_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_CPU_SHORT_LANES_INL_H
#undef TUSSOCK_CPU_SHORT_LANES_INL_H
#else
#define TUSSOCK_CPU_SHORT_LANES_INL_H
#endif

#include <cstdint>

#include "core/cpu/lanes-inl.h"

#if HWY_TARGET == HWY_SCALAR
#include "kernels/common/scalar_short_lanes-inl.h"
#endif

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

#if HWY_TARGET == HWY_SCALAR
TUSSOCK_DEVICE_INLINE void store(std::int16_t* destination, Ints value) { store(destination, hn::GetLane(value.raw)); }
TUSSOCK_DEVICE_INLINE void store(std::uint8_t* destination, int value) { store(destination, Ints(value)); }
#else

using ShortsTag = hn::Repartition<std::int16_t, IntTag>;
using Shorts = Lanes<ShortsTag>;
constexpr int kShortLaneCount = 2 * kLaneCount;

TUSSOCK_DEVICE_INLINE Shorts broadcast_short(int value) { return static_cast<std::int16_t>(value); }
TUSSOCK_DEVICE_INLINE Shorts load_shorts(const std::int16_t* source) { return hn::LoadU(ShortsTag{}, source); }
TUSSOCK_DEVICE_INLINE void store(std::int16_t* destination, Shorts value) {
  hn::StoreU(value.raw, ShortsTag{}, destination);
}

TUSSOCK_DEVICE_INLINE Shorts operator+(Shorts a, Shorts b) { return hn::Add(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Shorts operator-(Shorts a, Shorts b) { return hn::Sub(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Shorts operator&(Shorts a, Shorts b) { return hn::And(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Shorts operator|(Shorts a, Shorts b) { return hn::Or(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Shorts min(Shorts a, Shorts b) { return hn::Min(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Shorts max(Shorts a, Shorts b) { return hn::Max(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Shorts abs(Shorts value) { return hn::Abs(value.raw); }
/// `a * b / 65536`, rounded down.
TUSSOCK_DEVICE_INLINE Shorts multiply_high(Shorts a, Shorts b) { return hn::MulHigh(a.raw, b.raw); }
/// Sums adjacent lanes, for a reduction. No value may be negative.
TUSSOCK_DEVICE_INLINE Ints sum_pairs(Shorts value) {
  const Ints pairs = hn::BitCast(IntTag{}, value.raw);
  return (pairs & 0xFFFF) + (pairs >> 16);
}

struct ShortMask {
  hn::Mask<ShortsTag> raw;
};

TUSSOCK_DEVICE_INLINE ShortMask operator<(Shorts a, Shorts b) { return {hn::Lt(a.raw, b.raw)}; }
TUSSOCK_DEVICE_INLINE ShortMask operator==(Shorts a, Shorts b) { return {hn::Eq(a.raw, b.raw)}; }
TUSSOCK_DEVICE_INLINE ShortMask operator&&(ShortMask a, ShortMask b) { return {hn::And(a.raw, b.raw)}; }
TUSSOCK_DEVICE_INLINE ShortMask operator||(ShortMask a, ShortMask b) { return {hn::Or(a.raw, b.raw)}; }
TUSSOCK_DEVICE_INLINE ShortMask operator!(ShortMask a) { return {hn::Not(a.raw)}; }
TUSSOCK_DEVICE_INLINE bool any(ShortMask mask) { return !hn::AllFalse(ShortsTag{}, mask.raw); }
TUSSOCK_DEVICE_INLINE Shorts select(ShortMask mask, Shorts if_true, Shorts if_false) {
  return hn::IfThenElse(mask.raw, if_true.raw, if_false.raw);
}
TUSSOCK_DEVICE_INLINE Shorts zero_unless(ShortMask mask, Shorts value) {
  return hn::IfThenElseZero(mask.raw, value.raw);
}
TUSSOCK_DEVICE_INLINE void increment_if(ShortMask mask, Shorts& count) {
  count = count - hn::VecFromMask(ShortsTag{}, mask.raw);
}

/// Loads the lower half of the lanes from `lower`, and the upper half from `upper`.
TUSSOCK_DEVICE_INLINE Shorts load_halves(const std::int16_t* lower, const std::int16_t* upper) {
  const hn::Half<ShortsTag> half;
  return hn::Combine(ShortsTag{}, hn::LoadU(half, upper), hn::LoadU(half, lower));
}
/// Every value must lie in 0..255.
TUSSOCK_DEVICE_INLINE void store(std::uint8_t* destination, Shorts value) {
  const hn::Rebind<std::uint8_t, ShortsTag> bytes;
  hn::StoreU(hn::DemoteTo(bytes, value.raw), bytes, destination);
}

/// The dot product of two numbers' signed 16-bit halves.
TUSSOCK_DEVICE_INLINE Ints dot_halves(Ints a, Ints b) {
#if HWY_TARGET == HWY_AVX2
  return hn::Vec<IntTag>{_mm256_madd_epi16(a.raw.raw, b.raw.raw)};
#elif HWY_TARGET == HWY_SSE4 || HWY_TARGET == HWY_SSSE3
  return hn::Vec<IntTag>{_mm_madd_epi16(a.raw.raw, b.raw.raw)};
#elif HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64
  const int16x8_t a_halves = vreinterpretq_s16_s32(a.raw.raw);
  const int16x8_t b_halves = vreinterpretq_s16_s32(b.raw.raw);
  return hn::Vec<IntTag>(
      vpaddq_s32(vmull_s16(vget_low_s16(a_halves), vget_low_s16(b_halves)), vmull_high_s16(a_halves, b_halves)));
#else
  return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

// These convert between `kLaneCount` 16-bit integers in memory and `Ints`.
using NarrowTag = hn::Rebind<std::int16_t, IntTag>;
TUSSOCK_DEVICE_INLINE Ints load(const std::int16_t* source) {
  return hn::PromoteTo(IntTag{}, hn::LoadU(NarrowTag{}, source));
}
TUSSOCK_DEVICE_INLINE void store(std::int16_t* destination, Ints value) {
  hn::StoreU(hn::DemoteTo(NarrowTag{}, value.raw), NarrowTag{}, destination);
}

#endif

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
