#include "io/image.h"

#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <csetjmp>
#include <format>
#include <memory>
#include <span>
#include <string_view>

#include "io/config/text.h"
#include "io/file.h"

namespace tussock::io {
namespace {

namespace fs = std::filesystem;

std::string read_image_bytes(const fs::path& path) {
  if (get_file_size_bytes(path) == 0) throw make_file_error(path, "the file is empty");
  return read_text(path, 1024 * kMebibyte);
}

bool is_png(const std::string& bytes) { return bytes.starts_with("\x89PNG"); }
bool is_jpeg(const std::string& bytes) { return bytes.starts_with("\xFF\xD8"); }

/// Validates the size in a header before any pixel is allocated. `min_file_bytes` is the size of the smallest file that
/// could encode such an image.
void check_image_header(const fs::path& path, int width, int height, std::size_t min_file_bytes,
                        std::size_t file_bytes) {
  const std::size_t pixel_count = static_cast<std::size_t>(width) * height;
  if (pixel_count == 0 || pixel_count > kMaxImagePixels || std::max(width, height) > kMaxImageSide) {
    throw make_file_error(
        path,
        std::format(
            "image size {} x {} is out of range; each side must be 1 to {} pixels, and the pixel count at most {}",
            width, height, kMaxImageSide, kMaxImagePixels));
  }
  if (file_bytes < min_file_bytes) {
    throw make_file_error(
        path, std::format("truncated file: {} bytes cannot encode the {} x {} pixels that the header declares",
                          file_bytes, width, height));
  }
}

Image allocate_rgb_image(int width, int height) {
  return {width, height, PixelFormat::kRgb, std::vector<std::uint8_t>(std::size_t{3} * width * height)};
}

/// Uses libpng's low-level API. The simplified API applies gamma correction, which would change the ids in a mask.
class DecodedPng {
 public:
  /// If `transforms` is empty, only the header is read.
  DecodedPng(const fs::path& path, std::string_view bytes, std::optional<int> transforms) : remaining_bytes_(bytes) {
    if (!decode(transforms)) {
      png_destroy_read_struct(&png_, &info_, nullptr);
      throw make_file_error(path, "invalid PNG image: " + error_message_);
    }
  }
  DecodedPng(const DecodedPng&) = delete;
  DecodedPng& operator=(const DecodedPng&) = delete;
  ~DecodedPng() { png_destroy_read_struct(&png_, &info_, nullptr); }

  int width() const { return static_cast<int>(png_get_image_width(png_, info_)); }
  int height() const { return static_cast<int>(png_get_image_height(png_, info_)); }
  int channel_count() const { return png_get_channels(png_, info_); }
  std::size_t row_bytes() const { return png_get_rowbytes(png_, info_); }
  const std::uint8_t* row(int y) const { return png_get_rows(png_, info_)[y]; }

  std::uint16_t get_sample(int y, std::size_t index) const {
    if (png_get_bit_depth(png_, info_) != 16) return row(y)[index];
    return static_cast<std::uint16_t>(row(y)[2 * index] << 8 | row(y)[2 * index + 1]);
  }

 private:
  bool decode(const std::optional<int>& transforms) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;  // NOLINT(cert-err52-cpp): how libpng reports errors.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // Skips compressed text chunks.
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);  // The chunk CRCs cover the same bytes.
#endif
    png_set_read_fn(png_, &remaining_bytes_, read_callback);
    if (transforms) {
      png_read_png(png_, info_, *transforms, nullptr);
    } else {
      png_read_info(png_, info_);
    }
    return true;
  }

  static void read_callback(png_structp png, png_bytep destination, std::size_t size) {
    auto& remaining_bytes = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (size > remaining_bytes.size()) png_error(png, "the file is truncated");
    remaining_bytes.remove_prefix(remaining_bytes.copy(reinterpret_cast<char*>(destination), size));
  }

  static void error_callback(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
  }

  static void warning_callback(png_structp /*png*/, png_const_charp /*warning*/) {}

  std::string_view remaining_bytes_;
  std::string error_message_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, &error_message_, error_callback, warning_callback);
  png_infop info_ = png_create_info_struct(png_);
};

ImageSize read_png_size(const fs::path& path, const std::string& bytes) {
  constexpr std::size_t kMaxCompressionRatio = 1032;  // Deflate encodes at most 258 bytes in two bits.
  const DecodedPng header(path, bytes, std::nullopt);
  check_image_header(path, header.width(), header.height(), header.row_bytes() * header.height() / kMaxCompressionRatio,
                     bytes.size());
  return {header.width(), header.height()};
}

