// The CPU's block operations and atomics. One thread runs a block, and its SIMD lanes stand for the GPU's threads.
//
// A block kernel loops over single numbers with `for (i = block.thread_index(); i < n; i += block.kThreadCount)`, and
// over lanes with `for (i = block.first_lane(); i < n; i += block.kLaneStride)`. All threads of a block must reach each
// call that is marked collective.
#if defined(TUSSOCK_CPU_BLOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_CPU_BLOCK_INL_H
#undef TUSSOCK_CPU_BLOCK_INL_H
#else
#define TUSSOCK_CPU_BLOCK_INL_H
#endif

#include <atomic>
#include <bit>
#include <cstdint>

#include "core/cpu/lanes-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// The indices of the set bits of each lane mask. Highway 1.0's CompressStore would copy its table on every call.
struct CompressionTable {
  std::uint8_t lanes[1 << kLaneCount][kLaneCount];
};
inline constexpr CompressionTable kCompressionTable = [] {
  CompressionTable table{};
  for (int selected_bits = 0; selected_bits < 1 << kLaneCount; ++selected_bits) {
    int size = 0;
    for (std::uint8_t lane = 0; lane < kLaneCount; ++lane) {
      if ((selected_bits >> lane & 1) != 0) table.lanes[selected_bits][size++] = lane;
    }
  }
  return table;
}();

struct Block {
  static constexpr int kThreadCount = 1;
  static constexpr int kLaneStride = kLaneCount;

  bool is_single_threaded = false;  ///< Whether this thread runs all blocks of the kernel.

  TUSSOCK_DEVICE_INLINE int thread_index() const { return 0; }
  TUSSOCK_DEVICE_INLINE int first_lane() const { return 0; }

  /// Collective: earlier writes become visible to the block.
  TUSSOCK_DEVICE_INLINE void sync() const {}

  /// Collective: reductions over every lane of the block. Each thread gets the result.
  TUSSOCK_DEVICE_INLINE int reduce_sum(Ints value) const { return hn::GetLane(hn::SumOfLanes(IntTag{}, value.raw)); }
  TUSSOCK_DEVICE_INLINE int reduce_max(Ints value) const { return hn::GetLane(hn::MaxOfLanes(IntTag{}, value.raw)); }
  TUSSOCK_DEVICE_INLINE int reduce_min(Ints value) const { return hn::GetLane(hn::MinOfLanes(IntTag{}, value.raw)); }

  /// Collective: appends the selected values in lane order, and returns the new size.
  /// The list needs capacity for `kMaxLaneCount` more. Reading it requires a `sync()`.
  TUSSOCK_DEVICE_INLINE int append(int* list, int size, Mask is_selected, Ints value) const {
    const unsigned selected_bits = get_mask_bits(is_selected);
    store(list + size, hn::TableLookupLanes(
                           value.raw, hn::IndicesFromVec(IntTag{}, load(kCompressionTable.lanes[selected_bits]).raw)));
    return size + std::popcount(selected_bits);
  }

  /// Collective: appends a single number per thread.
  TUSSOCK_DEVICE_INLINE int append(int* list, int size, bool is_selected, int value) const {
    list[size] = value;
    return size + (is_selected ? 1 : 0);
  }

  /// Collective: pads the last vector of a list with `filler`, and makes the list visible to the block.
  TUSSOCK_DEVICE_INLINE void pad_list(int* list, int size, int filler) const { store(list + size, Ints(filler)); }

  /// Appends to a thread-local list, so it is not collective and needs no `sync()`. The threads' lists are
  /// interleaved, as their lanes are: each starts at `first_lane()`. Returns the new end.
  TUSSOCK_DEVICE_INLINE int append_thread_local(int* list, int end, Mask is_selected, Ints value) const {
    return append(list, end, is_selected, value);
  }

  /// Only for skipping work that contains collectives. It is the same for all threads, and may be a false positive.
  TUSSOCK_DEVICE_INLINE bool may_have_active_lane(Mask mask) const { return any(mask); }

  /// Atomic within the block, for its shared storage. `atomic_add` returns the previous total.
  TUSSOCK_DEVICE_INLINE int atomic_add(int& total, int value) const { return (total += value) - value; }
  TUSSOCK_DEVICE_INLINE void atomic_min(int& bound, int value) const { bound = min(bound, value); }
  TUSSOCK_DEVICE_INLINE void atomic_max(int& bound, int value) const { bound = max(bound, value); }
};

// Atomic across all blocks of a launch, with relaxed ordering. Those that return a value return the previous one.

inline constexpr std::memory_order kRelaxed = std::memory_order_relaxed;

