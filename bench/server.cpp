#include "server.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <fstream>
#include <map>
#include <ostream>
#include <sstream>
#include <string>

#include "tussock/build_info.h"
#include "tussock/pipeline.h"

namespace tussock::bench {
namespace {

void print_library_info(const std::vector<Workload>& workloads, std::ostream& output) {
  Config config;
  config.backend = Backend::kCpu;
  std::println(output, "version\t{}\ncpu\t{}", build_info().version, Pipeline(config).backend_description());
  output << "workloads\t";
  for (const Workload& workload : workloads) output << workload.name << ' ';
  output << "\nstages\t";
  for (const char* stage_name : kStageNames) output << stage_name << ' ';
  output << '\n';
  config.backend = Backend::kCuda;
  try {
    std::println(output, "cuda\t{}", Pipeline(config).backend_description());
  } catch (const Error& error) {
    std::println(output, "no_cuda\t{}", error.what());
  }
}

void print_samples(const Step& step, int step_count, std::ostream& output) {
  Samples samples;
  for (int i = 0; i < step_count; ++i) step(samples);
  for (const auto& [metric, values] : samples) {
    output << metric << '\t';
    for (const double value : values) output << value << ' ';
    output << '\n';
  }
}

/// Writes x, y, z and intensity as floats. A field that is not of type float is written as 0.
void save_scan(const CloudView& cloud, const std::filesystem::path& path) {
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  for (std::size_t point = 0; point < cloud.size; ++point) {
    const char* record = static_cast<const char*>(cloud.data) + point * cloud.stride_bytes;
    for (const Field field : {cloud.x, cloud.y, cloud.z, cloud.intensity}) {
      file.write(field.type == FieldType::kFloat32 ? record + field.offset_bytes : "\0\0\0", sizeof(float));
    }
  }
}

void save_scans(const std::vector<Workload>& workloads, const std::string& name,
                const std::filesystem::path& directory) {
  for (const Workload& workload : workloads) {
    if (workload.name != name || !workload.has_scans) continue;
    for (int index = 0; const Frame& frame : workload.get_frames()) {
      save_scan(frame.cloud, directory / std::format("{}.bin", index++));
    }
  }
}

}  // namespace

void serve_requests(const std::vector<Workload>& workloads, const Cases& cases, std::istream& input,
                    std::ostream& output) {
  std::map<std::string, Step> open_cases;
  for (std::string request; std::getline(input, request); output << '\n' << std::flush) {
    std::string command;
    std::string name;
    std::string argument;
    std::istringstream tokens(request);
    std::getline(tokens >> command >> name >> std::ws, argument);
    try {
      if (command == "describe") {
        print_library_info(workloads, output);
      } else if (command == "run" && cases.contains(name)) {
        if (!open_cases.contains(name)) open_cases.emplace(name, cases.at(name)());
        print_samples(open_cases.at(name), std::stoi(argument), output);
      } else if (command == "close") {
        open_cases.clear();
      } else if (command == "save") {
        save_scans(workloads, name, argument);
      } else {
        std::println(output, "error\tthis build of tussock_benchmarks does not support the request \"{}\"", request);
      }
    } catch (const std::exception& error) {
      std::string message = error.what();
      std::ranges::replace(message, '\n', ' ');
      std::println(output, "error\t{}", message);
    }
  }
}

}  // namespace tussock::bench
