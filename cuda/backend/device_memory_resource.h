#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "kernels/common/memory_resource.h"
#include "runtime/device.h"
#include "runtime/handles.h"

namespace tussock::gpu {

/// Device memory, with one `cudaMalloc` per buffer, so that compute-sanitizer detects an access outside any of them.
class DeviceMemoryResource final : public MemoryResource {
 public:
  /// `device` must be the current device.
  explicit DeviceMemoryResource(Device device) : device_(std::move(device)) {}

  /// The stream on which the resource clears and copies.
  cudaStream_t get_stream() const { return stream_.get(); }

  /// Copies in either direction after the work that is queued on `stream`, and waits for the copy.
  void copy_and_wait(void* destination, const void* source, std::size_t byte_count, cudaStream_t stream) const {
    if (byte_count == 0) return;
    const DeviceScope scope(device_);
    check_cuda(cudaMemcpyAsync(destination, source, byte_count, cudaMemcpyDefault, stream),
               "copy between host and device");
    check_cuda(cudaStreamSynchronize(stream), "complete a copy");
  }

  void release() override {
    const DeviceScope scope(device_);
    allocations_.clear();
    allocated_bytes_ = 0;
  }

  std::size_t get_allocated_bytes() const override { return allocated_bytes_; }

 protected:
  void* allocate_bytes(std::size_t byte_count) override {
    const DeviceScope scope(device_);
    allocations_.push_back(make_device_bytes(byte_count, get_stream()));
    allocated_bytes_ += byte_count;
    return allocations_.back().get();
  }

  void upload(void* destination, const void* host_source, std::size_t byte_count) override {
    copy_and_wait(destination, host_source, byte_count, get_stream());
  }

  void download(void* host_destination, const void* source, std::size_t byte_count) const override {
    copy_and_wait(host_destination, source, byte_count, get_stream());
  }

 private:
  Device device_;
  Stream stream_ = make_stream();
  std::vector<DeviceBytes> allocations_;
  std::size_t allocated_bytes_ = 0;
};

}  // namespace tussock::gpu
