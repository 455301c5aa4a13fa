#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "tussock/span.h"

namespace tussock {

/// The maximum point count of one cloud.
inline constexpr std::size_t kMaxPoints = std::size_t{1} << 24;

/// The storage type of a point field.
enum class FieldType : std::uint8_t {
  kAbsent,
  kUint8,
  kUint16,
  kUint32,
  kFloat32,
  kFloat64,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint64
};

/// Returns the size of `type` in bytes, or 0 for `FieldType::kAbsent`.
constexpr std::size_t get_field_size(FieldType type) {
  constexpr std::array<std::size_t, 11> kBytes{0, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
  return kBytes[static_cast<std::size_t>(type)];
}

/// The type and offset of one value in a point's record. The offset need not be aligned.
struct Field {
  FieldType type = FieldType::kAbsent;
  std::uint32_t offset_bytes = 0;
};

/// A borrowed view of one scan, in the memory layout that its driver wrote.
///
/// Coordinates are metres in the lidar's own frame, or in the robot's: see `LidarConfig::points_in_robot_frame`.
/// Points may come in any order. Zeros, NaN and infinity mean "no return".
struct CloudView {
  const void* data = nullptr;
  std::size_t size = 0;           ///< Number of points.
  std::size_t stride_bytes = 16;  ///< Distance between consecutive point records.
  Field x{FieldType::kFloat32, 0};
  Field y{FieldType::kFloat32, 4};
  Field z{FieldType::kFloat32, 8};
  Field intensity;  ///< Optional. Obstacle labels never depend on it.
  Field ring;       ///< Optional. The beam id, in any numbering from 0 to 1023.
  Memory memory = Memory::kHost;
  /// Optional. A point was measured `(time - time_origin) * time_unit_s` seconds after the frame's pose.
  Field time;
  double time_origin = 0;
  double time_unit_s = 1;

  /// Returns a view of `size` points that are each the four floats `x y z intensity`.
  static CloudView xyzi(const float* data, std::size_t size, Memory memory = Memory::kHost) {
    CloudView view;
    view.data = data;
    view.size = size;
    view.intensity = {FieldType::kFloat32, 12};
    view.memory = memory;
    return view;
  }
};

/// Returns the readable size of `cloud.data` in bytes, up to the end of the last point's last field.
inline std::size_t bytes_of(const CloudView& cloud) {
  std::size_t record = 0;
  for (const Field field : {cloud.x, cloud.y, cloud.z, cloud.intensity, cloud.ring, cloud.time}) {
    if (field.type != FieldType::kAbsent) record = std::max(record, field.offset_bytes + get_field_size(field.type));
  }
  return cloud.size == 0 ? 0 : (cloud.size - 1) * cloud.stride_bytes + record;
}

}  // namespace tussock
