// Reads ground-truth point labels in SemanticKITTI's format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "io/scan_list.h"

namespace tussock::io {

/// Returns SEQUENCE_DIRECTORY/labels/STEM.label.
std::filesystem::path get_labels_path(const std::filesystem::path& sequence_directory, const ScanFile& scan);

/// Reads one class id per point and discards the instance ids. Throws `Error` unless the file has `point_count` labels.
std::vector<std::uint16_t> read_class_ids(const std::filesystem::path& path, std::size_t point_count);

}  // namespace tussock::io
