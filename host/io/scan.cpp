#include "io/scan.h"

#include <array>
#include <format>
#include <memory>
#include <span>
#include <string_view>

#include "io/config/text.h"
#include "io/file.h"
#include "io/scan_parsers.h"

namespace tussock::io {
namespace {

namespace fs = std::filesystem;

struct ScanFormat {
  std::string_view extension;
  void (*parse)(std::string_view bytes, Scan& scan);
  std::size_t point_bytes = 0;  ///< The point stride, or 0 if the file's header defines it.
};
// The first match is used, so ".pcd.bin" must precede ".bin".
constexpr std::array kScanFormats{ScanFormat{".pcd.bin", parse_nuscenes, 20}, ScanFormat{".bin", parse_kitti, 16},
                                  ScanFormat{".pcd", parse_pcd}, ScanFormat{".ply", parse_ply}};

const ScanFormat* find_scan_format(const fs::path& path) {
  const std::string name = to_lower_case(path.filename().string());
  for (const ScanFormat& format : kScanFormats) {
    if (name.size() > format.extension.size() && name.ends_with(format.extension)) return &format;
  }
  return nullptr;
}

std::string format_point_limit_message(std::size_t point_count) {
  return std::format("point count {} exceeds the limit of {} per scan", point_count, kMaxPoints);
}

}  // namespace

CloudView Scan::view() const {
  CloudView view = CloudView::xyzi(values.data(), size());
  view.stride_bytes = get_floats_per_point() * sizeof(float);
  if (has_ring) view.ring = {FieldType::kFloat32, 4 * sizeof(float)};
  if (has_time) view.time = {FieldType::kFloat32, static_cast<std::uint32_t>(view.stride_bytes - sizeof(float))};
  return view;
}

std::optional<std::string> get_scan_stem(const fs::path& path) {
  const ScanFormat* format = find_scan_format(path);
  if (format == nullptr) return std::nullopt;
  const std::string name = path.filename().string();
  return name.substr(0, name.size() - format->extension.size());
}

void check_point_count(std::size_t point_count) {
  if (point_count == 0) throw Error("the scan has no points");
  if (point_count > kMaxPoints) throw Error(format_point_limit_message(point_count));
}

void read_scan(const fs::path& path, Scan& scan) {
  constexpr std::size_t kMaxFileBytes = std::size_t{1} << 31;
  const std::size_t size = get_file_size_bytes(path);
  const ScanFormat* format = find_scan_format(path);
  if (format == nullptr) {
    throw make_file_error(path, std::format("not a scan; the extension must be {}", kScanExtensions));
  }
  if (size == 0) throw make_file_error(path, "the file is empty");
  if (format->point_bytes > 0 && size / format->point_bytes > kMaxPoints) {
    throw make_file_error(path, format_point_limit_message(size / format->point_bytes));
  }
  if (size > kMaxFileBytes) {
    throw make_file_error(path, std::format("file size {} bytes exceeds the limit of 2 GiB per scan", size));
  }

  // Zero-initializing the buffer would take as long as reading the file.
  const auto bytes = std::make_unique_for_overwrite<char[]>(size);
  read_bytes(path, std::as_writable_bytes(std::span(bytes.get(), size)));
  try {
    format->parse({bytes.get(), size}, scan);
  } catch (const Error& error) {
    throw make_file_error(path, error.what());
  }
}

}  // namespace tussock::io
