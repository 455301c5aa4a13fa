/// @file
/// Images from `cv::Mat`, and results as `cv::Mat`. Link OpenCV's core and imgproc.
#pragma once

#include <cstdint>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <string>
#include <type_traits>

#include "tussock/adapters/common.h"
#include "tussock/image.h"

namespace tussock {

/// A camera format that requires conversion. A Bayer pattern is named after the top left 2 x 2 pixels, as in ROS and
/// V4L2.
enum class RawFormat : std::uint8_t {
  kBayerRggb,
  kBayerBggr,
  kBayerGbrg,
  kBayerGrbg,
  kYuv444,  ///< `CV_8UC3`, as `cv::COLOR_BGR2YUV` makes it.
  kUyvy,    ///< `CV_8UC2`
  kYuyv,    ///< `CV_8UC2`
  kNv12,    ///< `CV_8UC1`, with 1.5 times the image's row count. NV21 and I420 have the same shape.
  kNv21,
  kI420,
};

namespace detail {

struct Conversion {
  const char* name;
  int code;
  int type;
  int column_multiple;
  int row_multiple;
};

inline const Conversion& get_conversion(RawFormat format) {
  // OpenCV names a Bayer pattern by the second row's second and third pixels.
  static constexpr Conversion kConversions[] = {
      {"Bayer RGGB", cv::COLOR_BayerBG2BGR, CV_8UC1, 1, 1}, {"Bayer BGGR", cv::COLOR_BayerRG2BGR, CV_8UC1, 1, 1},
      {"Bayer GBRG", cv::COLOR_BayerGR2BGR, CV_8UC1, 1, 1}, {"Bayer GRBG", cv::COLOR_BayerGB2BGR, CV_8UC1, 1, 1},
      {"YUV 4:4:4", cv::COLOR_YUV2BGR, CV_8UC3, 1, 1},      {"UYVY", cv::COLOR_YUV2BGR_UYVY, CV_8UC2, 2, 1},
      {"YUYV", cv::COLOR_YUV2BGR_YUYV, CV_8UC2, 2, 1},      {"NV12", cv::COLOR_YUV2BGR_NV12, CV_8UC1, 2, 3},
      {"NV21", cv::COLOR_YUV2BGR_NV21, CV_8UC1, 2, 3},      {"I420", cv::COLOR_YUV2BGR_I420, CV_8UC1, 2, 3}};
  if (format > RawFormat::kI420) throw Error("the format is not a RawFormat");
  return kConversions[static_cast<std::size_t>(format)];
}

// `Matrix` is `cv::Mat` or `cv::cuda::GpuMat`.

template <class Matrix>
std::string describe_matrix(const Matrix& matrix) {
  return std::to_string(matrix.cols) + " x " + std::to_string(matrix.rows) + " of " + cv::typeToString(matrix.type());
}

template <class Matrix>
const Conversion& get_checked_conversion(const Matrix& raw, RawFormat format) {
  const Conversion& conversion = get_conversion(format);
  if (raw.type() == conversion.type && raw.cols > 2 && raw.rows > 2 && raw.cols % conversion.column_multiple == 0 &&
      raw.rows % conversion.row_multiple == 0) {
    return conversion;
  }
  throw Error("the matrix is " + describe_matrix(raw) + ", but " + conversion.name + " needs at least 3 x 3 of " +
              cv::typeToString(conversion.type) + (conversion.column_multiple == 2 ? ", an even width" : "") +
              (conversion.row_multiple == 3 ? ", and 3 rows for each 2 of the image" : ""));
}

template <class Matrix>
PixelFormat get_default_format(const Matrix& image) {
  return image.channels() == 1 ? PixelFormat::kGrey : image.channels() == 4 ? PixelFormat::kBgra : PixelFormat::kBgr;
}

template <class Matrix>
ImageView make_matrix_view(const Matrix& image, PixelFormat format, Memory memory) {
  if (image.empty()) return {};
  const int type = CV_8UC(get_channel_count(format));
  if (image.type() != type || image.rows < 0) {  // A matrix of more than two dimensions has -1 rows.
    throw Error("the matrix is " + describe_matrix(image) + ", but its format needs two dimensions of " +
                cv::typeToString(type) + "; scale deeper pixels with convertTo(), and give a RawFormat for YUV");
  }
  return {image.data, image.cols, image.rows, image.step, format, memory};
}

template <class Matrix, class T, class Owner>
Matrix wrap_result_array(const ResultArrays& result, Span<T> Owner::* member) {
  const auto wrap = [](Span<T> values, int rows, int columns) {
    using Element = std::conditional_t<std::is_same_v<T, Label>, std::uint8_t, T>;
    if (values.empty()) return Matrix();
    return Matrix(rows, columns, cv::traits::Type<Element>::value, const_cast<T*>(values.data()));
  };
  if constexpr (std::is_same_v<Owner, Map>) {
    return wrap(result.map.*member, result.map.rows, result.map.columns);
  } else if constexpr (std::is_same_v<Owner, TerrainGrid>) {
    return wrap(result.terrain_grid.*member, result.terrain_grid.rows, result.terrain_grid.columns);
  } else {
    return wrap(result.*member, static_cast<int>((result.*member).size()), 1);
  }
}

}  // namespace detail

/// Returns a view, without copying, of an 8-bit matrix or region. An empty matrix yields a missing image.
inline ImageView image_view(const cv::Mat& image, PixelFormat format) {
  return detail::make_matrix_view(image, format, Memory::kHost);
}

/// Returns a view in OpenCV's default format for the channel count: grey, BGR or BGRA.
inline ImageView image_view(const cv::Mat& image) { return image_view(image, detail::get_default_format(image)); }

/// Converts `raw` into `buffer`, and returns a view of that. Keep one buffer for each camera.
inline ImageView image_view(const cv::Mat& raw, RawFormat format, cv::Mat& buffer) {
  if (raw.empty()) return {};
  cv::cvtColor(raw, buffer, detail::get_checked_conversion(raw, format).code);
  return image_view(buffer);
}

/// Wraps a result array in a matrix, without copying: `&Result::label` is N x 1, and `&Map::cost` or
/// `&TerrainGrid::terrain` has the grid's rows and columns. It is valid until the next frame. Call `clone()` before
/// writing to it.
template <class T, class Owner>
cv::Mat mat_view(const ResultArrays& result, Span<T> Owner::* member) {
  detail::check_result_memory(Memory::kHost, result);
  return detail::wrap_result_array<cv::Mat>(result, member);
}

/// @cond
// A view of a temporary would dangle. A region may refer to a temporary, so it must be an lvalue too.
ImageView image_view(const cv::Mat&&) = delete;
ImageView image_view(const cv::Mat&&, PixelFormat) = delete;
/// @endcond

}  // namespace tussock
