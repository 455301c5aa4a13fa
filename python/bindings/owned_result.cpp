#include "owned_result.h"

#include <atomic>
#include <cstring>
#include <vector>

namespace tussock::python {
namespace {

/// The alignment that DLPack requires of an array.
constexpr std::size_t kAlignmentBytes = 256;

/// Calls `visit` for each non-empty array of `result`, and resets the empty ones to null.
void for_each_array(ResultArrays& result, const auto& visit) {
  TerrainGrid& grid = result.terrain_grid;
  Map& map = result.map;
  const auto visit_all = [&](auto&... spans) { ((spans.empty() ? void(spans = {}) : visit(spans)), ...); };
  visit_all(result.label, result.score, result.terrain, grid.terrain, grid.confidence, grid.obstacle, map.cost,
            map.ground_z_m, map.slope_deg, map.step_cm, map.solid, map.foliage_height_cm, map.terrain, map.confidence,
            map.age_s, map.moving);
}

using ByteBuffer = std::vector<std::byte>;

/// The buffer of the most recently released result. The allocator would return it to the operating system, and the
/// page faults of a new buffer cost several times more than the copy.
std::atomic<ByteBuffer*> cached_buffer{nullptr};

MemoryBlock copy_to_host_block(std::span<const CopyRegion> regions, std::size_t byte_count) {
  std::size_t capacity = byte_count + kAlignmentBytes;
  std::unique_ptr<ByteBuffer> buffer(cached_buffer.exchange(nullptr));
  if (!buffer || buffer->size() < capacity || buffer->size() > 2 * capacity) {
    buffer = std::make_unique<ByteBuffer>(capacity + capacity / 8);
  }
  const std::shared_ptr<ByteBuffer> owner(buffer.release(),
                                          [](ByteBuffer* released) { delete cached_buffer.exchange(released); });
  void* start = owner->data();
  auto* data = static_cast<std::byte*>(std::align(kAlignmentBytes, byte_count, start, capacity));
  for (const CopyRegion& region : regions) std::memcpy(data + region.offset_bytes, region.source, region.byte_count);
  return {.data = {owner, data}, .device_index = std::nullopt};
}

}  // namespace

OwnedResult::OwnedResult(const Result& borrowed) : Result(borrowed) {
  std::vector<CopyRegion> regions;
  std::size_t byte_count = 0;
  for_each_array(*this, [&](const auto& span) {
    regions.push_back(
        {.source = span.data(), .byte_count = span.size() * sizeof(*span.data()), .offset_bytes = byte_count});
    byte_count += (regions.back().byte_count + kAlignmentBytes - 1) / kAlignmentBytes * kAlignmentBytes;
  });
  block =
      memory == Memory::kDevice ? copy_to_device_block(regions, byte_count) : copy_to_host_block(regions, byte_count);

  auto region = regions.begin();
  for_each_array(*this, [&](auto& span) {
    span = {reinterpret_cast<decltype(span.data())>(block.data.get() + region++->offset_bytes), span.size()};
  });
}

}  // namespace tussock::python
