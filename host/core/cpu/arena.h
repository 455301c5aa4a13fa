#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "kernels/common/memory_resource.h"

namespace tussock {

/// Host memory that is freed all at once. It uses huge pages where the system has them: faulting in a workspace's small
/// pages would take longer than several frames.
class Arena final : public MemoryResource {
 public:
  void release() override;
  std::size_t get_allocated_bytes() const override { return allocated_bytes_; }

 protected:
  /// The memory is aligned to a cache line and already mapped, so that no frame causes a page fault.
  void* allocate_bytes(std::size_t byte_count) override;
  void upload(void* destination, const void* host_source, std::size_t byte_count) override;
  void download(void* host_destination, const void* source, std::size_t byte_count) const override;

 private:
  struct ChunkDeleter {
    void operator()(std::byte* chunk) const;
  };

  void add_chunk(std::size_t min_bytes);

  std::vector<std::unique_ptr<std::byte, ChunkDeleter>> chunks_;
  std::size_t chunk_bytes_ = 0;  ///< Of the last chunk.
  std::size_t used_bytes_ = 0;   ///< Of the last chunk.
  std::size_t allocated_bytes_ = 0;
};

}  // namespace tussock
