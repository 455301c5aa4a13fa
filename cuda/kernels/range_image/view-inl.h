// Reading the range image, and writing channels of its shape.
#if defined(TUSSOCK_RANGE_IMAGE_VIEW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_RANGE_IMAGE_VIEW_INL_H
#undef TUSSOCK_RANGE_IMAGE_VIEW_INL_H
#else
#define TUSSOCK_RANGE_IMAGE_VIEW_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/range_image/view.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

TUSSOCK_DEVICE_INLINE int get_point_count(const RangeImageView& image) {
  return static_cast<int>(image.scan->cloud.size);
}

/// If this is false, every point is labelled unknown and the scan changes no map cell.
TUSSOCK_DEVICE_INLINE bool is_scan_usable(const RangeImageView& image) {
  return fits_beam_layout(*image.counters, image.scan->fit_range);
}

/// Returns 1 if the rows run from the sky to the ground, and -1 for a lidar that is mounted upside down.
TUSSOCK_DEVICE_INLINE int get_downward_row_step(const RangeImageView& image) {
  return image.scan->levelling.R_level_lidar[2][2] >= 0 ? 1 : -1;
}

/// Returns the index offset from a pixel to that of the next higher beam.
TUSSOCK_DEVICE_INLINE int get_upward_stride(const RangeImageView& image) {
  return -get_downward_row_step(image) * image.shape.stride;
}

/// Returns the nearest row, with `kUnmatchedRowFlag` if `sine` lies well outside the rows.
TUSSOCK_DEVICE_INLINE Ints find_row_by_elevation(const ElevationTable& table, Floats sine) {
  const Floats bin = clamp((sine - table.min_sine) * table.bins_per_sine, 0.0F, kElevationBinCount - 1.0F);
  return gather(table.rows, to_int(bin));
}

TUSSOCK_DEVICE_INLINE Points load_points(const RangeImageView& image, int index) {
  return {load(image.x + index), load(image.y + index), load(image.z + index)};
}

TUSSOCK_DEVICE_INLINE Points gather_points(const RangeImageView& image, Ints index) {
  return {gather(image.x, index), gather(image.y, index), gather(image.z, index)};
}

/// Stores to a channel that is read across the seam, and updates its halo.
template <class Element, class Values>
TUSSOCK_DEVICE_INLINE void store_wrapped(const ImageShape& shape, Element* channel, Pixel pixel, Values values) {
  store(channel + pixel.index, values);
  if (pixel.column < kHaloColumnCount) store(channel + pixel.index + shape.column_count, values);
  if (pixel.column >= shape.column_count - kHaloColumnCount) store(channel + pixel.index - shape.column_count, values);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
