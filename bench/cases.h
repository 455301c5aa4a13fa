// The benchmark cases. Google Benchmark runs them directly, and bench/measure.py runs them through server.h.
#pragma once

#include <chrono>
#include <concepts>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tussock/config.h"
#include "workloads.h"

namespace tussock::bench {

/// The measured values of each metric, keyed by a name such as "total_ms".
using Samples = std::map<std::string, std::vector<double>>;
/// Runs one iteration of a case and appends its measurements.
using Step = std::function<void(Samples&)>;
/// Maps a name such as "frame/cuda/field_64" to a function that sets the case up, or throws if it cannot run.
using Cases = std::map<std::string, std::function<Step()>>;

/// Adds `frame/`, `stages/` and `start/` for each back end.
void add_frame_cases(const Workload& workload, Cases& cases);
/// Adds `on_device/cuda/` and `streams/cuda/`. Requires TUSSOCK_CUDA.
void add_device_cases(const Workload& workload, Cases& cases);
/// Adds `plain_paper/`, the reference implementation of the Hough classifier. Requires TUSSOCK_TOOLS.
void add_hough_baseline(const Workload& workload, Cases& cases);
/// Adds `opencv_terrain/`. Requires TUSSOCK_TOOLS.
void add_terrain_baselines(const Workload& workload, Cases& cases);

inline Config make_config(const Workload& workload, Backend backend, int thread_count) {
  Config config;
  config.backend = backend;
  config.threads = thread_count;
  config.cameras = workload.cameras;
  return config;
}

inline double get_wall_time_ms() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double measure_wall_time_ms(const std::invocable auto& function) {
  const double start_ms = get_wall_time_ms();
  function();
  return get_wall_time_ms() - start_ms;
}

}  // namespace tussock::bench
