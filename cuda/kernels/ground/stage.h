// The ground stage: estimates the ground surface from the lowest returns, and finds the pixels that lie on it.
#pragma once

#include <cstdint>

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/ground/view.h"
#include "kernels/range_image/view.h"
#include "tussock/beam_layout.h"
#include "tussock/config.h"

namespace tussock {

struct GroundParams {
  // As in `GroundConfig`, with angles as tangents.
  float max_height_m;
  float smooth_height_m;
  float foot_height_m;
  float max_depth_m;
  float max_step_m;
  float max_slope;
  float max_bend;
  float lidar_height_m;  ///< 0 if the stage estimates it.

  int sample_stride;  ///< 1, 2 or 4: the surface is estimated from one pixel in this many.
  bool samples_occluded_points;

  // Per sector: the unit vector towards its nodes.
  const float* sector_x;
  const float* sector_y;
};

/// `GroundView` documents the members that it shares.
struct GroundBuffers {
  float* seed_plane;

  // Per node.
  int* lowest_samples;  ///< The packed lowest sample of the node's cell. All zeros between frames.
  float* unsmoothed_z;
  float* distance_to_observed_m;
  float* correction_m;  ///< The observed minus the predicted height.
  float* roughness_m;   ///< The magnitude of `correction_m`, where it is a measure of the soil.
  float* height_tolerance_m;
  int* surface;

  float* height;
  std::uint8_t* is_ground;
};

struct GroundStage {
  GroundParams params;
  GroundBuffers buffers;
};

/// The argument of the stage's entry function and of its kernels.
struct GroundArgs {
  RangeImageView image;

  GroundParams params;
  GroundBuffers buffers;
  GroundCounters* counters;
};

/// Reads `config.ground` and `config.lidar.height_m`.
GroundStage create_ground_stage(const Config& config, RowSource row_source, const ImageShape& shape,
                                MemoryResource& memory);

TUSSOCK_HOST_DEVICE inline GroundView make_view(const GroundStage& stage, const GroundCounters* counters) {
  return {.max_height_m = stage.params.max_height_m,
          .smooth_height_m = stage.params.smooth_height_m,
          .max_depth_m = stage.params.max_depth_m,
          .counters = counters,
          .seed_plane = stage.buffers.seed_plane,
          .surface = stage.buffers.surface,
          .distance_to_observed_m = stage.buffers.distance_to_observed_m,
          .height_tolerance_m = stage.buffers.height_tolerance_m,
          .height = stage.buffers.height,
          .is_ground = stage.buffers.is_ground};
}

void segment_ground(CpuExecutor& executor, const GroundArgs& args);
void segment_ground(CudaExecutor& executor, const GroundArgs& args);

}  // namespace tussock
