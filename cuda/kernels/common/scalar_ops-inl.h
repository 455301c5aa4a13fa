// The kernels' operations on single numbers. Each gives the same bits as its SIMD overload in core/cpu/lanes-inl.h.
#if defined(TUSSOCK_COMMON_SCALAR_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_COMMON_SCALAR_OPS_INL_H
#undef TUSSOCK_COMMON_SCALAR_OPS_INL_H
#else
#define TUSSOCK_COMMON_SCALAR_OPS_INL_H
#endif

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "kernels/common/kernel_policy.h"
#include "kernels/common/platform.h"
#include "kernels/common/target.h"

#if defined(TUSSOCK_TARGET_GPU)
#include <cuda_runtime.h>
#elif defined(TUSSOCK_TARGET_SIMD)
#include <hwy/highway.h>
#endif

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

#ifdef TUSSOCK_TARGET_GPU
inline constexpr Processor kProcessor = Processor::kGpu;
#else
inline constexpr Processor kProcessor = Processor::kCpu;
#endif

template <class T>
TUSSOCK_DEVICE_INLINE T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}
TUSSOCK_DEVICE_INLINE float zero_unless(bool condition, float value) { return condition ? value : 0; }
TUSSOCK_DEVICE_INLINE int zero_unless(bool condition, int value) { return condition ? value : 0; }
TUSSOCK_DEVICE_INLINE void increment_if(bool condition, int& count) { count += condition ? 1 : 0; }
TUSSOCK_DEVICE_INLINE bool any(bool condition) { return condition; }
TUSSOCK_DEVICE_INLINE bool all(bool condition) { return condition; }

// These compare and select, because fminf and the SIMD instructions disagree on NaN and on signed zero.
TUSSOCK_DEVICE_INLINE float min(float a, float b) { return a < b ? a : b; }
TUSSOCK_DEVICE_INLINE float max(float a, float b) { return a > b ? a : b; }
TUSSOCK_DEVICE_INLINE int min(int a, int b) { return a < b ? a : b; }
TUSSOCK_DEVICE_INLINE int max(int a, int b) { return a > b ? a : b; }

TUSSOCK_DEVICE_INLINE float abs(float value) { return ::fabsf(value); }
TUSSOCK_DEVICE_INLINE int abs(int value) { return value < 0 ? -value : value; }
TUSSOCK_DEVICE_INLINE float sqrt(float value) { return ::sqrtf(value); }
TUSSOCK_DEVICE_INLINE float floor(float value) { return ::floorf(value); }

/// Rounds towards zero. Clamp `value` first: processors disagree on NaN and on values out of range.
TUSSOCK_DEVICE_INLINE int to_int(float value) { return static_cast<int>(value); }
TUSSOCK_DEVICE_INLINE float to_float(int value) { return static_cast<float>(value); }
TUSSOCK_DEVICE_INLINE int float_to_bits(float value) { return std::bit_cast<int>(value); }
TUSSOCK_DEVICE_INLINE float bits_to_float(int bits) { return std::bit_cast<float>(bits); }

/// The rounded mean of three bytes, with weights that add up to 256.
template <int kWeightA, int kWeightB, int kWeightC>
TUSSOCK_DEVICE_INLINE int compute_weighted_mean(int a, int b, int c) {
  return (kWeightA * a + kWeightB * b + kWeightC * c + 128) >> 8;
}

/// For a pointer that was loaded from memory. Without this hint, a GPU tests each access for shared and local memory.
template <class T>
TUSSOCK_DEVICE_INLINE T* assume_global_memory(T* pointer) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

template <class T>
TUSSOCK_DEVICE_INLINE T read_unaligned(const std::uint8_t* source) {
  // A GPU copies byte by byte unless it knows the alignment.
  if (reinterpret_cast<std::uintptr_t>(source) % sizeof(T) == 0) return *reinterpret_cast<const T*>(source);
  T value = 0;
  ::memcpy(&value, source, sizeof value);
  return value;
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
