#include <algorithm>
#include <cmath>
#include <cstddef>

#include "kernels/common/forest_buffers.h"
#include "kernels/obstacles/shape/stage.h"
#include "tussock/beam_layout.h"
#include "tussock/config.h"
#include "tussock/obstacle_model.h"

namespace tussock {

static_assert(ShapeFeature::kCount == ObstacleModel::kShapeFeatureCount);
static_assert(ShapeFeature::kHeight - ShapeFeature::kNeighborCounts == NeighborGroup::kCount);

int choose_history_frame_count(const LidarConfig& lidar, const BeamLayout& layout) {
  constexpr double kSufficientPixelDeg = 0.6;
  constexpr int kMaxDefaultCount = 3;  // A longer history smears people who walk.
  if (lidar.history_frames) return *lidar.history_frames;
  if (layout.row_source != RowSource::kGrid) return 0;
  const double density_ratio = std::pow(360.0 / layout.columns / kSufficientPixelDeg, 2);
  return std::clamp(static_cast<int>(std::lround(density_ratio)) - 1, 0, kMaxDefaultCount);
}

ShapeStage create_shape_stage(const Config& config, const BeamLayout& layout, int max_seed_count, int max_point_count,
                              MemoryResource& memory) {
  constexpr float kMinGridDepthM = 1e-4F;  // Several beams share a pixel of a grid.
  const ShapeParams params{.history_frame_count = choose_history_frame_count(config.lidar, layout),
                           .min_distinct_depth_m = layout.row_source == RowSource::kGrid
                                                       ? kMinGridDepthM
                                                       : config.connectivity.connect_below_m};
  const std::size_t history_size = std::size_t{3} * (params.history_frame_count + 1) * max_point_count;
  const ShapeBuffers buffers{.moments = memory.allocate<VoxelMoments>(max_seed_count),
                             .history = params.history_frame_count > 0 ? memory.allocate<float>(history_size) : nullptr,
                             .samples = allocate_samples(max_seed_count, ShapeFeature::kCount, 0, memory),
                             .neighbors = memory.allocate<NeighborList>(max_seed_count)};
  return {params, buffers};
}

}  // namespace tussock
