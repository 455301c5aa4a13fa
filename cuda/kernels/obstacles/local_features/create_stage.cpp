#include <algorithm>
#include <cstdint>
#include <vector>

#include "common/angles.h"
#include "kernels/obstacles/angular_steps.h"
#include "kernels/obstacles/local_features/stage.h"
#include "tussock/config.h"

namespace tussock {

LocalFeatureStage create_local_feature_stage(const Config& config, const BeamLayout& layout, const ImageShape& shape,
                                             MemoryResource& memory) {
  constexpr double kProbeAnglesDeg[kVerticalProbeCount] = {0.8, 1.7, 3.3};
  constexpr float kMinPositionRangeM = 30;
  const double row_step_deg = compute_median_row_step_deg(layout);

  LocalFeatureParams params{};
  params.radians_per_column = static_cast<float>(2 * kPi / shape.column_count);
  params.radians_per_row = static_cast<float>(radians(row_step_deg));
  params.steps_per_m = kMaxPositionSteps / std::max(config.obstacles.max_range_m, kMinPositionRangeM);
  params.is_grid = layout.row_source == RowSource::kGrid;
  for (int probe = 0; probe < kVerticalProbeCount; ++probe) {
    params.vertical_probe_offsets[probe] =
        std::max(probe + 1, compute_step_count(kProbeAnglesDeg[probe], row_step_deg, kHaloRowCount));
  }

  LocalFeatureBuffers buffers{};
  for (int*& channel : buffers.words) channel = memory.allocate<int>(shape.channel_size);
  // The halo rows are never written, and must read as empty.
  buffers.horizontal_range = memory.allocate_copy(std::vector<std::int16_t>(shape.channel_size, kEmptyHorizontalRange));
  buffers.xy_position = memory.allocate<int>(shape.channel_size);
  return {params, buffers};
}

LocalFeatureView make_view(const LocalFeatureStage& stage) {
  return {.radians_per_column = stage.params.radians_per_column,
          .radians_per_row = stage.params.radians_per_row,
          .steps_per_m = stage.params.steps_per_m,
          .is_grid = stage.params.is_grid,
          .horizontal_range = stage.buffers.horizontal_range,
          .xy_position = stage.buffers.xy_position,
          .words = {stage.buffers.words[0], stage.buffers.words[1]}};
}

}  // namespace tussock
