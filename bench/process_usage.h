// The CPU time and memory of this process. Unlike wall-clock time, CPU time excludes the machine's other processes.
#pragma once

#include <unistd.h>

#include <concepts>
#include <ctime>
#include <fstream>

namespace tussock::bench {

inline constexpr double kBytesPerMegabyte = 1e6;

inline double get_cpu_time_ms() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double measure_cpu_time_ms(const std::invocable auto& function) {
  const double start_ms = get_cpu_time_ms();
  function();
  return get_cpu_time_ms() - start_ms;
}

inline double get_resident_memory_mb() {
  double total_page_count = 0;
  double resident_page_count = 0;
  std::ifstream("/proc/self/statm") >> total_page_count >> resident_page_count;
  return resident_page_count * static_cast<double>(sysconf(_SC_PAGESIZE)) / kBytesPerMegabyte;
}

}  // namespace tussock::bench
