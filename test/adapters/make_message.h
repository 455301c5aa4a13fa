// Builds ROS 1 or ROS 2 point cloud messages from simulated scans.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "sim/scan.h"

namespace tussock::test {

template <class PointCloud2>
void add_field(PointCloud2& cloud, const char* name, std::uint32_t offset, std::uint8_t datatype) {
  auto& field = cloud.fields.emplace_back();
  field.name = name;
  field.offset = offset;
  field.datatype = datatype;
  field.count = 1;
}

template <class PointCloud2>
PointCloud2 make_cloud_message(const sim::Scan& scan, std::uint32_t height = 1, std::uint32_t padding_bytes = 0) {
  using PointField = typename decltype(PointCloud2::fields)::value_type;
  PointCloud2 cloud;
  add_field(cloud, "ring", offsetof(sim::Point, ring), PointField::UINT16);
  add_field(cloud, "intensity", offsetof(sim::Point, intensity), PointField::FLOAT32);
  add_field(cloud, "x", offsetof(sim::Point, x), PointField::FLOAT32);
  add_field(cloud, "y", offsetof(sim::Point, y), PointField::FLOAT32);
  add_field(cloud, "z", offsetof(sim::Point, z), PointField::FLOAT32);
  add_field(cloud, "time", offsetof(sim::Point, time_s), PointField::FLOAT32);
  cloud.height = height;
  cloud.width = scan.points.size() / height;
  cloud.point_step = sizeof(sim::Point);
  cloud.row_step = cloud.width * cloud.point_step + padding_bytes;
  cloud.data.assign(height * cloud.row_step, 0x42);
  for (std::size_t row = 0; row < height; ++row) {
    std::memcpy(&cloud.data[row * cloud.row_step], &scan.points[row * cloud.width], cloud.width * cloud.point_step);
  }
  return cloud;
}

}  // namespace tussock::test
