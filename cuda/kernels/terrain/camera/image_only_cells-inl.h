// The cells of an image-only frame: squares of pixels, cropped at the image's right and bottom borders.
#if defined(TUSSOCK_TERRAIN_CAMERA_IMAGE_ONLY_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_IMAGE_ONLY_CELLS_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_IMAGE_ONLY_CELLS_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_IMAGE_ONLY_CELLS_INL_H
#endif

#include "kernels/terrain/camera/common-inl.h"
#include "kernels/terrain/camera/patch-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

/// An item is a cell, which gets the sample with the same index.
struct SplitImageIntoCellsKernel {
  static TUSSOCK_HOST_DEVICE int get_capacity(const CameraArgs& args) { return args.params.shape.cell_count; }

  static TUSSOCK_DEVICE_INLINE void run(const CameraArgs& args, int cell) {
    const GridShape& shape = args.params.shape;
    const CameraBuffers& buffers = args.buffers;
    if (!has_usable_image(args, 0)) {
      buffers.cell_colors[cell] = 0;
      buffers.cell_to_sample[cell] = 0;
      return;
    }
    const ImageView& image = args.cameras->images[0];
    const int side = args.params.features.image_cell_pixels;
    const int x = cell % shape.column_count * side;
    const int y = cell / shape.column_count * side;
    const ImagePatch cell_patch{0, y, min(side, image.height - y), min(side, image.width - x), x << kPatchFractionBits,
                                0};
    buffers.cell_colors[cell] = compute_mean_color(cell_patch, image);

    // A cropped cell has too few pixels for a histogram, so its patch is the full square that ends where it ends.
    const int row_count = min(side, image.height);
    const int column_count = min(side, image.width);
    const int left = x + cell_patch.column_count - column_count;
    assign_sample_patch(
        args, cell, cell,
        {0, y + cell_patch.row_count - row_count, row_count, column_count, left << kPatchFractionBits, 0});
    buffers.cell_to_sample[cell] = cell + 1;
    if (cell != 0) return;
    args.counters->sample_count = shape.cell_count;
    set_flag(buffers.ground_in_view[0]);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
