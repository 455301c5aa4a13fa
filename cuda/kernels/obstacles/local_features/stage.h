// The local feature stage: measures the `LocalFeature` values of each object pixel, for the learned classifier.
#pragma once

#include <cstdint>

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/ground/view.h"
#include "kernels/obstacles/connectivity/view.h"
#include "kernels/obstacles/edges/view.h"
#include "kernels/obstacles/local_features/view.h"
#include "kernels/range_image/view.h"

namespace tussock {

struct BeamLayout;
struct Config;

/// The number of rows above a pixel, and of rows below it, that `LocalFeature::kVerticality` compares it with.
inline constexpr int kVerticalProbeCount = 3;

/// `LocalFeatureView` documents the members that it shares.
struct LocalFeatureParams {
  float radians_per_column;
  float radians_per_row;
  float steps_per_m;
  bool is_grid;
  int vertical_probe_offsets[kVerticalProbeCount];  ///< In rows, from 1 to `kHaloRowCount`.
};

/// `LocalFeatureView` documents the members.
struct LocalFeatureBuffers {
  int* words[kLocalFeatureWordCount];
  std::int16_t* horizontal_range;
  int* xy_position;
};

struct LocalFeatureStage {
  LocalFeatureParams params;
  LocalFeatureBuffers buffers;
};

struct LocalFeatureArgs {
  RangeImageView image;
  GroundView ground;
  ConnectivityView connectivity;
  EdgeView edges;  ///< Optional.

  LocalFeatureParams params;
  LocalFeatureBuffers buffers;
};

LocalFeatureStage create_local_feature_stage(const Config& config, const BeamLayout& layout, const ImageShape& shape,
                                             MemoryResource& memory);

/// The view of a zeroed stage is zeroed.
LocalFeatureView make_view(const LocalFeatureStage& stage);

/// Writes the two fixed-point channels. It reads neither the connectivity flags nor `edges`.
void project_pixels(CpuExecutor& executor, const LocalFeatureArgs& args);
void project_pixels(CudaExecutor& executor, const LocalFeatureArgs& args);

/// It must follow `project_pixels`.
void extract_local_features(CpuExecutor& executor, const LocalFeatureArgs& args);
void extract_local_features(CudaExecutor& executor, const LocalFeatureArgs& args);

}  // namespace tussock
