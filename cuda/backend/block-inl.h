// The GPU's block operations and atomics. core/cpu/block-inl.h documents them.
#if defined(TUSSOCK_BACKEND_BLOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_BACKEND_BLOCK_INL_H
#undef TUSSOCK_BACKEND_BLOCK_INL_H
#else
#define TUSSOCK_BACKEND_BLOCK_INL_H
#endif

#include <cuda_runtime.h>

#include <cstdint>
#include <cub/version.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/atomic>
#include <type_traits>

#if CUB_VERSION >= 200800
#include <cuda/functional>
#endif

#include "kernels/common/scalar_ops-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

// CUB reduces a warp in one instruction, but only for the operator types that it recognizes.
#if CUB_VERSION >= 200800
using SumOp = cuda::std::plus<>;
using MaxOp = cuda::maximum<>;
using MinOp = cuda::minimum<>;
#else
using SumOp = cub::Sum;
using MaxOp = cub::Max;
using MinOp = cub::Min;
#endif

inline constexpr int kWarpThreadCount = 32;
inline constexpr unsigned kFullWarpMask = 0xFFFFFFFFU;

/// A block of one or more full warps. Its size is a constant once inlined, so a block of one warp pays for no
/// block-wide barrier.
class Block {
 public:
  /// The shared storage that the collectives need.
  struct Scratch {
    cub::WarpReduce<int>::TempStorage reduce[kWarpThreadCount];
    int warp_totals[kWarpThreadCount];
  };

  const int kThreadCount;
  const int kLaneStride;

  TUSSOCK_DEVICE_INLINE Block(int thread_count, Scratch& scratch)
      : kThreadCount(thread_count), kLaneStride(thread_count), scratch_(scratch) {}

  TUSSOCK_DEVICE_INLINE int thread_index() const { return static_cast<int>(threadIdx.x); }
  TUSSOCK_DEVICE_INLINE int first_lane() const { return thread_index(); }

  TUSSOCK_DEVICE_INLINE void sync() const {
    if (get_warp_count() == 1) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }

  TUSSOCK_DEVICE_INLINE int reduce_sum(int value) const { return reduce(value, SumOp{}, 0); }
  TUSSOCK_DEVICE_INLINE int reduce_max(int value) const { return reduce(value, MaxOp{}, INT32_MIN); }
  TUSSOCK_DEVICE_INLINE int reduce_min(int value) const { return reduce(value, MinOp{}, INT32_MAX); }

  TUSSOCK_DEVICE_INLINE int append(int* list, int size, bool is_selected, int value) const {
    const unsigned selected_bits = __ballot_sync(kFullWarpMask, is_selected);
    int offset = __popc(selected_bits & ((1U << lane_index()) - 1));
    int total = __popc(selected_bits);
    if (get_warp_count() > 1) {
      const int warp_total = exchange_warp_totals(total, 0);
      offset += reduce_warp(lane_index() < warp_index() ? warp_total : 0, SumOp{});
      total = reduce_warp(warp_total, SumOp{});
    }
    if (is_selected) list[size + offset] = value;
    return size + total;
  }

  TUSSOCK_DEVICE_INLINE void pad_list(int* list, int size, int filler) const {
    if (thread_index() == 0) list[size] = filler;
    sync();
  }

  TUSSOCK_DEVICE_INLINE int append_thread_local(int* list, int end, bool is_selected, int value) const {
    if (is_selected) list[end] = value;
    return is_selected ? end + kThreadCount : end;
  }

  TUSSOCK_DEVICE_INLINE bool may_have_active_lane(bool /*mask*/) const { return true; }

  TUSSOCK_DEVICE_INLINE int atomic_add(int& total, int value) const { return atomicAdd(&total, value); }
  TUSSOCK_DEVICE_INLINE void atomic_min(int& bound, int value) const { atomicMin(&bound, value); }
  TUSSOCK_DEVICE_INLINE void atomic_max(int& bound, int value) const { atomicMax(&bound, value); }

