#include "core/cpu/parallel_for_scheduler.h"

#include <omp.h>

#include <algorithm>
#include <thread>

namespace tussock {
namespace {

/// Calls `try_work` until `is_done`. It yields the processor once `try_work` has returned false many times in a row.
template <class Predicate, class Work>
void work_until(const Predicate& is_done, const Work& try_work) {
  constexpr int kPollsBeforeYield = 4096;
  for (int idle_count = 0; !is_done(); idle_count = try_work() ? 0 : std::min(idle_count + 1, kPollsBeforeYield)) {
    if (idle_count == kPollsBeforeYield) std::this_thread::yield();
  }
}

}  // namespace

void ParallelForScheduler::run_region(const void* context, void (*run_main)(const void*, ParallelForScheduler&)) {
  if (thread_count_ == 1) return run_main(context, *this);
#pragma omp parallel num_threads(thread_count_)
  if (const int thread_index = omp_get_thread_num(); thread_index == 0) {
    run_main(context, *this);
    stop_requested_ = true;
  } else {
    work_until([&] { return stop_requested_.load(); }, [&] { return run_pending_ranges(thread_index); });
  }
}

void ParallelForScheduler::parallel_for(int count, const void* context, Loop loop) {
  if (thread_count_ == 1 || count <= 1) return loop(context, 0, count);
  constexpr int kRangesPerThread = 16;
  const int range_count = std::min(count, thread_count_ * kRangesPerThread);
  loop_ = loop;
  context_ = context;
  item_count_ = count;
  range_count_ = range_count;
  unfinished_range_count_ = range_count;
  pending_ranges_ = PendingRanges{0, static_cast<std::uint16_t>(range_count)};
  work_until([&] { return unfinished_range_count_ == 0; }, [&] { return run_pending_ranges(0); });
}

// Half of the threads start at each end, so that from loop to loop each tends to find its data in its own cache.
bool ParallelForScheduler::run_pending_ranges(int thread_index) {
  int finished_count = 0;
  for (PendingRanges expected = pending_ranges_; expected.begin < expected.end;) {
    PendingRanges remaining = expected;
    const std::int64_t range = thread_index % 2 == 0 ? remaining.begin++ : --remaining.end;
    if (!pending_ranges_.compare_exchange_weak(expected, remaining)) continue;
    loop_(context_, static_cast<int>(range * item_count_ / range_count_),
          static_cast<int>((range + 1) * item_count_ / range_count_));
    ++finished_count;
    expected = pending_ranges_;
  }
  if (finished_count > 0) unfinished_range_count_ -= finished_count;
  return finished_count > 0;
}

}  // namespace tussock
