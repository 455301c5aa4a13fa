#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "runtime/block_layout.h"
#include "runtime/device.h"
#include "runtime/handles.h"
#include "tussock/span.h"

namespace tussock::gpu {

/// A block of memory that host and device both use: a `Header`, followed by any number of arrays.
///
/// It is in pinned host memory and has a mirror on the device, so that one copy transfers all of it. An integrated GPU
/// uses the pinned arrays directly. It does not cache pinned memory, so the header, which every thread reads or adds
/// to, is mirrored even there.
template <class Header>
class StagingBuffer {
 public:
  StagingBuffer() = default;
  StagingBuffer(std::size_t byte_count, const Device& device, cudaStream_t idle_stream)
      : is_zero_copy_(device.shares_host_memory),
        byte_count_(byte_count),
        mirror_byte_count_(is_zero_copy_ ? std::min(byte_count, BlockLayout::align_up(sizeof(Header))) : byte_count),
        mirror_(make_device_bytes(mirror_byte_count_, idle_stream)),
        pinned_(make_pinned_bytes(byte_count)) {
    if (is_zero_copy_) std::memset(pinned_.get(), 0, byte_count);  // Device memory starts as zeros too.
  }

  std::size_t get_byte_count() const { return byte_count_; }
  std::size_t get_allocated_bytes() const { return byte_count_ + mirror_byte_count_; }

  Header* get_header(Memory memory) const {
    return reinterpret_cast<Header*>(memory == Memory::kHost ? pinned_.get() : mirror_.get());
  }
  /// Returns the address that the offsets of the arrays are relative to.
  std::byte* get_base(Memory memory) const {
    return memory == Memory::kHost || is_zero_copy_ ? pinned_.get() : mirror_.get();
  }

  // Each queues the copy that makes the first `byte_count` bytes visible to the other side.
  void upload(std::size_t byte_count, cudaStream_t stream) const {
    check_cuda(cudaMemcpyAsync(mirror_.get(), pinned_.get(), std::min(byte_count, mirror_byte_count_),
                               cudaMemcpyHostToDevice, stream),
               "upload the frame");
  }
  void download(std::size_t byte_count, cudaStream_t stream) const {
    check_cuda(cudaMemcpyAsync(pinned_.get(), mirror_.get(), std::min(byte_count, mirror_byte_count_),
                               cudaMemcpyDeviceToHost, stream),
               "download the results");
  }

 private:
  bool is_zero_copy_ = false;
  std::size_t byte_count_ = 0;
  std::size_t mirror_byte_count_ = 0;
  DeviceBytes mirror_;
  PinnedBytes pinned_;
};

}  // namespace tussock::gpu
