#pragma once

#include <filesystem>
#include <vector>

#include "io/directory.h"

namespace tussock::io {

using ScanFile = NamedFile;

/// Lists the scans of `input`, which is a file, a directory of scans, or a sequence with a velodyne/ subdirectory.
/// The order is natural (9 before 10). Throws `Error` if there is no scan.
std::vector<ScanFile> list_scans(const std::filesystem::path& input);

/// Lists the scans in `directory`. It skips a .pcd or .ply file with the same stem as a .bin file, which is a copy or
/// an earlier output, and an earlier output with the same stem as a .ply file.
std::vector<ScanFile> list_scans_in_directory(const std::filesystem::path& directory);

}  // namespace tussock::io
