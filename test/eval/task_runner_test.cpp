#include "eval/task_runner.h"

#include <stdexcept>
#include <vector>

#include <gtest/gtest.h>

namespace tussock::eval {
namespace {

TEST(TaskRunner, RunsEachTaskOnce) {
  ProgressListener listener;
  std::vector<int> call_counts(100);
  TaskRunner(3, listener).run_tasks("", call_counts.size(), [&](std::size_t index) { ++call_counts[index]; });
  EXPECT_EQ(call_counts, std::vector<int>(100, 1));
}

TEST(TaskRunner, RethrowsAnExceptionAndStartsNoFurtherTask) {
  ProgressListener listener;
  int call_count = 0;
  const auto fail_third_task = [&](std::size_t index) {
    ++call_count;
    if (index == 2) throw std::runtime_error("task failed");
  };
  EXPECT_THROW(TaskRunner(1, listener).run_tasks("", 10, fail_third_task), std::runtime_error);
  EXPECT_EQ(call_count, 3);
}

}  // namespace
}  // namespace tussock::eval