DecodedPng decode_validated_png(const fs::path& path, const std::string& bytes, int transforms) {
  read_png_size(path, bytes);
  return {path, bytes, transforms};
}

Image decode_png(const fs::path& path, const std::string& bytes) {
  const DecodedPng png = decode_validated_png(
      path, bytes,
      PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_SCALE_16 | PNG_TRANSFORM_STRIP_ALPHA | PNG_TRANSFORM_GRAY_TO_RGB);
  Image image = allocate_rgb_image(png.width(), png.height());
  const std::size_t row_bytes = image.view().stride_bytes;
  for (int y = 0; y < image.height; ++y) std::copy_n(png.row(y), row_bytes, &image.pixels[y * row_bytes]);
  return image;
}

class JpegFile {
 public:
  JpegFile(const fs::path& path, const std::string& bytes)
      : path_(path), data_(reinterpret_cast<const unsigned char*>(bytes.data())), size_bytes_(bytes.size()) {}

  ImageSize size() const {
    constexpr std::size_t kMaxPixelsPerByte = 512;  // Each 8 x 8 block takes at least one bit.
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int color_space = 0;
    check_status(tjDecompressHeader3(decoder_.get(), data_, size_bytes_, &width, &height, &subsampling, &color_space));
    check_image_header(path_, width, height, static_cast<std::size_t>(width) * height / kMaxPixelsPerByte, size_bytes_);
    return {width, height};
  }

  Image decode() const {
    const auto [width, height] = size();
    Image image = allocate_rgb_image(width, height);
    // libjpeg reports a truncated file only as a warning, so warnings are errors here.
    check_status(tjDecompress2(decoder_.get(), data_, size_bytes_, image.pixels.data(), width, 0, height, TJPF_RGB,
                               TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS));
    return image;
  }

 private:
  void check_status(int status) const {
    if (status != 0) {
      throw make_file_error(path_, std::format("invalid JPEG image: {}", tjGetErrorStr2(decoder_.get())));
    }
  }

  const fs::path& path_;
  const unsigned char* data_;
  std::size_t size_bytes_;
  std::unique_ptr<void, int (*)(tjhandle)> decoder_{tjInitDecompress(), tjDestroy};
};

std::string read_png_or_jpeg(const fs::path& path) {
  std::string bytes = read_image_bytes(path);
  if (!is_png(bytes) && !is_jpeg(bytes)) throw make_file_error(path, "not a PNG or JPEG image");
  return bytes;
}

}  // namespace

std::optional<std::string> get_image_stem(const fs::path& path) {
  const std::string extension = to_lower_case(path.extension().string());
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg") return std::nullopt;
  return path.stem().string();
}

Image read_image(const fs::path& path) {
  const std::string bytes = read_png_or_jpeg(path);
  return is_png(bytes) ? decode_png(path, bytes) : JpegFile(path, bytes).decode();
}

ImageSize read_image_size(const fs::path& path) {
  const std::string bytes = read_png_or_jpeg(path);
  return is_png(bytes) ? read_png_size(path, bytes) : JpegFile(path, bytes).size();
}

Mask read_mask(const fs::path& path) {
  const std::string bytes = read_image_bytes(path);
  if (!is_png(bytes)) {
    throw make_file_error(path, "a mask must be a PNG image, because lossy compression changes class ids");
  }
  const DecodedPng png = decode_validated_png(path, bytes, PNG_TRANSFORM_PACKING | PNG_TRANSFORM_STRIP_ALPHA);
  Mask mask{png.width(), png.height(), {}};
  mask.ids.reserve(static_cast<std::size_t>(mask.width) * mask.height);
  const std::size_t channel_count = png.channel_count();
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      const std::uint16_t id = png.get_sample(y, x * channel_count);
      if (channel_count == 3 &&
          (png.get_sample(y, x * channel_count + 1) != id || png.get_sample(y, x * channel_count + 2) != id)) {
        throw make_file_error(path,
                              "the mask contains colours; it must contain class ids as grey values or palette indices");
      }
      mask.ids.push_back(id);
    }
  }
  return mask;
}

std::string encode_png(const ImageView& image, std::span<const std::array<std::uint8_t, 3>> palette) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = image.format == PixelFormat::kGrey ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
  if (!palette.empty()) png.format = PNG_FORMAT_RGB_COLORMAP;
  png.colormap_entries = palette.size();
  png.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  const auto stride = static_cast<png_int_32>(image.stride_bytes);
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.data, stride, palette.data()) == 0) {
    throw Error(std::string("cannot encode an image: ") + png.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace tussock::io
