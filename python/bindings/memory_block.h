#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

namespace tussock::python {

/// A reference-counted allocation in host or device memory.
struct MemoryBlock {
  std::shared_ptr<std::byte> data;
  std::optional<int> device_index;  ///< Empty for host memory.
};

/// A source array and the position of its copy in a `MemoryBlock`.
struct CopyRegion {
  const void* source;
  std::size_t byte_count;
  std::size_t offset_bytes;
};

/// Copies `regions` of device memory into a new block of `byte_count` bytes on the same device, synchronously.
MemoryBlock copy_to_device_block(std::span<const CopyRegion> regions, std::size_t byte_count);

}  // namespace tussock::python
