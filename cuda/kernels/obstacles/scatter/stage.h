// The scatter stage: measures the point scatter of each cell, which Morris (2016) uses as a baseline.
#pragma once

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/obstacles/cells/view.h"
#include "kernels/obstacles/connectivity/view.h"
#include "kernels/obstacles/edges/view.h"
#include "kernels/obstacles/scatter/view.h"
#include "kernels/range_image/view.h"

namespace tussock {

struct Config;

struct ScatterParams {
  float solid_below_scatter;
};

struct ScatterBuffers {
  CellEvidence* evidence;  ///< As in `ScatterView`.
  float* scatter;          ///< Per seed; valid where the seed's `member_count` is positive.
};

struct ScatterStage {
  ScatterParams params;
  ScatterBuffers buffers;
};

struct ScatterArgs {
  RangeImageView image;
  ConnectivityView connectivity;
  EdgeView edges;
  CellView cells;

  ScatterParams params;
  ScatterBuffers buffers;
};

ScatterStage create_scatter_stage(const Config& config, int max_seed_count, MemoryResource& memory);

ScatterView make_view(const ScatterStage& stage);

void measure_scatter(CpuExecutor& executor, const ScatterArgs& args);
void measure_scatter(CudaExecutor& executor, const ScatterArgs& args);

}  // namespace tussock
