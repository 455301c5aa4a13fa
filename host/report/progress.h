#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace tussock::report {

/// Reports progress on stderr: a terminal gets one line that is overwritten, and a log gets periodic lines. A short
/// task prints nothing.
class Progress {
 public:
  /// A `total_count` of 0 means that the total is unknown.
  Progress(std::string activity, std::size_t total_count);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Records one completed item.
  void advance();

 private:
  using Clock = std::chrono::steady_clock;

  std::string activity_;
  std::size_t total_count_;
  std::size_t completed_count_ = 0;
  Clock::time_point start_time_ = Clock::now();
  double next_report_s_;
};

/// Prints "SEVERITY: MESSAGE" on stderr, after erasing any progress line.
void print_notice(const char* severity, const std::string& message);

/// Returns a phrase such as "1 scan" or "3 scans".
std::string format_count(std::size_t count, const char* noun);

}  // namespace tussock::report
