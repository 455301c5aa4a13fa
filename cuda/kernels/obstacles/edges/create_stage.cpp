#include <cmath>

#include "common/angles.h"
#include "kernels/obstacles/angular_steps.h"
#include "kernels/obstacles/edges/stage.h"
#include "tussock/config.h"

namespace tussock {

EdgeStage create_edge_stage(const Config& config, const BeamLayout& layout, const ImageShape& shape,
                            MemoryResource& memory) {
  const EdgeConfig& edges = config.edges;
  const EdgeParams params{
      .roughness_m = edges.roughness_m,
      .max_column_span = compute_step_count(edges.horizontal_span_deg, 360.0 / shape.column_count, kMaxEdgeLength),
      .max_row_span = compute_step_count(edges.vertical_span_deg, compute_median_row_step_deg(layout), kHaloRowCount),
      .steep_sine = static_cast<float>(std::sin(radians(edges.steep_below_deg))),
      .sloped_sine = static_cast<float>(std::sin(radians(edges.sloped_below_deg)))};
  const EdgeBuffers buffers{.spans = memory.allocate<int>(shape.channel_size),
                            .packed = memory.allocate<int>(shape.channel_size),
                            .steepness_sine = memory.allocate<float>(shape.channel_size),
                            .normal_x = memory.allocate<float>(shape.channel_size),
                            .normal_y = memory.allocate<float>(shape.channel_size),
                            .normal_z = memory.allocate<float>(shape.channel_size)};
  return {params, buffers};
}

EdgeView make_view(const EdgeStage& stage) {
  return {.max_column_span = stage.params.max_column_span, .packed = stage.buffers.packed};
}

}  // namespace tussock
