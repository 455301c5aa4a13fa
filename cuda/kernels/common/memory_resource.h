#pragma once

#include <cstddef>
#include <vector>

#include "kernels/common/platform.h"

namespace tussock {

/// Allocates the buffers of the stages, in the memory that a back end computes in, and owns them.
/// Failures throw `Error` or `std::bad_alloc`.
class MemoryResource {
 public:
  MemoryResource() = default;
  MemoryResource(const MemoryResource&) = delete;
  MemoryResource& operator=(const MemoryResource&) = delete;
  virtual ~MemoryResource() = default;

  /// Returns `count` zeroed elements, rounded up to a multiple of `kMaxLaneCount`.
  template <class T>
  T* allocate(std::size_t count) {
    return static_cast<T*>(allocate_bytes(round_up_to_vector_size(count) * sizeof(T)));
  }

  template <class T>
  T* allocate_copy(const std::vector<T>& values) {
    T* copy = allocate<T>(values.size());
    upload(copy, values.data(), values.size() * sizeof(T));
    return copy;
  }

  template <class T>
  std::vector<T> copy_to_host(const T* source, std::size_t count) const {
    std::vector<T> values(count);
    download(values.data(), source, count * sizeof(T));
    return values;
  }

  /// Frees every allocation. No frame may be using them.
  virtual void release() = 0;
  virtual std::size_t get_allocated_bytes() const = 0;

 protected:
  virtual void* allocate_bytes(std::size_t byte_count) = 0;
  // Both copies are complete when they return.
  virtual void upload(void* destination, const void* host_source, std::size_t byte_count) = 0;
  virtual void download(void* host_destination, const void* source, std::size_t byte_count) const = 0;
};

}  // namespace tussock
