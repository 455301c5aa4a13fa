#pragma once

#include <atomic>
#include <cstdint>

namespace tussock {

/// The threads of one frame: a main thread that runs the schedule, and workers that share each of its loops.
///
/// A frame is one OpenMP region, not one per loop. A region waits for all of its threads, so on a busy machine each
/// loop would cost a time slice. Here the main thread waits only for ranges that a worker has started.
class ParallelForScheduler {
 public:
  using Loop = void (*)(const void* context, int begin, int end);

  /// Calls `run_main(scheduler)` on this thread, with `thread_count - 1` workers standing by.
  template <class Main>
  static void run_parallel_region(int thread_count, const Main& run_main) {
    ParallelForScheduler scheduler(thread_count);
    scheduler.run_region(
        &run_main, [](const void* context, ParallelForScheduler& self) { (*static_cast<const Main*>(context))(self); });
  }

  /// Calls `loop` on ranges that cover 0..count, and returns when all are done. Only the main thread may call it.
  void parallel_for(int count, const void* context, Loop loop);

 private:
  /// The indices of the ranges that no thread has started.
  struct alignas(4) PendingRanges {
    std::uint16_t begin;
    std::uint16_t end;
  };

  explicit ParallelForScheduler(int thread_count) : thread_count_(thread_count) {}

  void run_region(const void* context, void (*run_main)(const void* context, ParallelForScheduler& scheduler));
  /// Returns whether this thread ran any range.
  bool run_pending_ranges(int thread_index);

  const int thread_count_;
  // The current loop. A worker reads it only while it holds a range, and so while the main thread waits.
  Loop loop_ = nullptr;
  const void* context_ = nullptr;
  int item_count_ = 0;
  int range_count_ = 0;
  std::atomic<PendingRanges> pending_ranges_{PendingRanges{0, 0}};
  std::atomic<int> unfinished_range_count_{0};
  std::atomic<bool> stop_requested_{false};
};

}  // namespace tussock
