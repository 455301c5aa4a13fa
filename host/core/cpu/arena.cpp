#include "core/cpu/arena.h"

#include <hwy/base.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace tussock {
namespace {

constexpr std::size_t kCacheLineBytes = 64;
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

// AddressSanitizer detects an overrun only if each buffer is a separate chunk. Highway 1.0 does not detect GCC's ASan.
#if HWY_IS_ASAN || defined(__SANITIZE_ADDRESS__)
constexpr std::size_t kMinChunkBytes = 0;
constexpr std::align_val_t kChunkAlignment{kCacheLineBytes};
#else
constexpr std::size_t kMinChunkBytes = 16 * kHugePageBytes;
constexpr std::align_val_t kChunkAlignment{kHugePageBytes};
#endif

}  // namespace

void Arena::release() {
  chunks_.clear();
  chunk_bytes_ = 0;
  used_bytes_ = 0;
  allocated_bytes_ = 0;
}

void* Arena::allocate_bytes(std::size_t byte_count) {
  if (used_bytes_ + byte_count >= chunk_bytes_) add_chunk(byte_count);
  std::byte* buffer = chunks_.back().get() + used_bytes_;
  // An odd number of cache lines, so that buffers of equal size do not map to the same cache sets.
  used_bytes_ += (divide_round_up(byte_count, kCacheLineBytes) | 1) * kCacheLineBytes;
  allocated_bytes_ += byte_count;
  return std::memset(buffer, 0, byte_count);
}

void Arena::upload(void* destination, const void* host_source, std::size_t byte_count) {
  download(destination, host_source, byte_count);
}

void Arena::download(void* host_destination, const void* source, std::size_t byte_count) const {
  if (byte_count > 0) std::memcpy(host_destination, source, byte_count);
}

void Arena::add_chunk(std::size_t min_bytes) {
  const std::size_t byte_count = std::max(min_bytes, kMinChunkBytes);
  std::unique_ptr<std::byte, ChunkDeleter> chunk(static_cast<std::byte*>(::operator new(byte_count, kChunkAlignment)));
  if (byte_count >= kHugePageBytes) madvise(chunk.get(), byte_count, MADV_HUGEPAGE);  // A failure costs only time.
  chunks_.push_back(std::move(chunk));
  chunk_bytes_ = byte_count;
  used_bytes_ = 0;
}

void Arena::ChunkDeleter::operator()(std::byte* chunk) const { ::operator delete(chunk, kChunkAlignment); }

}  // namespace tussock
