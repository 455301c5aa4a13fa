// Texture and colour channels per block of pixels, and their means over the patches.
//
// Each block is normalized by its own brightness, so exposure and shade cancel. Texture is stored as a square root, so
// that the few blocks on a shadow's edge or a road marking do not dominate a mean. A mean of blocks does not depend on
// the shape or the size of its patch.
#if defined(TUSSOCK_TERRAIN_CAMERA_TEXTURE_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_TEXTURE_BLOCKS_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_TEXTURE_BLOCKS_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_TEXTURE_BLOCKS_INL_H
#endif

#include <cstdint>

#include "kernels/common/math-inl.h"
#include "kernels/terrain/camera/features.h"
#include "kernels/terrain/camera/image_tiles-inl.h"
#include "kernels/terrain/camera/lens-inl.h"
#include "kernels/terrain/camera/patch-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

inline constexpr int kBlocksPerTileRow = kImageTileColumnCount / kTextureBlockSide;
inline constexpr int kWordsPerBlock = kTextureChannelCount / 4;

/// Returns the channels of the texture block that contains the pixel (`x`, `y`).
TUSSOCK_DEVICE_INLINE int* get_texture_block(const CameraLayout& layout, int x, int y) {
  return layout.texture_blocks +
         (y / kTextureBlockSide * layout.tiles_per_row * kBlocksPerTileRow + x / kTextureBlockSide) * kWordsPerBlock;
}

/// A lane is a texture block, whose rows are one word of grey levels each.
struct MeasureTextureBlocksKernel : ImageTileKernelBase {
  static constexpr int kBlockCount = kBlocksPerTileRow * kImageTileRowCount / kTextureBlockSide;
  static constexpr int kWordStride = kBlocksPerTileRow + 2;
  /// In grey levels. It keeps noise in the dark from counting as texture.
  static constexpr float kBrightnessOffset = 2;
  static_assert(kTextureBlockSide == sizeof(int));

  struct Shared {
    int grey_words[(kImageTileRowCount + 2 * kTextureBlockSide) * kWordStride];
    Color<int[kBlockCount]> color_sums;
    int channel_words[kWordsPerBlock][kBlockCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const CameraArgs& args, const Block& block, Shared& shared, int tile_index) {
    if (args.buffers.tile_requests[tile_index] == 0) return;
    const ImageTile tile = locate_tile(args.params, tile_index);
    const ImageView& image = args.cameras->images[tile.camera];
    read_tile_greys<kTextureBlockSide>(image, tile, block, reinterpret_cast<std::uint8_t*>(shared.grey_words));
    for (int i = block.thread_index(); i < kBlockCount; i += block.kThreadCount)
      sum_diagonal_colors(image, tile, shared, i);
    block.sync();
    if (block.thread_index() == 0) args.buffers.tile_requests[tile_index] = 0;
    for (int i = block.first_lane(); i < kBlockCount; i += block.kLaneStride) measure_channels(shared, i);
    block.sync();

    const CameraLayout& layout = args.params.layouts[tile.camera];
    for (int i = block.thread_index(); i < kBlockCount; i += block.kThreadCount) {
      int* words = get_texture_block(layout, tile.left + i % kBlocksPerTileRow * kTextureBlockSide,
                                     tile.top + i / kBlocksPerTileRow * kTextureBlockSide);
      for (int word = 0; word < kWordsPerBlock; ++word) words[word] = shared.channel_words[word][i];
    }
  }

  static TUSSOCK_DEVICE_INLINE void sum_diagonal_colors(const ImageView& image, const ImageTile& tile, Shared& shared,
                                                        int i) {
    const PixelReader reader(image);
    Color<int> sum{0, 0, 0};
    for (int offset = 0; offset < kTextureBlockSide; ++offset) {
      const Color<int> color =
          reader.read_color(min(tile.left + i % kBlocksPerTileRow * kTextureBlockSide + offset, image.width - 1),
                            min(tile.top + i / kBlocksPerTileRow * kTextureBlockSide + offset, image.height - 1));
      sum = {sum.red + color.red, sum.green + color.green, sum.blue + color.blue};
    }
    shared.color_sums.red[i] = sum.red;
    shared.color_sums.green[i] = sum.green;
    shared.color_sums.blue[i] = sum.blue;
  }

  /// Calls must take the channels in rising order, since the first channel of a word overwrites it.
  static TUSSOCK_DEVICE_INLINE void set_channel(Shared& shared, int i, int channel, Floats value) {
    int* word = shared.channel_words[channel / 4] + i;
    store(word, (channel % 4 == 0 ? Ints(0) : load(word)) | round_to_byte(value) << channel % 4 * 8);
  }

