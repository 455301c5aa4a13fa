// Uniformly orange images in each raw format, built from the formats' definitions, independently of OpenCV.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "tussock/adapters/opencv.h"

namespace tussock::test {

struct RawImage {
  RawFormat format;
  const char* ros_encoding;  ///< Null if ROS has no encoding for the format.
  cv::Mat pixels;
};

inline constexpr int kRawWidth = 16;
inline constexpr int kRawHeight = 8;

/// Tiles `pattern` over `row_count` rows. Its characters are r, g and b, or y, u and v in BT.601's limited range.
inline cv::Mat make_orange_samples(std::string_view pattern, int tile_row_count, int row_count, int channel_count = 1) {
  constexpr std::string_view kChannelNames = "rgbyuv";
  constexpr std::uint8_t kValues[] = {200, 100, 30, 121, 82, 177};
  std::vector<std::uint8_t> tile;
  for (const char channel : pattern) tile.push_back(kValues[kChannelNames.find(channel)]);
  const cv::Mat samples = cv::Mat(tile).reshape(1, tile_row_count);
  return cv::repeat(samples, row_count / tile_row_count, kRawWidth * channel_count / samples.cols)
      .reshape(channel_count);
}

inline std::vector<RawImage> make_raw_images() {
  const auto append_to_luma = [](const cv::Mat& chroma) {
    cv::Mat image = make_orange_samples("y", 1, kRawHeight);
    image.push_back(chroma);
    return image;
  };
  return {{RawFormat::kBayerRggb, "bayer_rggb8", make_orange_samples("rggb", 2, kRawHeight)},
          {RawFormat::kBayerBggr, "bayer_bggr8", make_orange_samples("bggr", 2, kRawHeight)},
          {RawFormat::kBayerGbrg, "bayer_gbrg8", make_orange_samples("gbrg", 2, kRawHeight)},
          {RawFormat::kBayerGrbg, "bayer_grbg8", make_orange_samples("grbg", 2, kRawHeight)},
          {RawFormat::kYuv444, nullptr, cv::Mat(kRawHeight, kRawWidth, CV_8UC3, cv::Scalar(122, 83, 196))},
          {RawFormat::kUyvy, "yuv422", make_orange_samples("uyvy", 1, kRawHeight, 2)},
          {RawFormat::kYuyv, "yuv422_yuy2", make_orange_samples("yuyv", 1, kRawHeight, 2)},
          {RawFormat::kNv12, "nv12", append_to_luma(make_orange_samples("uv", 1, kRawHeight / 2))},
          {RawFormat::kNv21, "nv21", append_to_luma(make_orange_samples("vu", 1, kRawHeight / 2))},
          {RawFormat::kI420, nullptr, append_to_luma(make_orange_samples("uuvv", 4, kRawHeight / 2))}};
}

inline void expect_orange(const ImageView& view, const cv::Mat& bgr) {
  EXPECT_EQ(view.format, PixelFormat::kBgr);
  EXPECT_EQ(cv::Size(view.width, view.height), cv::Size(kRawWidth, kRawHeight));
  EXPECT_LE(cv::norm(bgr, cv::Mat(kRawHeight, kRawWidth, CV_8UC3, cv::Scalar(30, 100, 200)), cv::NORM_INF), 2);
}

}  // namespace tussock::test
