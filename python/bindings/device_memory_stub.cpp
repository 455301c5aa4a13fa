// Replaces device_memory.cpp in a build without CUDA. The pipeline rejects device memory before this code is reached.
#include "memory_block.h"
#include "tussock/error.h"

namespace tussock::python {

MemoryBlock copy_to_device_block(std::span<const CopyRegion> /*regions*/, std::size_t /*byte_count*/) {
  throw Error("this build has no CUDA back end");
}

}  // namespace tussock::python
