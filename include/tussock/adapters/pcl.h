/// @file
/// Clouds from PCL. Fields are found by name, and point times count from `header.stamp`.
#pragma once

#include <pcl/PCLPointCloud2.h>
#include <pcl/common/io.h>
#include <pcl/point_cloud.h>
#include <pcl/point_types.h>

#include "tussock/adapters/named_fields.h"

namespace tussock {

/// Returns a PCL header's stamp in seconds, for `Frame::time_s`.
inline double time_s_of(const pcl::PCLHeader& header) { return static_cast<double>(header.stamp) / 1e6; }

/// Returns a view, without copying, of a cloud of any registered point type that has x, y and z.
template <class Point>
CloudView cloud_view(const pcl::PointCloud<Point>& cloud) {
  static_assert(pcl::traits::has_xyz_v<Point>, "the point type must have the fields x, y and z");
  static const CloudView kLayout = detail::make_layout_view(pcl::getFields<Point>(), sizeof(Point));
  CloudView view = kLayout;
  view.data = cloud.points.data();
  view.size = cloud.points.size();
  infer_time_base(view, time_s_of(cloud.header));
  return view;
}

/// Returns a view of `cloud`, or of a copy in `buffer` if its rows are padded. Throws `Error` if the cloud is malformed
/// or big-endian.
inline CloudView cloud_view(const pcl::PCLPointCloud2& cloud, CloudBuffer& buffer) {
  return detail::make_message_view(cloud, time_s_of(cloud.header), buffer);
}

/// @cond
// A view of a temporary would dangle.
template <class Point>
CloudView cloud_view(const pcl::PointCloud<Point>&&) = delete;
CloudView cloud_view(const pcl::PCLPointCloud2&&, CloudBuffer&) = delete;
/// @endcond

}  // namespace tussock
