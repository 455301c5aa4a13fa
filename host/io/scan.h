// Reads lidar scans from files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tussock/cloud.h"

namespace tussock::io {

/// One scan in memory. A point is the floats `x y z intensity`, followed by `ring` and `time` if the file had them.
struct Scan {
  std::vector<float> values;
  bool has_ring = false;
  bool has_time = false;  ///< Point times are in seconds after the time of the scan's pose.
  /// Set before reading, as the origin of absolute point times.
  std::optional<double> pose_time_s{};

  std::size_t get_floats_per_point() const { return 4 + (has_ring ? 1 : 0) + (has_time ? 1 : 0); }
  std::size_t size() const { return values.size() / get_floats_per_point(); }
  const float* point(std::size_t index) const { return &values[index * get_floats_per_point()]; }
  CloudView view() const;
};

/// The extensions that `read_scan` accepts, for messages.
inline constexpr const char* kScanExtensions = ".pcd, .ply, .bin or .pcd.bin";

/// Returns the file name without its extension, or nothing if the extension is not in `kScanExtensions`.
std::optional<std::string> get_scan_stem(const std::filesystem::path& path);

/// Throws `Error` if `point_count` is outside the range that a scan file may have.
void check_point_count(std::size_t point_count);

/// Reads a file into `scan`, reusing its memory. The extension selects the format.
/// Throws `Error` if the file is missing, empty, truncated or of a different format.
void read_scan(const std::filesystem::path& path, Scan& scan);

}  // namespace tussock::io
