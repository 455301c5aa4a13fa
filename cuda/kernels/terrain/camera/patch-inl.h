// Operations on a patch: the pixels of an image that show one cell.
#if defined(TUSSOCK_TERRAIN_CAMERA_PATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_PATCH_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_PATCH_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_PATCH_INL_H
#endif

#include "kernels/common/lanes-inl.h"
#include "kernels/terrain/camera/common-inl.h"
#include "kernels/terrain/camera/pixel_reader-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

TUSSOCK_DEVICE_INLINE int get_pixel_count(const ImagePatch& patch) { return patch.row_count * patch.column_count; }

/// Returns the image column at which a `row` of the patch starts.
template <class Integer>
TUSSOCK_DEVICE_INLINE Integer get_row_start(const BasicPatch<Integer>& patch, Integer row) {
  return (patch.left + patch.shear * row) >> kPatchFractionBits;
}

/// Keeps the patch's columns from `first` up to, but excluding, `end`.
template <class Integer>
TUSSOCK_DEVICE_INLINE void crop_columns(BasicPatch<Integer>& patch, Integer first, Integer end) {
  patch.left = patch.left + (first << kPatchFractionBits);
  patch.column_count = max(end - first, Integer(0));
}

/// Returns the smallest step in rows and columns that samples at most `max_pixel_count` pixels.
TUSSOCK_DEVICE_INLINE int compute_sampling_step(const ImagePatch& patch, int max_pixel_count) {
  if (get_pixel_count(patch) <= max_pixel_count) return 1;
  int step = 2;
  while (((patch.row_count - 1) / step + 1) * ((patch.column_count - 1) / step + 1) > max_pixel_count) ++step;
  return step;
}

/// Crops the sides that an occluder nearer than `depth_key` covers. No column remains if one covers the centre.
TUSSOCK_DEVICE_INLINE ImagePatch crop_occluded_sides(ImagePatch patch, const CameraBuffers& buffers,
                                                     const CameraLayout& layout, int depth_key) {
  const int bin_side = 1 << layout.bin_bits;
  const int center = patch.column_count / 2;
  const int row_step = max((bin_side << kPatchFractionBits) / (abs(patch.shear) + (1 << kPatchFractionBits)), 1);
  int first = 0;
  int end = patch.column_count;
  for (int row = 0; row < patch.row_count + row_step - 1 && first < end; row += row_step) {
    const int clamped_row = min(row, patch.row_count - 1);
    const int left = get_row_start(patch, clamped_row);
    const int* row_keys =
        buffers.depth_keys + layout.first_bin + ((patch.top + clamped_row) >> layout.bin_bits) * layout.bins_per_row;
    for (int bin = (left + first) >> layout.bin_bits; bin * bin_side < left + end; ++bin) {
      if (row_keys[bin] >= depth_key) continue;
      const int bin_start = bin * bin_side - left;
      if (bin_start + bin_side <= center) {
        first = bin_start + bin_side;
      } else {
        end = bin_start > center ? bin_start : first;
      }
    }
  }
  crop_columns(patch, first, end);
  return patch;
}

inline constexpr int kMaxColorPixelCount = 64;

/// `compute_mean_color` is the first to read a new image, in runs too short for a CPU's hardware prefetcher.
TUSSOCK_DEVICE_INLINE void prefetch_colors(const ImagePatch& patch, const ImageView& image) {
  const PixelReader reader(image);
  const int step = compute_sampling_step(patch, kMaxColorPixelCount);
  for (int row = 0; row < patch.row_count; row += step)
    reader.prefetch_pixel(get_row_start(patch, row) + patch.column_count / 2, patch.top + row);
}

/// Returns the mean of evenly spaced pixels, as 0x01BBGGRR.
TUSSOCK_DEVICE_INLINE int compute_mean_color(const ImagePatch& patch, const ImageView& image) {
  const PixelReader reader(image);
  const int step = compute_sampling_step(patch, kMaxColorPixelCount);
  Color<int> sum{0, 0, 0};
  int pixel_count = 0;
  for (int row = 0; row < patch.row_count; row += step) {
    const int left = get_row_start(patch, row);
    for (int x = left; x < left + patch.column_count; x += step, ++pixel_count) {
      const Color<int> color = reader.read_color(x, patch.top + row);
      sum = {sum.red + color.red, sum.green + color.green, sum.blue + color.blue};
    }
  }
  const float inverse_count = 1.0F / to_float(pixel_count);
  const auto round_mean = [inverse_count](int total) { return to_int(to_float(total) * inverse_count + 0.5F); };
  return 1 << 24 | round_mean(sum.blue) << 16 | round_mean(sum.green) << 8 | round_mean(sum.red);
}

/// Also requests the image tiles that the patch overlaps.
TUSSOCK_DEVICE_INLINE void assign_sample_patch(const CameraArgs& args, int sample, int cell, const ImagePatch& patch) {
  const CameraBuffers& buffers = args.buffers;
  buffers.sample_patches[sample] = patch;
  buffers.sample_to_cell[sample] = cell;

  const CameraLayout& layout = args.params.layouts[patch.camera];
  const int top_start = get_row_start(patch, 0);
  const int bottom_start = get_row_start(patch, patch.row_count - 1);
  const int last_tile_x = (max(top_start, bottom_start) + patch.column_count - 1) / kImageTileColumnCount;
  for (int y = patch.top / kImageTileRowCount; y <= (patch.top + patch.row_count - 1) / kImageTileRowCount; ++y) {
    for (int x = min(top_start, bottom_start) / kImageTileColumnCount; x <= last_tile_x; ++x) {
      set_flag(buffers.tile_requests[layout.first_tile + y * layout.tiles_per_row + x]);
    }
  }
}

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
