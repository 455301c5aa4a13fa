#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <string>

namespace tussock::eval {

/// Receives the progress and warnings of a long computation. `TaskRunner` serialises its calls.
/// The default implementation ignores them.
class ProgressListener {
 public:
  virtual ~ProgressListener() = default;
  virtual void on_start(const std::string& /*activity*/, std::size_t /*step_count*/) {}
  virtual void on_step() {}
  virtual void on_warning(const std::string& /*message*/) {}
};

/// Runs independent tasks in parallel. Each task is single-threaded, so results do not depend on the thread count.
class TaskRunner {
 public:
  /// A `thread_count` of 0 selects one thread per core, up to eight. `listener` must outlive this object.
  TaskRunner(int thread_count, ProgressListener& listener);

  /// Calls `task(i)` for each i below `task_count`. If a task throws, no further task starts and the exception is
  /// rethrown. If `steps_per_task` is positive, each task must call `report_step` that many times.
  void run_tasks(const std::string& activity, std::size_t task_count, const std::function<void(std::size_t)>& task,
                 std::size_t steps_per_task = 0);
  void report_step();
  void report_warning(const std::string& message);

 private:
  std::size_t thread_count_;
  ProgressListener& listener_;
  std::mutex listener_mutex_;
};

}  // namespace tussock::eval