 private:
  TUSSOCK_DEVICE_INLINE int get_warp_count() const { return kThreadCount / kWarpThreadCount; }
  TUSSOCK_DEVICE_INLINE int warp_index() const { return thread_index() / kWarpThreadCount; }
  TUSSOCK_DEVICE_INLINE int lane_index() const { return thread_index() % kWarpThreadCount; }

  template <class Operation>
  TUSSOCK_DEVICE_INLINE int reduce(int value, Operation operation, int identity) const {
    const int warp_total = reduce_warp(value, operation);
    return get_warp_count() == 1 ? warp_total : reduce_warp(exchange_warp_totals(warp_total, identity), operation);
  }

  template <class Operation>
  TUSSOCK_DEVICE_INLINE int reduce_warp(int value, Operation operation) const {
    const int in_first_lane = cub::WarpReduce<int>(scratch_.reduce[warp_index()]).Reduce(value, operation);
    return __shfl_sync(kFullWarpMask, in_first_lane, 0);
  }

  /// Gives lane n of every warp the value of warp n, and `identity` to the lanes beyond the last warp.
  TUSSOCK_DEVICE_INLINE int exchange_warp_totals(int warp_total, int identity) const {
    if (lane_index() == 0) scratch_.warp_totals[warp_index()] = warp_total;
    __syncthreads();
    const int value = lane_index() < get_warp_count() ? scratch_.warp_totals[lane_index()] : identity;
    __syncthreads();  // The next collective writes the same words.
    return value;
  }

  Scratch& scratch_;
};

TUSSOCK_DEVICE_INLINE int atomic_add(int& total, int value) { return atomicAdd(&total, value); }
TUSSOCK_DEVICE_INLINE void atomic_add_pair(const Block& /*block*/, int* totals, int first, int second) {
  atomicAdd(totals, first);
  atomicAdd(totals + 1, second);
}

template <class Integer>
TUSSOCK_DEVICE_INLINE Integer atomic_min(Integer& bound, Integer value) {
  // CUDA's 64-bit atomics take `long long`, and `std::int64_t` is `long`.
  using Wide = std::conditional_t<std::is_signed_v<Integer>, long long, unsigned long long>;
  using Word = std::conditional_t<sizeof(Integer) == sizeof(Wide), Wide, Integer>;
  return static_cast<Integer>(atomicMin(reinterpret_cast<Word*>(&bound), static_cast<Word>(value)));
}

TUSSOCK_DEVICE_INLINE void atomic_max(int& bound, int value) { atomicMax(&bound, value); }
TUSSOCK_DEVICE_INLINE int atomic_compare_exchange(int& target, int expected, int value) {
  return atomicCAS(&target, expected, value);
}
TUSSOCK_DEVICE_INLINE int atomic_exchange(int& target, int value) { return atomicExch(&target, value); }
TUSSOCK_DEVICE_INLINE int atomic_or(int& flags, int bits) { return atomicOr(&flags, bits); }

using AtomicInt = cuda::atomic_ref<int, cuda::thread_scope_device>;

TUSSOCK_DEVICE_INLINE int atomic_load(int& target) { return AtomicInt(target).load(cuda::memory_order_relaxed); }
TUSSOCK_DEVICE_INLINE void atomic_store(int& target, int value) {
  AtomicInt(target).store(value, cuda::memory_order_relaxed);
}
TUSSOCK_DEVICE_INLINE void atomic_scatter(int* destination, int index, int value) {
  atomic_store(destination[index], value);
}
TUSSOCK_DEVICE_INLINE int atomic_gather(int* source, int index) { return atomic_load(source[index]); }

TUSSOCK_DEVICE_INLINE void atomic_add_global(const Block& /*block*/, std::int64_t& total, std::int64_t value) {
  // CUDA has only the unsigned form, which gives the same bits.
  atomicAdd(reinterpret_cast<unsigned long long*>(&total), static_cast<unsigned long long>(value));
}
TUSSOCK_DEVICE_INLINE void atomic_max_global(const Block& /*block*/, int& bound, int value) {
  atomic_max(bound, value);
}
TUSSOCK_DEVICE_INLINE bool may_increase(const Block& /*block*/, const int* /*bounds*/, int /*index*/, int /*value*/) {
  return true;
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
