#include "eval/task_runner.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace tussock::eval {

TaskRunner::TaskRunner(int thread_count, ProgressListener& listener)
    : thread_count_(thread_count > 0 ? thread_count : std::clamp(std::thread::hardware_concurrency(), 1U, 8U)),
      listener_(listener) {}

void TaskRunner::run_tasks(const std::string& activity, std::size_t task_count,
                           const std::function<void(std::size_t)>& task, std::size_t steps_per_task) {
  listener_.on_start(activity, task_count * std::max(steps_per_task, 1UZ));
  std::atomic<std::size_t> next_index = 0;
  const auto run_worker = [&](std::exception_ptr& error) {
    try {
      for (std::size_t index = next_index++; index < task_count; index = next_index++) {
        task(index);
        if (steps_per_task == 0) report_step();
      }
    } catch (...) {
      next_index = task_count;
      error = std::current_exception();
    }
  };
  std::vector<std::exception_ptr> worker_errors(std::min(thread_count_, task_count));
  {
    std::vector<std::jthread> workers;
    workers.reserve(worker_errors.size());
    for (std::exception_ptr& error : worker_errors) workers.emplace_back(run_worker, std::ref(error));
  }
  for (const std::exception_ptr& error : worker_errors) {
    if (error) std::rethrow_exception(error);
  }
}

void TaskRunner::report_step() {
  const std::scoped_lock lock(listener_mutex_);
  listener_.on_step();
}

void TaskRunner::report_warning(const std::string& message) {
  const std::scoped_lock lock(listener_mutex_);
  listener_.on_warning(message);
}

}  // namespace tussock::eval
