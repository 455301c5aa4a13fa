/// @file
/// Clouds from Eigen matrices and vectors, of floats or doubles. A fourth value of a point is its intensity.
#pragma once

#include <Eigen/Core>
#include <string>
#include <type_traits>
#include <vector>

#include "tussock/adapters/common.h"
#include "tussock/cloud.h"

namespace tussock {
namespace detail {

/// Returns a view of points that each consist of `value_count` contiguous scalars.
template <class Scalar>
CloudView make_tuple_view(const void* data, std::size_t size, Eigen::Index value_count, std::size_t stride_bytes) {
  static_assert(std::is_same_v<Scalar, float> || std::is_same_v<Scalar, double>, "points must be floats or doubles");
  constexpr FieldType kType = std::is_same_v<Scalar, float> ? FieldType::kFloat32 : FieldType::kFloat64;
  CloudView view;
  view.data = data;
  view.size = size;
  view.stride_bytes = stride_bytes;
  view.x = {kType, 0};
  view.y = {kType, sizeof(Scalar)};
  view.z = {kType, 2 * sizeof(Scalar)};
  if (value_count == 4) view.intensity = {kType, 3 * sizeof(Scalar)};
  return view;
}

template <int ValueCount, class Derived>
CloudView interleave_columns(const Derived& points, CloudBuffer& buffer) {
  using Scalar = typename Derived::Scalar;
  constexpr std::size_t kStrideBytes = ValueCount * sizeof(Scalar);
  buffer.resize(points.cols() * kStrideBytes);
  using Interleaved = Eigen::Map<Eigen::Matrix<Scalar, ValueCount, Eigen::Dynamic>>;
  Interleaved interleaved(reinterpret_cast<Scalar*>(buffer.data()), ValueCount, points.cols());
  for (Eigen::Index point = 0; point < points.cols(); ++point) {
    for (int value = 0; value < ValueCount; ++value) interleaved(value, point) = points(value, point);
  }
  return make_tuple_view<Scalar>(buffer.data(), points.cols(), ValueCount, kStrideBytes);
}

}  // namespace detail

/// Returns a view of a 3 x N or 4 x N matrix, array, map or block with one point per column.
/// It borrows `points` if each point's values are contiguous, and otherwise a copy in `buffer`.
template <class Derived>
CloudView cloud_view_of_columns(const Eigen::DenseBase<Derived>& points, CloudBuffer& buffer) {
  static_assert((Derived::Flags & Eigen::DirectAccessBit) != 0, "evaluate the expression into a matrix first");
  using Scalar = typename Derived::Scalar;
  if (points.size() == 0) return {};
  const Eigen::Index value_count = points.rows();
  if (value_count != 3 && value_count != 4) {
    throw Error("each of the " + std::to_string(points.cols()) + " points has " + std::to_string(value_count) +
                " values, but must have x y z and perhaps intensity; cloud_view_of_rows() takes N x 3 or N x 4, and "
                "cloud_view_of_columns() takes 3 x N or 4 x N");
  }
  const Derived& matrix = points.derived();
  if (matrix.rowStride() == 1 && matrix.colStride() >= value_count) {
    return detail::make_tuple_view<Scalar>(matrix.data(), matrix.cols(), value_count,
                                           matrix.colStride() * sizeof(Scalar));
  }
  return value_count == 3 ? detail::interleave_columns<3>(matrix, buffer)
                          : detail::interleave_columns<4>(matrix, buffer);
}

/// Like `cloud_view_of_columns()`, for an N x 3 or N x 4 matrix with one point per row.
template <class Derived>
CloudView cloud_view_of_rows(const Eigen::DenseBase<Derived>& points, CloudBuffer& buffer) {
  const auto columns = points.transpose();
  return cloud_view_of_columns(columns, buffer);
}

/// Returns a view, without copying, of a vector of `Vector3f`, `Vector4d` or similar points.
template <class Scalar, int ValueCount, int Options, class Allocator>
CloudView cloud_view(
    const std::vector<Eigen::Matrix<Scalar, ValueCount, 1, Options, ValueCount, 1>, Allocator>& points) {
  static_assert(ValueCount == 3 || ValueCount == 4, "a point is x y z and perhaps intensity");
  return detail::make_tuple_view<Scalar>(points.data(), points.size(), ValueCount, sizeof(points[0]));
}

/// @cond
// A view of a temporary would dangle. A block may refer to a temporary, so it must be an lvalue too.
template <class Derived>
CloudView cloud_view_of_columns(const Eigen::DenseBase<Derived>&&, CloudBuffer&) = delete;
template <class Derived>
CloudView cloud_view_of_rows(const Eigen::DenseBase<Derived>&&, CloudBuffer&) = delete;
template <class Point, class Allocator>
CloudView cloud_view(const std::vector<Point, Allocator>&&) = delete;
/// @endcond

}  // namespace tussock
