// ThreadSanitizer does not instrument this file, so it observes only the kernels' accesses and barriers.
#include "emulator/grid.h"

#include "emulator/device_builtins.h"
#include "emulator/fault.h"
#include "emulator/fiber.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace tussock::emulator {
namespace {

struct Thread {
  Fiber fiber;
  SyncPoint sync_point = SyncPoint::kKernelEnd;
  int value = 0;
};

/// Successive phases alternate between two orderings. With one, a thread that leaves a barrier late would synchronize
/// with the threads that have reached the next barrier, which would hide races.
struct Barrier {
  Ordering orderings[2];
  unsigned phase = 0;
};

struct Warp {
  Barrier barrier;
  WarpValues values{};
};

struct SharedStorage {
  void* storage;
  std::size_t byte_count;
};

constexpr int kMaxSharedStorageCount = 256;

struct Multiprocessor {
  Thread threads[kMaxBlockThreadCount];
  Warp warps[kMaxBlockThreadCount / kWarpSize];
  Barrier barrier;
  Ordering block_start;
  Ordering block_end;
  SharedStorage shared_storages[kMaxSharedStorageCount]{};
  int shared_storage_count = 0;
  unsigned completed_block_count = 0;
  const std::function<void()>* kernel = nullptr;
} state;

void yield_thread(SyncPoint sync_point) {
  Thread& thread = state.threads[threadIdx.x];
  thread.sync_point = sync_point;
  thread.fiber.yield();
}

void run_thread_loop() {
  for (;;) {
    state.block_start.acquire();
    (*state.kernel)();
    state.block_end.release();
    yield_thread(SyncPoint::kKernelEnd);
  }
}

/// Every second block runs its warps and lanes in reverse, so that code that depends on an order gives wrong results.
unsigned get_scheduled_index(unsigned step, unsigned count) {
  return state.completed_block_count % 2 == 0 ? step : count - 1 - step;
}

void check_convergence(SyncPoint a, SyncPoint b) {
  if (a != b) abort_with_fault("divergent barrier: not all threads reached the same barrier or collective");
}

/// Runs a warp as far ahead of the other warps as CUDA allows: to the next block barrier, or to the kernel's end.
SyncPoint run_warp(unsigned warp_index) {
  Warp& warp = state.warps[warp_index];
  Thread* lanes = &state.threads[std::size_t{warp_index} * kWarpSize];
  for (;;) {
    for (unsigned step = 0; step < kWarpSize; ++step) {
      const unsigned lane = get_scheduled_index(step, kWarpSize);
      threadIdx = warp_index * kWarpSize + lane;
      lanes[lane].fiber.resume(run_thread_loop);
    }
    const SyncPoint sync_point = lanes[0].sync_point;
    warp.values.nonzero_mask = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      check_convergence(lanes[lane].sync_point, sync_point);
      warp.values.lane_values[lane] = lanes[lane].value;
      warp.values.nonzero_mask |= (lanes[lane].value != 0 ? 1U : 0U) << lane;
    }
    if (sync_point == SyncPoint::kKernelEnd || sync_point == SyncPoint::kBlockBarrier) return sync_point;
    if (sync_point == SyncPoint::kWarpBarrier) ++warp.barrier.phase;
  }
}

void run_block(unsigned warp_count) {
  for (int i = 0; i < state.shared_storage_count; ++i) {
    poison_memory(state.shared_storages[i].storage, state.shared_storages[i].byte_count, state.completed_block_count);
  }
  state.block_start.release();
  for (SyncPoint sync_point = SyncPoint::kBlockBarrier; sync_point != SyncPoint::kKernelEnd; ++state.barrier.phase) {
    sync_point = run_warp(get_scheduled_index(0, warp_count));
    for (unsigned step = 1; step < warp_count; ++step) {
      check_convergence(run_warp(get_scheduled_index(step, warp_count)), sync_point);
    }
  }
  state.block_end.acquire();
  ++state.completed_block_count;
}

}  // namespace

void run_grid(unsigned block_count, unsigned thread_count, const std::function<void()>& kernel) {
  if (thread_count % kWarpSize != 0) abort_with_fault("the block size must be a multiple of 32 threads");
  state.kernel = &kernel;
  gridDim = block_count;
  blockDim = thread_count;
  for (unsigned step = 0; step < block_count; ++step) {
    blockIdx = block_count - 1 - step;  // The reverse of the CPU back end's order.
    run_block(thread_count / kWarpSize);
  }
  state.kernel = nullptr;
}

void wait_at_barrier(SyncPoint barrier) {
  Barrier& target = barrier == SyncPoint::kBlockBarrier ? state.barrier : state.warps[threadIdx.x / kWarpSize].barrier;
  Ordering& ordering = target.orderings[target.phase % 2];
  ordering.release();
  yield_thread(barrier);
  ordering.acquire();
}

const WarpValues& exchange_in_warp(SyncPoint collective, unsigned lane_mask, int value) {
  if (lane_mask != ~0U) abort_with_fault("a collective's lane mask must be 0xFFFFFFFF");
  state.threads[threadIdx.x].value = value;
  yield_thread(collective);
  return state.warps[threadIdx.x / kWarpSize].values;
}

void register_shared_storage(void* storage, std::size_t byte_count) {
  if (state.shared_storage_count == kMaxSharedStorageCount) {
    abort_with_fault("too many __shared__ variables; increase kMaxSharedStorageCount");
  }
  state.shared_storages[state.shared_storage_count++] = {storage, byte_count};
  poison_memory(storage, byte_count, state.completed_block_count);
}

}  // namespace tussock::emulator