  static TUSSOCK_DEVICE_INLINE void measure_channels(Shared& shared, int i) {
    constexpr float kBlockArea = kTextureBlockSide * kTextureBlockSide;
    constexpr float kColorGain = 400;
    const int* corner =
        shared.grey_words + (i / kBlocksPerTileRow + 1) * kTextureBlockSide * kWordStride + i % kBlocksPerTileRow + 1;
    const Floats grey_sum = to_float(sum_square<kTextureBlockSide>(corner, 0, 0)) + kBrightnessOffset * kBlockArea;
    measure_scale<0>(corner, 1.0F / grey_sum, shared, i);
    measure_scale<1>(corner, 1.0F / grey_sum, shared, i);
    measure_scale<2>(corner, 1.0F / grey_sum, shared, i);
    set_channel(shared, i, kBrightnessChannel, grey_sum * (1 / kBlockArea));

    const Color<Floats> color{to_float(load(shared.color_sums.red + i)), to_float(load(shared.color_sums.green + i)),
                              to_float(load(shared.color_sums.blue + i))};
    const Floats gain =
        float{kColorGain} / (color.red + color.green + color.blue + 3 * kTextureBlockSide * kBrightnessOffset);
    set_channel(shared, i, kRedMinusGreenChannel, 128.0F + (color.red - color.green) * gain);
    set_channel(shared, i, kGreenMinusBlueChannel, 128.0F + (color.green - color.blue) * gain);
  }

  /// Sums the grey levels of a square at the offset (`x`, `y`) from the block's corner. Both are multiples of `kSide`.
  template <int kSide>
  static TUSSOCK_DEVICE_INLINE Ints sum_square(const int* corner, int x, int y) {
    Ints sum = 0;
    for (int row = y; row < y + kSide; ++row) {
      const Ints word = load(corner + row * kWordStride + (x >> 2)) >> (x & 3) * 8;
      for (int column = 0; column < kSide; ++column) sum = sum + (word >> 8 * column & 255);
    }
    return sum;
  }

  template <int kScale>
  static TUSSOCK_DEVICE_INLINE void measure_scale(const int* corner, Floats inverse_grey_sum, Shared& shared, int i) {
    constexpr int kSide = 1 << kScale;
    Vector2<Ints> curvature{0, 0};
    Vector2<Ints> gradient{0, 0};
    Ints bright_energy = 0;
    Ints dark_energy = 0;
    for (int y = 0; y < kTextureBlockSide; y += kSide) {
      Ints left = sum_square<kSide>(corner, -kSide, y);
      Ints center = sum_square<kSide>(corner, 0, y);
      for (int x = 0; x < kTextureBlockSide; x += kSide) {
        const Ints right = sum_square<kSide>(corner, x + kSide, y);
        const Ints above = sum_square<kSide>(corner, x, y - kSide);
        const Ints below = sum_square<kSide>(corner, x, y + kSide);
        const Ints curvature_x = center + center - left - right;
        const Ints curvature_y = center + center - above - below;
        curvature = {curvature.x + abs(curvature_x), curvature.y + abs(curvature_y)};
        gradient = {gradient.x + abs(right - left), gradient.y + abs(below - above)};
        const Ints laplacian = curvature_x + curvature_y;
        const Ints energy = square(laplacian);
        bright_energy = bright_energy + select(laplacian > 0, energy, Ints(0));
        dark_energy = dark_energy + select(laplacian > 0, Ints(0), energy);
        left = center;
        center = right;
      }
    }
    const auto set_normalized_root = [&](int channel, Floats sum) {
      set_channel(shared, i, kScale * kScaleChannelCount + channel, 255.0F * sqrt(sum * inverse_grey_sum));
    };
    constexpr float kSpotGain = 0.5F * kTextureBlockSide / kSide;  // This scales the spots like the curvatures.
    set_normalized_root(kCurvatureX, to_float(curvature.x));
    set_normalized_root(kCurvatureY, to_float(curvature.y));
    set_normalized_root(kGradientX, to_float(gradient.x));
    set_normalized_root(kGradientY, to_float(gradient.y));
    set_normalized_root(kBrightSpots, sqrt(to_float(bright_energy)) * float{kSpotGain});
    set_normalized_root(kDarkSpots, sqrt(to_float(dark_energy)) * float{kSpotGain});
  }
};

/// The fixed-point scale of `CameraBuffers::patch_channels`.
inline constexpr float kChannelStepsPerLevel = 16;

/// An item is `kLaneCount` channels of one sample.
struct AveragePatchChannelsKernel {
  static constexpr int kItemsPerSample = kTextureChannelCount / kLaneCount;

  static int get_capacity(const CameraArgs& args) { return args.buffers.samples.capacity * kItemsPerSample; }
  static TUSSOCK_DEVICE_INLINE int get_count(const CameraArgs& args) {
    return args.counters->sample_count * kItemsPerSample;
  }

  static TUSSOCK_DEVICE_INLINE void run(const CameraArgs& args, int item) {
    const ImagePatch patch = args.buffers.sample_patches[item * kLaneCount / kTextureChannelCount];
    const CameraLayout& layout = args.params.layouts[patch.camera];
    const int channel = item * kLaneCount % kTextureChannelCount;
    const int step = kTextureBlockSide * compute_sampling_step(patch, args.params.patches.max_pixels);
    Ints sum = 0;
    int block_count = 0;
    for (int row = (patch.row_count - 1) % step / 2; row < patch.row_count; row += step) {
      const int left = get_row_start(patch, row);
      for (int column = (patch.column_count - 1) % step / 2; column < patch.column_count;
           column += step, ++block_count) {
        const int* words = get_texture_block(layout, left + column, patch.top + row);
        sum = sum + load(reinterpret_cast<const std::uint8_t*>(words) + channel);
      }
    }
    store(args.buffers.patch_channels + item * kLaneCount,
          to_int(to_float(sum) * (kChannelStepsPerLevel / to_float(block_count))));
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
