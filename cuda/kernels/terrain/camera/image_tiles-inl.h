// The tiles in which both feature sets read the images.
#if defined(TUSSOCK_TERRAIN_CAMERA_IMAGE_TILES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_IMAGE_TILES_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_IMAGE_TILES_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_IMAGE_TILES_INL_H
#endif

#include <cstdint>

#include "kernels/common/math-inl.h"
#include "kernels/terrain/camera/common-inl.h"
#include "kernels/terrain/camera/pixel_reader-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

struct ImageTile {
  int camera;
  int left;
  int top;
};

/// A base for block kernels whose item is a tile of any camera.
struct ImageTileKernelBase {
  static constexpr int kThreadCount = Policy::kImageThreadCount;

  static TUSSOCK_HOST_DEVICE int get_capacity(const CameraArgs& args) { return args.params.tile_count; }

  static TUSSOCK_DEVICE_INLINE ImageTile locate_tile(const CameraParams& params, int tile_index) {
    int camera = params.camera_count - 1;
    while (params.layouts[camera].first_tile > tile_index) --camera;
    const CameraLayout& layout = params.layouts[camera];
    return {camera, (tile_index - layout.first_tile) % layout.tiles_per_row * kImageTileColumnCount,
            (tile_index - layout.first_tile) / layout.tiles_per_row * kImageTileRowCount};
  }
};

/// Writes the grey levels of a tile and of a halo of `kHaloWidth` pixels to `greys`, in row-major order. Beyond the
/// image's border, its outermost pixels repeat.
template <int kHaloWidth>
TUSSOCK_DEVICE_INLINE void read_tile_greys(const ImageView& image, const ImageTile& tile, const Block& block,
                                           std::uint8_t* greys) {
  constexpr int kRowCount = kImageTileRowCount + 2 * kHaloWidth;
  constexpr int kStride = kImageTileColumnCount + 2 * kHaloWidth;
  const PixelReader reader(image);
  const int last_x = image.width - 1;
  const auto get_image_y = [&](int row) { return clamp(tile.top + row - kHaloWidth, 0, image.height - 1); };
  const auto read_pixel = [&](int row, int column) {
    const Color<int> color = reader.read_color(clamp(tile.left + column - kHaloWidth, 0, last_x), get_image_y(row));
    greys[row * kStride + column] = static_cast<std::uint8_t>(to_grey(color));
  };
  for (int i = block.thread_index() * kByteLaneCount; i < kRowCount * kImageTileColumnCount;
       i += block.kThreadCount * kByteLaneCount) {
    const int row = i / kImageTileColumnCount;
    const int x = i % kImageTileColumnCount;
    if (tile.left + x + kByteLaneCount - 1 <= last_x) {
      store_bytes(greys + row * kStride + x + kHaloWidth, reader.load_greys(tile.left + x, get_image_y(row)));
    } else {
      for (int lane = 0; lane < kByteLaneCount; ++lane) read_pixel(row, x + lane + kHaloWidth);
    }
  }
  for (int i = block.thread_index(); i < 2 * kHaloWidth * kRowCount; i += block.kThreadCount) {
    const int column = i % (2 * kHaloWidth);
    read_pixel(i / (2 * kHaloWidth), column < kHaloWidth ? column : column + kImageTileColumnCount);
  }
}

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
