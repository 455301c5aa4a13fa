#include "report/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <format>
#include <print>
#include <utility>

namespace tussock::report {
namespace {

constexpr double kTerminalIntervalS = 0.2;
// In a log, the interval between lines doubles, from the first value up to the maximum.
constexpr double kFirstLogIntervalS = 2;
constexpr double kMaxLogIntervalS = 30;

bool is_stderr_terminal() { return isatty(STDERR_FILENO) != 0; }

void erase_line() {
  if (is_stderr_terminal()) std::fputs("\r\033[K", stderr);
}

}  // namespace

Progress::Progress(std::string activity, std::size_t total_count)
    : activity_(std::move(activity)),
      total_count_(total_count),
      next_report_s_(is_stderr_terminal() ? kTerminalIntervalS : kFirstLogIntervalS) {}

Progress::~Progress() { erase_line(); }

void Progress::advance() {
  ++completed_count_;
  const double elapsed_s = std::chrono::duration<double>(Clock::now() - start_time_).count();
  if (elapsed_s < next_report_s_ || completed_count_ == total_count_) return;
  next_report_s_ = elapsed_s + (is_stderr_terminal() ? kTerminalIntervalS : std::min(elapsed_s, kMaxLogIntervalS));
  std::string text = std::format("{}: {}", activity_, completed_count_);
  if (completed_count_ < total_count_) {
    const double remaining_s =
        elapsed_s * static_cast<double>(total_count_ - completed_count_) / static_cast<double>(completed_count_);
    text += std::format(" of {}, about {:.0f} s left", total_count_, remaining_s);
  }
  erase_line();
  std::print(stderr, "{}{}", text, is_stderr_terminal() ? "" : "\n");
}

void print_notice(const char* severity, const std::string& message) {
  // The message may quote a file or its name, whose control characters a terminal would interpret.
  std::string sanitized = message;
  std::ranges::replace_if(sanitized, [](unsigned char character) { return character < ' ' && character != '\n'; }, '?');
  erase_line();
  std::fprintf(stderr, "%s: %s\n", severity, sanitized.c_str());  // Unlike std::print, it cannot throw.
}

std::string format_count(std::size_t count, const char* noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace tussock::report
