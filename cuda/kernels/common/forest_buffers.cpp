#include "kernels/common/forest_buffers.h"

namespace tussock {

ForestView upload_forest(const Forest& forest, MemoryResource& memory) {
  static_assert(Forest::kMaxFeatureCount * kTileSampleCount <= 1 << 16);
  std::vector<std::uint16_t> offsets;
  std::vector<std::uint8_t> thresholds;
  for (const Forest::Split& split : forest.splits) {
    // Node indices start at 1, so each root is stored twice.
    const int copy_count = offsets.size() % forest.leaves_per_tree() == 0 ? 2 : 1;
    offsets.insert(offsets.end(), copy_count, static_cast<std::uint16_t>(split.feature * kTileSampleCount));
    thresholds.insert(thresholds.end(), copy_count, split.threshold);
  }
  return {forest.depth,
          forest.outputs(),
          forest.trees_per_output,
          forest.leaf_step,
          memory.allocate_copy(forest.bias),
          memory.allocate_copy(offsets),
          memory.allocate_copy(thresholds),
          memory.allocate_copy(forest.leaves)};
}

SampleBuffers allocate_samples(int capacity, int feature_count, int output_count, MemoryResource& memory) {
  const std::size_t padded_capacity = static_cast<std::size_t>(get_tile_count(capacity)) * kTileSampleCount;
  return {static_cast<int>(padded_capacity), feature_count,
          memory.allocate<std::uint8_t>(padded_capacity * feature_count),
          memory.allocate<float>(padded_capacity * output_count)};
}

std::size_t get_tile_byte_count(const SampleBuffers& samples, int sample_count) {
  return static_cast<std::size_t>(get_tile_count(sample_count)) * kTileSampleCount * samples.feature_count;
}

void append_sample_features(std::span<const std::uint8_t> tiles, int feature_count, int sample_index,
                            std::vector<std::uint8_t>& values) {
  const std::size_t first =
      static_cast<std::size_t>(sample_index) / kTileSampleCount * kTileSampleCount * feature_count +
      sample_index % kTileSampleCount;
  for (int feature = 0; feature < feature_count; ++feature) values.push_back(tiles[first + feature * kTileSampleCount]);
}

}  // namespace tussock
