#pragma once

#include <cstddef>
#include <cstdint>

#include "tussock/span.h"

namespace tussock {

inline constexpr int kMaxCameras = 6;
/// The maximum pixel count of one image, and the maximum width and height.
inline constexpr std::size_t kMaxImagePixels = std::size_t{1} << 26;
inline constexpr int kMaxImageSide = 16384;

/// Eight bits per channel, in the order of the name.
enum class PixelFormat : std::uint8_t { kGrey, kRgb, kBgr, kRgba, kBgra };

/// Returns the channel count of `format`, which is also its size in bytes per pixel.
constexpr int get_channel_count(PixelFormat format) {
  return format == PixelFormat::kGrey ? 1 : format == PixelFormat::kRgb || format == PixelFormat::kBgr ? 3 : 4;
}

/// A borrowed view of one camera image, stored top row first.
struct ImageView {
  const void* data = nullptr;  ///< Null if the frame has no image from this camera.
  int width = 0;
  int height = 0;
  std::size_t stride_bytes = 0;  ///< Distance between consecutive rows.
  PixelFormat format = PixelFormat::kRgb;
  Memory memory = Memory::kHost;

  /// Returns a view of rows without padding.
  static ImageView packed(const void* data, int width, int height, PixelFormat format, Memory memory = Memory::kHost) {
    return {data, width, height, static_cast<std::size_t>(width) * get_channel_count(format), format, memory};
  }
};

/// Returns the readable size of `image.data` in bytes, up to the end of the last pixel.
inline std::size_t bytes_of(const ImageView& image) {
  if (image.data == nullptr) return 0;
  return (image.height - 1) * image.stride_bytes +
         static_cast<std::size_t>(image.width) * get_channel_count(image.format);
}

}  // namespace tussock
