// RAII handles for CUDA's resources.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <type_traits>

#include "runtime/check.h"

namespace tussock::gpu {

template <auto Destroy>
struct HandleDeleter {
  template <class Resource>
  void operator()(Resource* resource) const {
    Destroy(resource);
  }
};

template <class Pointer, auto Destroy>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, HandleDeleter<Destroy>>;

using Stream = Handle<cudaStream_t, cudaStreamDestroy>;
using Event = Handle<cudaEvent_t, cudaEventDestroy>;
using Graph = Handle<cudaGraph_t, cudaGraphDestroy>;
using GraphExec = Handle<cudaGraphExec_t, cudaGraphExecDestroy>;
using DeviceBytes = Handle<std::byte*, cudaFree>;
using PinnedBytes = Handle<std::byte*, cudaFreeHost>;

/// Creates a stream that does not synchronize with the default stream.
inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return Stream(stream);
}

inline Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, flags), "create an event");
  return Event(event);
}

/// Allocates zeroed memory, which any stream may use as soon as this returns.
inline DeviceBytes make_device_bytes(std::size_t byte_count, cudaStream_t stream) {
  if (byte_count == 0) return nullptr;
  void* memory = nullptr;
  check_cuda(cudaMalloc(&memory, byte_count), "allocate device memory");
  DeviceBytes handle(static_cast<std::byte*>(memory));
  check_cuda(cudaMemsetAsync(memory, 0, byte_count, stream), "clear device memory");
  check_cuda(cudaStreamSynchronize(stream), "clear device memory");
  return handle;
}

inline PinnedBytes make_pinned_bytes(std::size_t byte_count) {
  void* memory = nullptr;
  check_cuda(cudaMallocHost(&memory, byte_count), "allocate pinned host memory");
  return PinnedBytes(static_cast<std::byte*>(memory));
}

}  // namespace tussock::gpu
