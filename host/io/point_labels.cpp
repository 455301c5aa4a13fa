#include "io/point_labels.h"

#include <format>
#include <span>

#include "io/file.h"

namespace tussock::io {

std::filesystem::path get_labels_path(const std::filesystem::path& sequence_directory, const ScanFile& scan) {
  const std::filesystem::path lower_case_path = sequence_directory / "labels" / (scan.stem + ".label");
  const std::filesystem::path upper_case_path = sequence_directory / "labels" / (scan.stem + ".LABEL");
  return !exists(lower_case_path) && exists(upper_case_path) ? upper_case_path : lower_case_path;
}

std::vector<std::uint16_t> read_class_ids(const std::filesystem::path& path, std::size_t point_count) {
  std::vector<std::uint32_t> labels(point_count);
  const std::size_t expected_bytes = point_count * sizeof(std::uint32_t);
  if (const std::size_t size_bytes = get_file_size_bytes(path); size_bytes != expected_bytes) {
    throw make_file_error(path, std::format("file size is {} bytes, but the scan's {} points require {} bytes",
                                            size_bytes, point_count, expected_bytes));
  }
  read_bytes(path, std::as_writable_bytes(std::span(labels)));
  return {labels.begin(), labels.end()};  // The low 16 bits are the class id.
}

}  // namespace tussock::io
