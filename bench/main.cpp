// tussock_benchmarks [--serve | Google Benchmark's options] [NAME=SEQUENCE...]
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <format>
#include <functional>
#include <iostream>
#include <print>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cases.h"
#include "server.h"
#include "tussock/pipeline.h"

namespace tussock::bench {
namespace {

std::vector<Workload> parse_sequence_argument(const std::string& argument) {
#ifdef TUSSOCK_BENCH_TOOLS
  const std::size_t separator = argument.find('=');
  if (separator != std::string::npos && !argument.starts_with('-')) {
    return make_sequence_workloads(argument.substr(0, separator), argument.substr(separator + 1));
  }
#endif
  throw Error(std::format("unknown argument {}; give a sequence as NAME=DIRECTORY (requires TUSSOCK_TOOLS)", argument));
}

Cases make_cases(const std::vector<Workload>& workloads) {
  Cases cases;
  for (const Workload& workload : workloads) {
    add_frame_cases(workload, cases);
#ifdef TUSSOCK_BENCH_CUDA
    add_device_cases(workload, cases);
#endif
#ifdef TUSSOCK_BENCH_TOOLS
    add_hough_baseline(workload, cases);
    add_terrain_baselines(workload, cases);
#endif
  }
  return cases;
}

/// Reports the mean of each metric as a counter, and returns the exit status.
int run_google_benchmark(const Cases& cases) {
  const Pipeline default_pipeline;
  std::println(stderr, "Best back end: {}", default_pipeline.backend_description());
  // Google Benchmark calls a case several times in a row, so only a change of case repeats the set-up.
  const Cases::value_type* current_case = nullptr;
  Step step;
  const auto run_case = [&](benchmark::State& state, const Cases::value_type* requested_case) {
    if (std::exchange(current_case, requested_case) != requested_case) step = requested_case->second();
    Samples samples;
    for ([[maybe_unused]] auto iteration : state) step(samples);
    for (const auto& [metric, values] : samples) {
      state.counters[metric] = std::ranges::fold_left(values, 0.0, std::plus{}) / static_cast<double>(values.size());
    }
  };
  for (const Cases::value_type& entry : cases) {
    if (default_pipeline.backend() != Backend::kCuda && entry.first.contains("/cuda/")) continue;
    benchmark::RegisterBenchmark(entry.first.c_str(), run_case, &entry)->UseRealTime()->Unit(benchmark::kMillisecond);
  }
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
}

int run_cases(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const bool is_server = argc > 1 && std::string_view(argv[1]) == "--serve";
  std::vector<Workload> workloads = make_built_in_workloads();
  for (int i = is_server ? 2 : 1; i < argc; ++i) workloads.append_range(parse_sequence_argument(argv[i]));
  const Cases cases = make_cases(workloads);
  if (!is_server) return run_google_benchmark(cases);
  serve_requests(workloads, cases, std::cin, std::cout);
  return 0;
}

}  // namespace
}  // namespace tussock::bench

int main(int argc, char** argv) try {
  return tussock::bench::run_cases(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
