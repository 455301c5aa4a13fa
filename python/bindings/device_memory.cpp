#include <cuda_runtime.h>

#include "memory_block.h"
#include "runtime/device.h"
#include "runtime/handles.h"

namespace tussock::python {

MemoryBlock copy_to_device_block(std::span<const CopyRegion> regions, std::size_t byte_count) {
  if (regions.empty()) return {};
  cudaPointerAttributes source{};
  gpu::check_cuda(cudaPointerGetAttributes(&source, regions.front().source), "locate the results");
  const gpu::DeviceScope scope(
      {.index = source.device, .multiprocessor_count = 0, .shares_host_memory = false, .description = {}});

  // The block is not pooled, because `cudaFree` waits for the work that the user has queued on these arrays.
  MemoryBlock block{.data = gpu::make_device_bytes(byte_count, cudaStreamLegacy), .device_index = source.device};
  for (const CopyRegion& region : regions) {
    gpu::check_cuda(cudaMemcpyAsync(block.data.get() + region.offset_bytes, region.source, region.byte_count,
                                    cudaMemcpyDefault, cudaStreamLegacy),
                    "copy the results");
  }
  gpu::check_cuda(cudaStreamSynchronize(cudaStreamLegacy), "copy the results");
  return block;
}

}  // namespace tussock::python
