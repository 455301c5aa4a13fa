// The shape stage: describes each cell by the moments of all points in and around its voxel. It needs no rings.
#pragma once

#include <cstdint>

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/obstacles/cells/view.h"
#include "kernels/obstacles/local_features/view.h"
#include "kernels/obstacles/shape/history.h"
#include "kernels/obstacles/shape/view.h"
#include "kernels/range_image/view.h"
#include "kernels/range_noise/view.h"

namespace tussock {

struct BeamLayout;
struct Config;
struct LidarConfig;

/// The unit of the coordinates in `VoxelMoments`.
inline constexpr float kMomentStepsPerM = 128;

/// Sums over points, of their coordinates in the level frame and of the products of those.
struct Moment {
  enum Index { kPointCount, kX, kY, kZ, kXX, kYY, kZZ, kXY, kXZ, kYZ, kCount };
};

/// The sums are exact, so those of several voxels can simply be added.
struct alignas(16) VoxelMoments {
  std::int64_t sums[Moment::kCount];
};

struct ShapeParams {
  int history_frame_count;
  /// A point that lost its pixel to one that is nearer by less than this is a duplicate. A lidar in dual-return mode
  /// reports most points twice.
  float min_distinct_depth_m;
};

struct ShapeBuffers {
  VoxelMoments* moments;  ///< Per seed. All zeros between frames.
  /// Null without a history. Per slot, x, y and z of each point in the level frame; zeros for all but object points.
  float* history;

  // As in `ShapeView`.
  SampleBuffers samples;
  NeighborList* neighbors;
};

struct ShapeStage {
  ShapeParams params;
  ShapeBuffers buffers;
};

struct ShapeArgs {
  RangeImageView image;
  CellView cells;
  LocalFeatureView local_features;
  RangeNoiseView noise;
  const PointHistoryInput* history;

  ShapeParams params;
  ShapeBuffers buffers;
};

/// Returns the configured count, or else the number of earlier frames that makes a sparse grid layout dense enough.
int choose_history_frame_count(const LidarConfig& lidar, const BeamLayout& layout);

ShapeStage create_shape_stage(const Config& config, const BeamLayout& layout, int max_seed_count, int max_point_count,
                              MemoryResource& memory);

inline ShapeView make_view(const ShapeStage& stage) { return {stage.buffers.samples, stage.buffers.neighbors}; }

void extract_shape_features(CpuExecutor& executor, const ShapeArgs& args);
void extract_shape_features(CudaExecutor& executor, const ShapeArgs& args);

/// Zeroes the moments for the next frame, at any time after `extract_shape_features`.
void clear_voxel_moments(CpuExecutor& executor, const ShapeArgs& args);
void clear_voxel_moments(CudaExecutor& executor, const ShapeArgs& args);

}  // namespace tussock
