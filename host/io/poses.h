// Reads a sequence's poses.txt and times.txt.
#pragma once

#include <filesystem>

#include "io/sequence.h"
#include "tussock/config.h"

namespace tussock::io {

/// Sets the robot pose and the time of each scan in `sequence`. A scan's numeric stem is its zero-based line index.
///
/// The poses in the file are the camera's if calib.txt has `Tr`, and otherwise the lidar's; the mounting in `lidar`
/// converts them to robot poses. Without times.txt, lines are 0.1 s apart. No frame changes if `directory` has no
/// poses.txt, or if the stems are not numeric, which adds a warning. Throws `Error` for a file that is too short or
/// malformed, and leaves `sequence` unchanged.
void read_poses(const std::filesystem::path& directory, const LidarConfig& lidar, Sequence& sequence);

}  // namespace tussock::io
