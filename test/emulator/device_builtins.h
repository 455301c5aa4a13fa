// nvcc's built-in qualifiers, variables and functions, for the host compiler.
#pragma once

#include "emulator/fault.h"
#include "emulator/grid.h"

// NOLINTBEGIN: CUDA prescribes these names.
#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(thread_count, min_block_count)
#define __builtin_assume(condition) \
  ((condition) ? void() : tussock::emulator::abort_with_fault("the condition of a __builtin_assume is false"))
#define __shared__ static  // Blocks run one at a time.

/// Grids and blocks have one dimension.
struct dim3 {
  unsigned x;
  constexpr dim3(unsigned size = 1) : x(size) {}
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

inline void __syncthreads() { tussock::emulator::wait_at_barrier(tussock::emulator::SyncPoint::kBlockBarrier); }
inline void __syncwarp() { tussock::emulator::wait_at_barrier(tussock::emulator::SyncPoint::kWarpBarrier); }

inline unsigned __ballot_sync(unsigned lane_mask, int predicate) {
  return tussock::emulator::exchange_in_warp(tussock::emulator::SyncPoint::kBallot, lane_mask, predicate).nonzero_mask;
}
inline int __shfl_sync(unsigned lane_mask, int value, int source_lane) {
  return tussock::emulator::exchange_in_warp(tussock::emulator::SyncPoint::kShuffle, lane_mask, value)
      .lane_values[source_lane];
}
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }

inline int atomicAdd(int* total, int value) { return __atomic_fetch_add(total, value, __ATOMIC_RELAXED); }
inline unsigned long long atomicAdd(unsigned long long* total, unsigned long long value) {
  return __atomic_fetch_add(total, value, __ATOMIC_RELAXED);
}
inline int atomicExch(int* target, int value) { return __atomic_exchange_n(target, value, __ATOMIC_RELAXED); }
inline int atomicOr(int* flags, int bits) { return __atomic_fetch_or(flags, bits, __ATOMIC_RELAXED); }
inline int atomicCAS(int* target, int expected, int value) {
  __atomic_compare_exchange_n(target, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

// Threads switch only at synchronization points, so an atomic load followed by an atomic store is indivisible.
template <class Integer>
Integer atomicMin(Integer* bound, Integer value) {
  const Integer old_value = __atomic_load_n(bound, __ATOMIC_RELAXED);
  __atomic_store_n(bound, value < old_value ? value : old_value, __ATOMIC_RELAXED);
  return old_value;
}
template <class Integer>
Integer atomicMax(Integer* bound, Integer value) {
  const Integer old_value = __atomic_load_n(bound, __ATOMIC_RELAXED);
  __atomic_store_n(bound, value > old_value ? value : old_value, __ATOMIC_RELAXED);
  return old_value;
}
// NOLINTEND
