#pragma once

#include <cstddef>
#include <filesystem>

namespace tussock::report {

/// The parameters of a run that are known before its first frame.
struct RunConfig {
  std::filesystem::path input;
  std::filesystem::path output_directory;
  bool write_visualizations = true;
  bool has_poses = false;
  std::size_t scan_count = 0;  ///< 0 if unknown.
};

}  // namespace tussock::report
