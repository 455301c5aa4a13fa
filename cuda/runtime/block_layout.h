#pragma once

#include <cstddef>

namespace tussock {

/// Lays out arrays consecutively in one block of memory, each aligned as `cudaMalloc` would align it.
class BlockLayout {
 public:
  static constexpr std::size_t align_up(std::size_t byte_count) {
    return (byte_count + kAlignment - 1) / kAlignment * kAlignment;
  }

  /// Returns the offset of the new array.
  std::size_t append(std::size_t byte_count) {
    const std::size_t offset = align_up(byte_count_);
    byte_count_ = offset + byte_count;
    return offset;
  }

  std::size_t get_byte_count() const { return byte_count_; }

 private:
  static constexpr std::size_t kAlignment = 256;
  std::size_t byte_count_ = 0;
};

}  // namespace tussock
