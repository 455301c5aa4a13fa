// Device and pinned memory. An allocation is poisoned initially and lies between guard pages. AddressSanitizer also
// detects an overrun within its last page.
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <iterator>
#include <map>
#include <utility>

#include "emulator/fault.h"
#include "emulator/machine.h"

namespace tussock::emulator {
namespace {

struct Allocation {
  std::size_t byte_count;
  cudaMemoryType type;
  int device;
  bool is_accessible = false;  ///< Applies only to device memory.
};
using Allocations = std::map<char*, Allocation, std::less<>>;

Allocations& get_allocations() {
  static Allocations allocations;
  return allocations;
}

std::size_t get_page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }
std::size_t round_up_to_pages(std::size_t byte_count) {
  return (byte_count + get_page_size() - 1) / get_page_size() * get_page_size();
}

void set_page_protection(char* memory, std::size_t byte_count, bool is_accessible) {
  if (mprotect(memory, round_up_to_pages(byte_count), is_accessible ? PROT_READ | PROT_WRITE : PROT_NONE) != 0)
    abort_with_fault("mprotect failed");
}

cudaError_t allocate_memory(void** result, std::size_t byte_count, cudaMemoryType type) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  if (invalidate_captures()) return set_last_error(cudaErrorStreamCaptureUnsupported);
  void* pages =
      mmap(nullptr, round_up_to_pages(byte_count) + 2 * get_page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return set_last_error(cudaErrorMemoryAllocation);
  char* memory = static_cast<char*>(pages) + get_page_size();
  set_page_protection(memory, byte_count, true);
  poison_memory(memory, byte_count, get_allocations().size());
  set_page_protection(memory, byte_count, type == cudaMemoryTypeHost);
  ASAN_POISON_MEMORY_REGION(memory + byte_count, round_up_to_pages(byte_count) - byte_count);
  get_allocations()[memory] = {byte_count, type, get_current_device()};
  ++get_live_resource_count();
  *result = memory;
  return cudaSuccess;
}

cudaError_t free_memory(void* memory, cudaMemoryType type) {
  if (invalidate_captures()) return set_last_error(cudaErrorStreamCaptureUnsupported);
  const auto entry = get_allocations().find(static_cast<char*>(memory));
  if (entry == get_allocations().end() || entry->second.type != type)
    abort_with_fault("cudaFree or cudaFreeHost received a pointer that its allocation function did not return");
  synchronize_all_streams();
  const std::size_t byte_count = round_up_to_pages(entry->second.byte_count);
  ASAN_UNPOISON_MEMORY_REGION(memory, byte_count);
  munmap(entry->first - get_page_size(), byte_count + 2 * get_page_size());
  get_allocations().erase(entry);
  --get_live_resource_count();
  return cudaSuccess;
}

void set_accessible(Allocations::value_type& entry, bool is_accessible) {
  auto& [memory, allocation] = entry;
  if (allocation.type != cudaMemoryTypeDevice ||
      std::exchange(allocation.is_accessible, is_accessible) == is_accessible)
    return;
  set_page_protection(memory, allocation.byte_count, is_accessible);
}

/// A copy or a fill unprotects only its operands, because unprotecting every allocation would dominate a test's time.
void make_allocation_accessible(const void* pointer) {
  const auto after = get_allocations().upper_bound(static_cast<const char*>(pointer));
  if (after != get_allocations().begin()) set_accessible(*std::prev(after), true);
}

/// Returns the allocation that contains `pointer`. Aborts if the range extends beyond that allocation.
Allocation find_allocation(const void* pointer, std::size_t byte_count) {
  const char* start = static_cast<const char*>(pointer);
  auto entry = get_allocations().upper_bound(start);
  if (entry != get_allocations().begin()) {
    --entry;
    const char* end = entry->first + entry->second.byte_count;
    if (start < end && start + byte_count > end) abort_with_fault("a copy or fill overruns its allocation");
    if (start < end) return entry->second;
  }
  return {0, cudaMemoryTypeUnregistered, -1};
}

}  // namespace

void set_device_memory_accessible(bool is_accessible) {
  for (auto& entry : get_allocations()) set_accessible(entry, is_accessible);
}

void check_device_pointer(const void* pointer) {
  if (find_allocation(pointer, 0).type == cudaMemoryTypeUnregistered)
    abort_with_fault("a host pointer was passed to a kernel");
}

}  // namespace tussock::emulator

using namespace tussock::emulator;

cudaError_t cudaMalloc(void** memory, std::size_t byte_count) {
  return allocate_memory(memory, byte_count, cudaMemoryTypeDevice);
}
cudaError_t cudaMallocHost(void** memory, std::size_t byte_count) {
  return allocate_memory(memory, byte_count, cudaMemoryTypeHost);
}
cudaError_t cudaFree(void* memory) { return free_memory(memory, cudaMemoryTypeDevice); }
cudaError_t cudaFreeHost(void* memory) { return free_memory(memory, cudaMemoryTypeHost); }

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  const Allocation allocation = find_allocation(pointer, 0);
  *attributes = {allocation.type, allocation.device,
                 allocation.type == cudaMemoryTypeUnregistered ? nullptr : const_cast<void*>(pointer)};
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* destination, int value, std::size_t byte_count, cudaStream_t stream) {
  if (find_allocation(destination, byte_count).device != get_current_device())
    abort_with_fault("cudaMemsetAsync's destination is not on the current device");
  return enqueue_work(stream, [=] {
    make_allocation_accessible(destination);
    std::memset(destination, value, byte_count);
  });
}

cudaError_t cudaMemcpyAsync(void* destination, const void* source, std::size_t byte_count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const auto matches_side = [&](const void* pointer, bool is_device) {
    const cudaMemoryType type = find_allocation(pointer, byte_count).type;
    return (type == cudaMemoryTypeDevice) == is_device || (type == cudaMemoryTypeHost && get_machine().is_integrated);
  };
  const bool is_destination_valid = matches_side(destination, kind == cudaMemcpyHostToDevice);
  const bool is_source_valid = matches_side(source, kind == cudaMemcpyDeviceToHost);
  if (kind != cudaMemcpyDefault && !(is_destination_valid && is_source_valid)) {
    abort_with_fault("cudaMemcpyAsync's pointers do not match its direction");
  }
  return enqueue_work(stream, [=] {
    make_allocation_accessible(destination);
    make_allocation_accessible(source);
    std::memcpy(destination, source, byte_count);
  });
}

cudaError_t cudaMemcpy2DAsync(void* destination, std::size_t destination_pitch, const void* source,
                              std::size_t source_pitch, std::size_t row_bytes, std::size_t row_count,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  if (kind != cudaMemcpyDefault || row_count == 0 || row_bytes > destination_pitch || row_bytes > source_pitch)
    abort_with_fault("cudaMemcpy2DAsync requires cudaMemcpyDefault, row_count > 0 and pitches of at least row_bytes");
  find_allocation(destination, (row_count - 1) * destination_pitch + row_bytes);
  find_allocation(source, (row_count - 1) * source_pitch + row_bytes);
  return enqueue_work(stream, [=] {
    make_allocation_accessible(destination);
    make_allocation_accessible(source);
    for (std::size_t row = 0; row < row_count; ++row) {
      std::memcpy(static_cast<char*>(destination) + row * destination_pitch,
                  static_cast<const char*>(source) + row * source_pitch, row_bytes);
    }
  });
}
