/// @file
/// Bayer and YUV images of ROS 1 and ROS 2, converted by OpenCV.
#pragma once

#include <optional>
#include <string_view>

#include "tussock/adapters/opencv.h"
#include "tussock/adapters/ros.h"

namespace tussock {
namespace detail {

inline std::optional<RawFormat> parse_raw_format(std::string_view encoding) {
  if (encoding == "bayer_rggb8") return RawFormat::kBayerRggb;
  if (encoding == "bayer_bggr8") return RawFormat::kBayerBggr;
  if (encoding == "bayer_gbrg8") return RawFormat::kBayerGbrg;
  if (encoding == "bayer_grbg8") return RawFormat::kBayerGrbg;
  if (encoding == "uyvy" || encoding == "yuv422") return RawFormat::kUyvy;
  if (encoding == "yuyv" || encoding == "yuv422_yuy2") return RawFormat::kYuyv;
  if (encoding == "nv12") return RawFormat::kNv12;
  if (encoding == "nv21") return RawFormat::kNv21;
  return std::nullopt;
}

}  // namespace detail

/// Returns a view of a `sensor_msgs/Image`, or of its conversion in `buffer` if it is Bayer or YUV. Keep one buffer for
/// each camera.
template <class Image, class = decltype(Image::encoding)>
ImageView image_view(const Image& image, cv::Mat& buffer) {
  const std::optional<RawFormat> format = detail::parse_raw_format(image.encoding);
  if (!format || detail::has_no_pixels(image)) return image_view(image);
  const detail::Conversion& conversion = detail::get_conversion(*format);
  const bool chroma_below = conversion.row_multiple == 3;
  const std::size_t rows = image.height + (chroma_below ? (std::size_t{image.height} + 1) / 2 : 0);
  detail::check_pixels(image, rows, CV_ELEM_SIZE(conversion.type));
  const cv::Mat raw(static_cast<int>(rows), static_cast<int>(image.width), conversion.type,
                    const_cast<std::uint8_t*>(image.data.data()), image.step);
  return image_view(raw, *format, buffer);
}

/// @cond
// A view of a temporary would dangle.
template <class Image, class = decltype(Image::encoding)>
ImageView image_view(const Image&&, cv::Mat&) = delete;
/// @endcond

}  // namespace tussock
