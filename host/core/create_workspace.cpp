#include "core/create_workspace.h"

#include "core/map/poses.h"
#include "core/terrain/create_stages.h"

namespace tussock {

FrameWorkspace create_frame_workspace(const Config& config, const BeamLayoutEstimate& estimate, int max_point_count,
                                      MemoryResource& memory, const RollingMap& map) {
  FrameWorkspace workspace{};
  workspace.max_point_count = round_up_to_vector_size(max_point_count);
  workspace.rolling_map = map;

  const LidarConfig lidar = estimate.mounting ? apply_mounting(*estimate.mounting, config.lidar) : config.lidar;
  const RobotBody body =
      apply_image_axes(estimate.image_axes, create_robot_body(config.robot.body_boxes, lidar, memory));
  const RangeImageLayout layout{estimate.layout, estimate.ring_to_row, estimate.has_sharp_rings, estimate.sweep_order,
                                estimate.column_shifts};
  workspace.range_image = create_range_image_stage(layout, body, workspace.max_point_count, memory);

  const ImageShape& shape = workspace.range_image.params.shape;
  workspace.ground = create_ground_stage(config, estimate.layout.row_source, shape, memory);
  workspace.obstacles = create_obstacle_stages(config, estimate.layout, shape, workspace.max_point_count, memory);
  workspace.terrain = create_terrain_stages(config, workspace.max_point_count, memory);
  workspace.map = create_map_stage(config, shape, map, memory);
  return workspace;
}

FrameWorkspace create_image_workspace(const Config& config, int width, int height, MemoryResource& memory) {
  FrameWorkspace workspace{};
  workspace.is_image_only = true;
  workspace.terrain = create_image_only_terrain_stages(config, width, height, memory);
  return workspace;
}

}  // namespace tussock