/// For a target that other threads write in the same launch. It costs no more than an ordinary load.
TUSSOCK_DEVICE_INLINE int atomic_load(const int& target) {
  return std::atomic_ref(const_cast<int&>(target)).load(kRelaxed);  // C++20 has no `atomic_ref<const int>`.
}
TUSSOCK_DEVICE_INLINE void atomic_store(int& target, int value) { std::atomic_ref(target).store(value, kRelaxed); }
TUSSOCK_DEVICE_INLINE int atomic_exchange(int& target, int value) {
  return std::atomic_ref(target).exchange(value, kRelaxed);
}
TUSSOCK_DEVICE_INLINE int atomic_add(int& total, int value) {
  return std::atomic_ref(total).fetch_add(value, kRelaxed);
}

TUSSOCK_DEVICE_INLINE int atomic_compare_exchange(int& target, int expected, int value) {
  std::atomic_ref(target).compare_exchange_strong(expected, value, kRelaxed, kRelaxed);
  return expected;
}

template <class Integer>
TUSSOCK_DEVICE_INLINE Integer atomic_min(Integer& bound, Integer value) {
  const std::atomic_ref target(bound);
  Integer previous = target.load(kRelaxed);
  while (value < previous && !target.compare_exchange_weak(previous, value, kRelaxed, kRelaxed)) {
  }
  return previous;
}

TUSSOCK_DEVICE_INLINE void atomic_max(int& bound, int value) {
  const std::atomic_ref target(bound);
  int previous = target.load(kRelaxed);
  while (value > previous && !target.compare_exchange_weak(previous, value, kRelaxed, kRelaxed)) {
  }
}

TUSSOCK_DEVICE_INLINE int atomic_or(int& flags, int bits) {
  const int previous = atomic_load(flags);
  return (previous & bits) == bits ? previous : std::atomic_ref(flags).fetch_or(bits, kRelaxed);
}

/// If lanes or threads share an index, any one of their values is stored.
TUSSOCK_DEVICE_INLINE void atomic_scatter(int* destination, Ints index, Ints value) {
  const SpilledLanes<IntTag> indices(index);
  const SpilledLanes<IntTag> values(value);
  for (int lane = 0; lane < kLaneCount; ++lane) atomic_store(destination[indices.values[lane]], values.values[lane]);
}

TUSSOCK_DEVICE_INLINE Ints atomic_gather(const int* source, Ints index) {
#if HWY_TARGET == HWY_AVX2  // The instruction reads each aligned element atomically.
  return gather(source, index);
#else
  SpilledLanes<IntTag> lanes(index);
  for (int& lane : lanes.values) lane = atomic_load(source[lane]);
  return load(lanes.values);
#endif
}

// For frequent sums and maxima. A CPU runs one kernel at a time, so these skip the locked instruction if
// `block.is_single_threaded`.

/// Adds to two adjacent totals, aligned to eight bytes, in one operation. Neither value may be negative.
TUSSOCK_DEVICE_INLINE void atomic_add_pair(const Block& block, int* totals, int first, int second) {
  if (block.is_single_threaded) {
    totals[0] += first;
    totals[1] += second;
    return;
  }
  std::atomic_ref(*reinterpret_cast<std::int64_t*>(totals)).fetch_add(std::int64_t{second} << 32 | first, kRelaxed);
}

TUSSOCK_DEVICE_INLINE void atomic_add_global(const Block& block, std::int64_t& total, std::int64_t value) {
  if (block.is_single_threaded) {
    total += value;
    return;
  }
  std::atomic_ref(total).fetch_add(value, kRelaxed);
}

TUSSOCK_DEVICE_INLINE void atomic_max_global(const Block& block, int& bound, int value) {
  // Ordinary accesses would go through vector registers, which is slow for consecutive values with the same bound.
  if (block.is_single_threaded) return atomic_store(bound, max(atomic_load(bound), value));
  atomic_max(bound, value);
}

/// Only for skipping work: returns the lanes whose `value` may increase `bounds[index]`. Adjacent lanes often share an
/// index, and then only their max matters. Every lane's index must be valid.
TUSSOCK_DEVICE_INLINE Mask may_increase(const Block& block, const int* bounds, Ints index, Ints value) {
  const Mask is_greater = block.is_single_threaded ? Mask(true) : value > atomic_gather(bounds, index);
#if HWY_TARGET == HWY_SCALAR
  return is_greater;
#else
  const auto is_exceeded_by = [&](Ints other_index, Ints other_value) {
    return other_index == index && other_value > value;
  };
  return is_greater && !(is_exceeded_by(hn::Shuffle2301(index.raw), hn::Shuffle2301(value.raw)) ||
                         is_exceeded_by(hn::Shuffle1032(index.raw), hn::Shuffle1032(value.raw)) ||
                         is_exceeded_by(hn::Shuffle0123(index.raw), hn::Shuffle0123(value.raw)));
#endif
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
