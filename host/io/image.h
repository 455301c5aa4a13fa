// Reads and writes camera images and masks. Every read failure throws an `Error` whose message starts with the path.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tussock/image.h"

namespace tussock::io {

/// An image with 8 bits per channel and no row padding. Empty `pixels` represent a missing image.
struct Image {
  int width = 0;
  int height = 0;
  PixelFormat format = PixelFormat::kRgb;
  std::vector<std::uint8_t> pixels;

  ImageView view() const {
    return pixels.empty() ? ImageView{} : ImageView::packed(pixels.data(), width, height, format);
  }
};

struct ImageSize {
  int width = 0;
  int height = 0;
};

/// A class id per pixel, in row-major order.
struct Mask {
  int width = 0;
  int height = 0;
  std::vector<std::uint16_t> ids;

  std::uint16_t at(int x, int y) const { return ids[static_cast<std::size_t>(y) * width + x]; }
};

/// The extensions that `get_image_stem` accepts, for messages.
inline constexpr const char* kImageExtensions = ".png, .jpg or .jpeg";

/// Returns the file name without its extension, or nothing if the extension is not in `kImageExtensions`.
std::optional<std::string> get_image_stem(const std::filesystem::path& path);

/// Reads a PNG or JPEG file as RGB. Alpha is dropped, 16 bits are scaled to 8, and no gamma or rotation is applied.
Image read_image(const std::filesystem::path& path);

/// Reads the size from the header of a PNG or JPEG file. It does not validate the pixel data.
ImageSize read_image_size(const std::filesystem::path& path);

/// Reads the grey values or palette indices of a PNG file. An RGB file is rejected unless its channels are equal.
Mask read_mask(const std::filesystem::path& path);

/// Encodes a grey or RGB image in host memory as PNG. If `palette` is not empty, grey values are indices into it.
std::string encode_png(const ImageView& image, std::span<const std::array<std::uint8_t, 3>> palette = {});

}  // namespace tussock::io
