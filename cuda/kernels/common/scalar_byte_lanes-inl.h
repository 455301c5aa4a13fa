// Byte lanes without SIMD: each thread holds one byte. core/cpu/byte_lanes-inl.h documents the operations.
#if defined(TUSSOCK_COMMON_SCALAR_BYTE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_COMMON_SCALAR_BYTE_LANES_INL_H
#undef TUSSOCK_COMMON_SCALAR_BYTE_LANES_INL_H
#else
#define TUSSOCK_COMMON_SCALAR_BYTE_LANES_INL_H
#endif

#include <cstdint>

#include "kernels/common/scalar_ops-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

using Bytes = int;
constexpr int kByteLaneCount = 1;

TUSSOCK_DEVICE_INLINE int load_bytes(const std::uint8_t* source) { return *source; }
TUSSOCK_DEVICE_INLINE void store_bytes(std::uint8_t* destination, int value) {
  *destination = static_cast<std::uint8_t>(value);
}

TUSSOCK_DEVICE_INLINE void load_channels(const std::uint8_t* source, int /*channels*/, int& first, int& second,
                                         int& third) {
  first = source[0];
  second = source[1];
  third = source[2];
}

TUSSOCK_DEVICE_INLINE int add_saturated(int bytes, int value) { return min(bytes + value, 255); }
TUSSOCK_DEVICE_INLINE int subtract_saturated(int bytes, int value) { return max(bytes - value, 0); }
TUSSOCK_DEVICE_INLINE int bit_if_above(int a, int b, int bit) { return a > b ? bit : 0; }

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
