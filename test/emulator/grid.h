// Runs a kernel's grid one block at a time. A block's threads are fibers that switch at synchronization points.
#pragma once

#include <cstddef>
#include <functional>

namespace tussock::emulator {

inline constexpr int kWarpSize = 32;
inline constexpr int kMaxBlockThreadCount = 1024;

/// A point where a thread waits for other threads. Only the barriers order memory accesses.
enum class SyncPoint { kKernelEnd, kBlockBarrier, kWarpBarrier, kBallot, kShuffle, kReduce };

struct WarpValues {
  int lane_values[kWarpSize];
  unsigned nonzero_mask;  ///< One bit per lane.
};

void run_grid(unsigned block_count, unsigned thread_count, const std::function<void()>& kernel);

// The running kernel thread calls these.
void wait_at_barrier(SyncPoint barrier);
const WarpValues& exchange_in_warp(SyncPoint collective, unsigned lane_mask, int value);
void register_shared_storage(void* storage, std::size_t byte_count);

}  // namespace tussock::emulator
