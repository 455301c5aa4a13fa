/// @file
/// Clouds that list their fields by name, as those of ROS and PCL do. Include "ros.h" or "pcl.h" instead.
#pragma once

#include <array>
#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>

#include "tussock/adapters/common.h"
#include "tussock/cloud.h"
#include "tussock/point_times.h"

namespace tussock::detail {

/// Indexed by `PointField::datatype`, which ROS and PCL number alike.
inline constexpr std::array<FieldType, 11> kDatatypeFieldTypes{
    FieldType::kAbsent,  FieldType::kInt8,  FieldType::kUint8,  FieldType::kInt16,
    FieldType::kUint16,  FieldType::kInt32, FieldType::kUint32, FieldType::kFloat32,
    FieldType::kFloat64, FieldType::kInt64, FieldType::kUint64};

template <class Stored, class Number>
Number load_unaligned(const std::uint8_t* address) {
  Stored value{};
  std::memcpy(&value, address, sizeof value);
  return static_cast<Number>(value);
}

/// Returns the value of `field` in `record`, converted to `Number`, or zero if the field is absent.
template <class Number>
Number read_field(const std::uint8_t* record, Field field) {
  const std::uint8_t* address = record + field.offset_bytes;
  switch (field.type) {
    case FieldType::kInt8:
      return load_unaligned<std::int8_t, Number>(address);
    case FieldType::kUint8:
      return load_unaligned<std::uint8_t, Number>(address);
    case FieldType::kInt16:
      return load_unaligned<std::int16_t, Number>(address);
    case FieldType::kUint16:
      return load_unaligned<std::uint16_t, Number>(address);
    case FieldType::kInt32:
      return load_unaligned<std::int32_t, Number>(address);
    case FieldType::kUint32:
      return load_unaligned<std::uint32_t, Number>(address);
    case FieldType::kInt64:
      return load_unaligned<std::int64_t, Number>(address);
    case FieldType::kUint64:
      return load_unaligned<std::uint64_t, Number>(address);
    case FieldType::kFloat32:
      return load_unaligned<float, Number>(address);
    case FieldType::kFloat64:
      return load_unaligned<double, Number>(address);
    case FieldType::kAbsent:
      break;
  }
  return 0;
}

/// Returns the field that matches the earliest entry of `names`, or an absent field.
template <class Fields>
Field find_field(const Fields& fields, std::initializer_list<std::string_view> names, std::size_t point_step) {
  for (const std::string_view name : names) {
    for (const auto& field : fields) {
      if (std::string_view(field.name) != name) continue;
      if (field.datatype == 0 || field.datatype >= kDatatypeFieldTypes.size()) {
        throw Error("the cloud's field " + std::string(name) + " has the datatype " + std::to_string(field.datatype) +
                    ", which is not one of PointField's numbers, 1 to 10");
      }
      const FieldType type = kDatatypeFieldTypes[field.datatype];
      if (field.offset + get_field_size(type) > point_step) {
        throw Error("the cloud's field " + std::string(name) + " ends at byte " +
                    std::to_string(field.offset + get_field_size(type)) + ", beyond its point_step of " +
                    std::to_string(point_step));
      }
      return {type, static_cast<std::uint32_t>(field.offset)};
    }
  }
  return {};
}

template <class Fields>
Field find_coordinate(const Fields& fields, std::string_view name, std::size_t point_step) {
  const Field found = find_field(fields, {name}, point_step);
  if (found.type != FieldType::kAbsent) return found;
  std::string names;
  for (const auto& field : fields) names.append(" ").append(field.name);
  throw Error("the cloud has no field " + std::string(name) + "; its fields are:" + (names.empty() ? " none" : names));
}

/// Returns a view that has the record layout of `fields`, and no data.
template <class Fields>
CloudView make_layout_view(const Fields& fields, std::size_t point_step) {
  CloudView view;
  view.stride_bytes = point_step;
  view.x = find_coordinate(fields, "x", point_step);
  view.y = find_coordinate(fields, "y", point_step);
  view.z = find_coordinate(fields, "z", point_step);
  view.intensity = find_field(fields, {"intensity", "reflectivity"}, point_step);
  view.ring = find_field(fields, {"ring", "channel"}, point_step);
  view.time = find_field(fields, {"time", "t", "timestamp", "time_stamp", "offset_time"}, point_step);
  return view;
}

/// The row layout of a validated `PointCloud2`.
struct MessageRows {
  CloudView cloud;  ///< Valid for all points only if the rows have no padding.
  std::size_t row_count = 0;
  std::size_t points_per_row = 0;
  std::size_t stride_bytes = 0;

  std::size_t row_bytes() const { return points_per_row * cloud.stride_bytes; }
  const std::uint8_t* row(std::size_t index) const {
    return static_cast<const std::uint8_t*>(cloud.data) + index * stride_bytes;
  }
};

template <class PointCloud2>
MessageRows parse_rows(const PointCloud2& message) {
  const std::size_t size = std::size_t{message.width} * message.height;
  if (size == 0) return {};
  if (message.is_bigendian) throw Error("the cloud is big-endian; have its driver publish little-endian points");
  if (size > kMaxPoints) {
    throw Error("the cloud has " + std::to_string(size) + " points, and the limit is " + std::to_string(kMaxPoints) +
                "; pass one sweep at a time");
  }
  MessageRows rows{make_layout_view(message.fields, message.point_step), message.height, message.width,
                   message.row_step};
  rows.cloud.data = message.data.data();
  rows.cloud.size = size;
  // Drivers often publish a wrong row_step when the rows have no padding.
  if (rows.row_count == 1 || message.data.size() == rows.row_count * rows.row_bytes())
    rows.stride_bytes = rows.row_bytes();
  if (rows.stride_bytes < rows.row_bytes() ||
      message.data.size() < (rows.row_count - 1) * rows.stride_bytes + rows.row_bytes()) {
    throw Error("the cloud's " + std::to_string(message.data.size()) + " bytes of data do not fit its width " +
                std::to_string(message.width) + ", height " + std::to_string(message.height) + ", point_step " +
                std::to_string(message.point_step) + " and row_step " + std::to_string(message.row_step));
  }
  return rows;
}

template <class PointCloud2>
CloudView make_message_view(const PointCloud2& message, double stamp_s, CloudBuffer& buffer) {
  const MessageRows rows = parse_rows(message);
  CloudView view = rows.cloud;
  if (rows.stride_bytes != rows.row_bytes()) {
    buffer.resize(rows.row_count * rows.row_bytes());
    for (std::size_t i = 0; i < rows.row_count; ++i) {
      std::memcpy(buffer.data() + i * rows.row_bytes(), rows.row(i), rows.row_bytes());
    }
    view.data = buffer.data();
  }
  infer_time_base(view, stamp_s);
  return view;
}

}  // namespace tussock::detail
