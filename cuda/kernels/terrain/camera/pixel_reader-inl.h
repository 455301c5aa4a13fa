// Reading the caller's images, in any pixel format.
#if defined(TUSSOCK_TERRAIN_CAMERA_PIXEL_READER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_PIXEL_READER_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_PIXEL_READER_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_PIXEL_READER_INL_H
#endif

#include <cstddef>
#include <cstdint>

#include "kernels/common/lanes-inl.h"
#include "tussock/image.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

template <class Channel>
struct Color {
  Channel red, green, blue;
};

/// Uses the weights of ITU-R BT.601. `Channel` is `Bytes` or `int`.
template <class Channel>
TUSSOCK_DEVICE_INLINE Channel to_grey(const Color<Channel>& color) {
  return compute_weighted_mean<77, 150, 29>(color.red, color.green, color.blue);
}

class PixelReader {
 public:
  TUSSOCK_DEVICE_INLINE explicit PixelReader(const ImageView& image)
      : pixels_(static_cast<const std::uint8_t*>(image.data)),
        stride_bytes_(image.stride_bytes),
        channel_count_(image.format == PixelFormat::kGrey                                       ? 1
                       : image.format == PixelFormat::kRgb || image.format == PixelFormat::kBgr ? 3
                                                                                                : 4),
        red_offset_(image.format == PixelFormat::kBgr || image.format == PixelFormat::kBgra ? 2 : 0),
        green_offset_(channel_count_ == 1 ? 0 : 1),
        blue_offset_(2 * green_offset_ - red_offset_) {}

  TUSSOCK_DEVICE_INLINE Color<int> read_color(int x, int y) const {
    const std::uint8_t* pixel = get_address(x, y);
    return {pixel[red_offset_], pixel[green_offset_], pixel[blue_offset_]};
  }

  TUSSOCK_DEVICE_INLINE void prefetch_pixel(int x, int y) const { prefetch(get_address(x, y)); }

  /// Reads `kByteLaneCount` adjacent pixels, which must all lie in the image.
  TUSSOCK_DEVICE_INLINE Bytes load_greys(int x, int y) const {
    if (channel_count_ == 1) return load_bytes(get_address(x, y));
    Color<Bytes> stored{};
    load_channels(get_address(x, y), channel_count_, stored.red, stored.green, stored.blue);
    return to_grey(red_offset_ == 0 ? stored : Color<Bytes>{stored.blue, stored.green, stored.red});
  }

 private:
  TUSSOCK_DEVICE_INLINE const std::uint8_t* get_address(int x, int y) const {
    return pixels_ + y * stride_bytes_ + x * channel_count_;
  }

  const std::uint8_t* pixels_;
  std::size_t stride_bytes_;
  int channel_count_;
  int red_offset_;
  int green_offset_;
  int blue_offset_;
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
