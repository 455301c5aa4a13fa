#pragma once

#include <filesystem>

#include "drive.h"

namespace drive {

/// Writes a PNG image with two panels, the ground truth above the final map, and the robot's trajectory on both.
/// The ground truth includes the person, at the position of the last scan, and the person's trajectory.
void write_visualization(const std::filesystem::path& path, const DriveResult& result);

}  // namespace drive
