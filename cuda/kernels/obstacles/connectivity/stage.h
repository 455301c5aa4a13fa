// The connectivity stage: marks the object pixels, and which adjacent pixels lie on one surface.
#pragma once

#include <cstdint>

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/ground/view.h"
#include "kernels/obstacles/connectivity/view.h"
#include "kernels/range_image/view.h"

namespace tussock {

struct Config;

struct ConnectivityParams {
  float max_range_m;  ///< As in `ObstacleConfig`.

  // As in `ConnectivityConfig`.
  float connect_below_m;
  float separate_above_m;
  float midpoint_tolerance_m;
  float midpoint_tolerance_per_m;
};

struct ConnectivityBuffers {
  std::uint8_t* flags;  ///< As in `ConnectivityView`.
};

struct ConnectivityStage {
  ConnectivityParams params;
  ConnectivityBuffers buffers;
};

struct ConnectivityArgs {
  RangeImageView image;
  GroundView ground;

  ConnectivityParams params;
  ConnectivityBuffers buffers;
};

ConnectivityStage create_connectivity_stage(const Config& config, const ImageShape& shape, MemoryResource& memory);

ConnectivityView make_view(const ConnectivityStage& stage);

void connect_pixels(CpuExecutor& executor, const ConnectivityArgs& args);
void connect_pixels(CudaExecutor& executor, const ConnectivityArgs& args);

}  // namespace tussock
