#pragma once

#include <chrono>

namespace tussock::report {

/// Measures wall-clock time since its construction.
class Stopwatch {
 public:
  float elapsed_ms() const { return std::chrono::duration<float, std::milli>(Clock::now() - start_time_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_time_ = Clock::now();
};

}  // namespace tussock::report
