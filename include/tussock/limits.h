/// @file
/// Input size limits. If one is exceeded, the pipeline throws `Error` before it reads the input or allocates for it.
///
/// `kMaxPoints` is in "tussock/cloud.h". `kMaxImagePixels`, `kMaxImageSide` and `kMaxCameras` are in "tussock/image.h".
/// Within the limits, the pipeline reallocates for a larger frame, and never truncates it.
/// The range image has up to 256 rows and 7680 columns. Every point is labelled, even if several project to one pixel.
#pragma once

#include <cstddef>

#include "tussock/cloud.h"
#include "tussock/image.h"

namespace tussock {

/// The maximum lidar count, including `Config::lidar` and `Config::more_lidars`.
inline constexpr int kMaxLidars = 16;
/// The maximum side of the terrain grid, in cells. The default grid has 240.
inline constexpr int kMaxGridSide = 1024;
/// The maximum side of the map, in cells. The default map has 304.
inline constexpr int kMaxMapSide = 2048;
/// The maximum of `CloudView::stride_bytes` and `ImageView::stride_bytes`.
inline constexpr std::size_t kMaxStrideBytes = std::size_t{1} << 31;

}  // namespace tussock
