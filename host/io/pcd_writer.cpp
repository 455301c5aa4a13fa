#include "io/pcd_writer.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <format>
#include <span>
#include <string>
#include <string_view>

#include "io/file.h"
#include "io/point_values.h"

namespace tussock::io {
namespace {

constexpr const char* kPcdHeaderFormat =
    "# .PCD v0.7 - Point Cloud Data file format\n"
    "VERSION 0.7\n"
    "FIELDS x y z intensity label score terrain\n"
    "SIZE 4 4 4 4 1 4 1\n"
    "TYPE F F F F U F U\n"
    "COUNT 1 1 1 1 1 1 1\n"
    "WIDTH {0}\n"
    "HEIGHT 1\n"
    "VIEWPOINT 0 0 0 1 0 0 0\n"
    "POINTS {0}\n"
    "DATA binary\n";
constexpr std::size_t kRecordBytes = 22;
constexpr std::uint8_t kUnknownTerrain = 0;

template <class T>
char* append_value(char* out, const T& value) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

bool starts_with_xyzi(const CloudView& cloud) {
  std::uint32_t offset_bytes = 0;
  for (const Field field : {cloud.x, cloud.y, cloud.z, cloud.intensity}) {
    if (field.type != FieldType::kFloat32 || field.offset_bytes != offset_bytes) return false;
    offset_bytes += sizeof(float);
  }
  return true;
}

/// `cloud` and `results` are passed by value, so that the compiler knows that `out` does not alias them.
char* append_records(char* out, CloudView cloud, ResultArrays results, std::size_t first, std::size_t end) {
  const bool is_packed_xyzi = starts_with_xyzi(cloud);
  for (std::size_t i = first; i < end; ++i) {
    if (is_packed_xyzi) {
      std::memcpy(out, static_cast<const char*>(cloud.data) + i * cloud.stride_bytes, 4 * sizeof(float));
      out += 4 * sizeof(float);
    } else {
      for (const float value : read_xyzi(cloud, i)) out = append_value(out, value);
    }
    out = append_value(out, results.label[i]);
    out = append_value(out, results.score[i]);
    out = append_value(out, results.terrain.empty() ? kUnknownTerrain : results.terrain[i]);
  }
  return out;
}

}  // namespace

void write_pcd(const std::filesystem::path& path, const CloudView& cloud, const ResultArrays& results) {
  // A block is small enough to stay in the CPU cache until the write call has copied it.
  constexpr std::size_t kPointsPerBlock = 16384;
  PendingFile file(path);
  file.append(std::format(kPcdHeaderFormat, cloud.size));
  std::string block(std::min(cloud.size, kPointsPerBlock) * kRecordBytes, '\0');
  for (std::size_t first = 0; first < cloud.size; first += kPointsPerBlock) {
    const char* end =
        append_records(block.data(), cloud, results, first, std::min(first + kPointsPerBlock, cloud.size));
    file.append(std::string_view(block).substr(0, end - block.data()));
  }
  file.commit();
}

bool is_labelled_pcd(const std::filesystem::path& path) {
  const std::string_view header = kPcdHeaderFormat;
  const std::string_view expected_prefix = header.substr(0, header.find("SIZE"));
  std::string file_prefix(std::min(expected_prefix.size(), get_file_size_bytes(path)), '\0');
  read_bytes(path, std::as_writable_bytes(std::span(file_prefix)));
  return file_prefix == expected_prefix;
}

}  // namespace tussock::io
