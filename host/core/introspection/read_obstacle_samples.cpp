#include "core/introspection/read_obstacle_samples.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <unordered_map>
#include <utility>
#include <vector>

#include "kernels/common/forest_buffers.h"

namespace tussock {
namespace {

void add_network_inputs(const MemoryResource& memory, const ShapeBuffers& shape, const std::vector<int>& cell_to_seed,
                        ObstacleSamples& samples) {
  const int seed_count = static_cast<int>(cell_to_seed.size());
  const auto tiles = memory.copy_to_host(shape.samples.values, get_tile_byte_count(shape.samples, seed_count));
  const auto lists = memory.copy_to_host(shape.neighbors, seed_count);
  std::vector<int> seed_to_cell(seed_count);
  for (int cell = 0; cell < seed_count; ++cell) seed_to_cell[cell_to_seed[cell]] = cell;
  for (const int seed : cell_to_seed) {
    append_sample_features(tiles, ShapeFeature::kCount, seed, samples.shape_values);
    int index = 0;
    for (const int end : lists[seed].group_ends) {
      samples.neighbor_counts.push_back(static_cast<std::uint8_t>(end - index));
      for (; index < end; ++index) samples.neighbors.push_back(seed_to_cell[lists[seed].seeds[index]]);
    }
  }
}

}  // namespace

ObstacleSamples read_obstacle_samples(const ComputeBackend& backend, const FrameWorkspace& workspace,
                                      const FrameCounters& counters) {
  const MemoryResource& memory = backend.get_workspace_memory();
  const CellBuffers& cells = workspace.obstacles.cells.buffers;
  const LearnedBuffers& learned = workspace.obstacles.learned.buffers;
  const int seed_count = counters.cells.seed_count;

  // The order of the seeds depends on thread timing, so the samples are sorted by pixel.
  const auto seeds = memory.copy_to_host(cells.seeds, seed_count);
  std::vector<int> cell_to_seed(seeds.size());
  std::iota(cell_to_seed.begin(), cell_to_seed.end(), 0);
  std::ranges::sort(cell_to_seed, {},
                    [&](int seed) { return std::pair(seeds[seed].pixel, seeds[seed].occluded_point); });

  ObstacleSamples samples;
  const auto tiles =
      memory.copy_to_host(learned.cell_samples.values, get_tile_byte_count(learned.cell_samples, seed_count));
  std::unordered_map<int, int> voxel_to_cell;
  for (const int seed : cell_to_seed) {
    samples.occluded_points.push_back(seeds[seed].occluded_point);
    voxel_to_cell.emplace(seeds[seed].voxel, voxel_to_cell.size());
    append_sample_features(tiles, learned.cell_samples.feature_count, seed, samples.cell_values);
  }

  if (workspace.obstacles.uses_network)
    add_network_inputs(memory, workspace.obstacles.shape.buffers, cell_to_seed, samples);

  const std::size_t channel_size = workspace.range_image.params.shape.channel_size;
  const auto predictions = memory.copy_to_host(learned.cell_predictions, seed_count);
  const auto pixel_to_voxel = memory.copy_to_host(cells.pixel_to_voxel, channel_size);
  const auto pixel_to_point = memory.copy_to_host(workspace.range_image.buffers.pixel_to_point, channel_size);
  const auto channels = memory.copy_to_host(learned.pixel_samples, (PixelFeature::kCount + 1) * channel_size);
  for (std::size_t index = 0; index < channel_size; ++index) {
    if (pixel_to_voxel[index] == 0 || seed_count == 0) continue;
    const int cell = voxel_to_cell.at(pixel_to_voxel[index]);
    const bool is_refined = channels[PixelFeature::kCount * channel_size + index] != 0;
    samples.pixels.push_back({pixel_to_point[index], cell, is_refined, predictions[cell_to_seed[cell]].log_odds});
    for (int feature = 0; feature < PixelFeature::kCount; ++feature) {
      samples.pixel_values.push_back(is_refined ? channels[feature * channel_size + index] : 0);
    }
  }
  return samples;
}

}  // namespace tussock
