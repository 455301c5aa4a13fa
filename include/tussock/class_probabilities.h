#pragma once

#include <cstddef>

#include "tussock/span.h"

namespace tussock {

/// A borrowed view of a segmentation network's output for one image: a `float` from 0 to 1 per pixel and terrain class.
///
/// It covers the whole image, top row first, at any resolution. The classes are `Pipeline::terrain_classes()`. A
/// pixel's probabilities may sum to less than 1; the remainder is that of other surfaces.
struct ClassProbabilityView {
  const void* data = nullptr;  ///< Null if the image has no probabilities.
  int width = 0;
  int height = 0;
  int class_count = 0;
  // The distances between consecutive rows, pixels and classes. Each is a multiple of `sizeof(float)`.
  std::size_t row_stride_bytes = 0;
  std::size_t pixel_stride_bytes = 0;
  std::size_t class_stride_bytes = 0;
  Memory memory = Memory::kHost;

  /// Returns a view of a contiguous class x height x width array, as PyTorch and TensorRT write it.
  static ClassProbabilityView planar(const float* data, int width, int height, int class_count,
                                     Memory memory = Memory::kHost) {
    const std::size_t row_bytes = width * sizeof(float);
    return {data, width, height, class_count, row_bytes, sizeof(float), height * row_bytes, memory};
  }

  /// Returns a view of a contiguous height x width x class array.
  static ClassProbabilityView interleaved(const float* data, int width, int height, int class_count,
                                          Memory memory = Memory::kHost) {
    const std::size_t pixel_bytes = class_count * sizeof(float);
    return {data, width, height, class_count, width * pixel_bytes, pixel_bytes, sizeof(float), memory};
  }
};

/// Returns the readable size of `view.data` in bytes, up to the end of the last value.
inline std::size_t bytes_of(const ClassProbabilityView& view) {
  if (view.data == nullptr) return 0;
  return (view.height - 1) * view.row_stride_bytes + (view.width - 1) * view.pixel_stride_bytes +
         (view.class_count - 1) * view.class_stride_bytes + sizeof(float);
}

}  // namespace tussock
