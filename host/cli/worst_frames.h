#pragma once

#include <compare>
#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "eval/evaluate_obstacles.h"
#include "io/output_guard.h"
#include "visualization/canvas.h"

namespace tussock::cli {

/// Keeps the error images of the scans that have the most dangerous errors, and writes them as worst-1.png and so on.
class WorstFrames {
 public:
  /// Calls `prepare_output_file` for each image in `directory`.
  static void prepare_files(const std::filesystem::path& directory, io::OutputGuard& guard);

  /// It is thread-safe, and the result does not depend on the order of the calls.
  void add_scan(const eval::ScoredScan& scan);

  /// Also removes the images of an earlier evaluation that had more scans.
  void write_files(const std::filesystem::path& directory) const;

 private:
  /// A worse scan compares greater.
  struct Severity {
    std::ptrdiff_t weighted_miss_count = 0;
    std::ptrdiff_t false_obstacle_count = 0;
    std::string name;

    std::strong_ordering operator<=>(const Severity&) const = default;
  };

  std::mutex mutex_;
  std::map<Severity, visualization::Canvas> images_;
};

}  // namespace tussock::cli
