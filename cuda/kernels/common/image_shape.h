// The memory layout that all per-pixel channels of the range image share.
#pragma once

#include "kernels/common/platform.h"

namespace tussock {

/// Each row repeats this many columns from its opposite end on both sides, so that neighbours wrap around the seam.
inline constexpr int kHaloColumnCount = 16;
/// The number of empty rows above and below the image.
inline constexpr int kHaloRowCount = 8;
/// The column count is a multiple of this, and at least `2 * kHaloColumnCount`.
inline constexpr int kColumnMultiple = 8;
inline constexpr int kMaxRowCount = 256;
inline constexpr int kMaxColumnCount = 7680;

/// Index 0 of a channel lies in the halo, and is always an empty pixel.
struct ImageShape {
  int row_count;
  int column_count;
  int stride;        ///< `column_count + 2 * kHaloColumnCount`
  int origin;        ///< The index of row 0, column 0.
  int channel_size;  ///< `(row_count + 2 * kHaloRowCount) * stride`
};

/// The first of the `kLaneCount` adjacent pixels that a kernel processes.
struct Pixel {
  int row;
  int column;
  int index;  ///< In a channel.
};

TUSSOCK_HOST_DEVICE inline Pixel get_pixel(const ImageShape& shape, int row, int column) {
  return {row, column, shape.origin + row * shape.stride + column};
}

}  // namespace tussock
