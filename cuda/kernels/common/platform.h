// Definitions that host code and kernels share on every back end.
#pragma once

#ifdef __CUDACC__
#define TUSSOCK_HOST_DEVICE __host__ __device__
#else
#define TUSSOCK_HOST_DEVICE
#endif

namespace tussock {

/// The size of the widest SIMD vector, in 32-bit lanes.
inline constexpr int kMaxLaneCount = 8;

/// Requires `dividend >= 0` and `divisor > 0`.
template <class Integer>
TUSSOCK_HOST_DEVICE constexpr Integer divide_round_up(Integer dividend, int divisor) {
  return (dividend + divisor - 1) / divisor;
}

template <class Integer>
TUSSOCK_HOST_DEVICE constexpr Integer round_up_to_vector_size(Integer count) {
  return divide_round_up(count, kMaxLaneCount) * kMaxLaneCount;
}

}  // namespace tussock
