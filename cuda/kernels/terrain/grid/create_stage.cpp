#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "kernels/common/forest_buffers.h"
#include "kernels/terrain/grid/features.h"
#include "kernels/terrain/grid/stage.h"

namespace tussock {
namespace {

void allocate_strips(TerrainGridStage& stage, MemoryResource& memory) {
  TerrainGridParams& params = stage.params;
  params.strip_stride = round_up_to_vector_size(params.shape.column_count / kStripColumnCount + kMaxPoolStripRadius);
  params.strip_row_count = params.shape.row_count * params.strip_stride;

  StripBuffers& strips = stage.buffers.strips;
  strips.center_line_z = memory.allocate<float>(params.shape.column_count);
  strips.sample_to_strip_row = memory.allocate<int>(stage.buffers.samples.capacity);
  const int padding = kMaxPoolRowRadius * params.strip_stride + kMaxLaneCount;
  for (int*& sums : strips.sums) sums = memory.allocate<int>(params.strip_row_count + 2 * padding) + padding;
  strips.elevations_mm = memory.allocate<int>(params.strip_row_count);
  strips.feature_words = memory.allocate<int>(static_cast<std::size_t>(params.strip_row_count) * kStripRowWordCount);
}

}  // namespace

int lidar_feature_count(const TerrainFeatures& features) {
  return features.set == TerrainFeatures::Set::kRich ? kExtendedLidarFeatureCount : kHistogramLidarFeatureCount;
}

TerrainGridStage create_terrain_grid_stage(const GridConfig& config, const TerrainFeatures& features,
                                           const GridShape& shape, int max_point_count, MemoryResource& memory) {
  TerrainGridStage stage{};
  TerrainGridBuffers& buffers = stage.buffers;
  // Each sample has a point, except those that pad a band to a multiple of `kMaxLaneCount`.
  const int sample_capacity = std::min(shape.cell_count, max_point_count + shape.row_count * kMaxLaneCount);
  buffers.samples = allocate_samples(sample_capacity, lidar_feature_count(features), 0, memory);
  buffers.cell_to_sample = memory.allocate<int>(shape.cell_count + kMaxLaneCount);
  buffers.base_plane = memory.allocate<float>(3);
  buffers.point_to_cell = memory.allocate<int>(max_point_count);
  buffers.point_features = memory.allocate<int>(max_point_count + kMaxLaneCount);
  buffers.next_run = memory.allocate<int>(max_point_count + 1);
  buffers.first_run = memory.allocate<int>(shape.cell_count);
  buffers.contents = memory.allocate<std::uint8_t>(shape.cell_count);
  buffers.eligibility = memory.allocate<std::uint8_t>(shape.cell_count);

  TerrainGridParams& params = stage.params;
  params.shape = shape;
  params.base = {.type = config.base, .plane = buffers.base_plane};
  params.has_extended_features = features.set == TerrainFeatures::Set::kRich;
  params.rows_per_band = std::min(kMaxGridColumnCount / shape.column_count, kMaxBandRowCount);
  params.min_point_count = config.min_points;
  params.clearance_m = config.clearance_m;
  params.elevated_above_m = config.elevated_above_m;
  params.max_distance_to_ground_m = config.max_unseen_m;
  if (params.has_extended_features) allocate_strips(stage, memory);
  return stage;
}

TerrainGridView make_view(const TerrainGridStage& stage, const TerrainGridCounters* counters) {
  const auto& [params, buffers] = stage;
  return {.shape = params.shape,
          .base = params.base,
          .max_distance_to_ground_m = params.max_distance_to_ground_m,
          .eligibility = buffers.eligibility,
          .point_to_cell = buffers.point_to_cell,
          .samples = {.capacity = buffers.samples.capacity,
                      .feature_count = buffers.samples.feature_count,
                      .sample_count = &counters->sample_count,
                      .values = buffers.samples.values,
                      .cell_to_sample = buffers.cell_to_sample}};
}

}  // namespace tussock
