// 16-bit lanes without SIMD: each thread holds one number. core/cpu/short_lanes-inl.h documents the operations.
#if defined(TUSSOCK_COMMON_SCALAR_SHORT_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_COMMON_SCALAR_SHORT_LANES_INL_H
#undef TUSSOCK_COMMON_SCALAR_SHORT_LANES_INL_H
#else
#define TUSSOCK_COMMON_SCALAR_SHORT_LANES_INL_H
#endif

#include <cstdint>

#include "kernels/common/target.h"

#ifdef TUSSOCK_TARGET_SIMD
#include "core/cpu/lanes-inl.h"
#else
#include "kernels/common/scalar_lanes-inl.h"
#endif

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

using Shorts = int;
using ShortMask = bool;
constexpr int kShortLaneCount = 1;

TUSSOCK_DEVICE_INLINE int broadcast_short(int value) { return value; }
TUSSOCK_DEVICE_INLINE int load_shorts(const std::int16_t* source) { return *source; }
TUSSOCK_DEVICE_INLINE int multiply_high(int a, int b) { return a * b >> 16; }
TUSSOCK_DEVICE_INLINE int sum_pairs(int value) { return value; }
TUSSOCK_DEVICE_INLINE int load_halves(const std::int16_t* lower, const std::int16_t* /*upper*/) { return *lower; }

TUSSOCK_DEVICE_INLINE Ints get_lower_half(Ints pair) { return ((pair & 0xFFFF) ^ 0x8000) - 0x8000; }
TUSSOCK_DEVICE_INLINE Ints dot_halves(Ints a, Ints b) {
  return get_lower_half(a) * get_lower_half(b) + (a >> 16) * (b >> 16);
}

TUSSOCK_DEVICE_INLINE Ints load(const std::int16_t* source) { return int{*source}; }
TUSSOCK_DEVICE_INLINE void store(std::int16_t* destination, int value) {
  *destination = static_cast<std::int16_t>(value);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
