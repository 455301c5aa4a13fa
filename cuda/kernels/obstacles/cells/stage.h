// The cell stage: selects one seed per occupied voxel, and computes the window of its cell in the range image.
#pragma once

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/ground/view.h"
#include "kernels/obstacles/cells/view.h"
#include "kernels/obstacles/connectivity/view.h"
#include "kernels/obstacles/edges/view.h"
#include "kernels/range_image/view.h"

namespace tussock {

struct Config;

/// `CellView` documents the members.
struct CellBuffers {
  int* lattice;  ///< All zeros between frames. Between the stage's kernels it holds seed keys, which are negative.
  int* pixel_to_voxel;
  CellSeed* seeds;
  /// Zero between frames. If it exceeds `CellParams::max_seed_count`, the frame has no cells, so no point is foliage.
  int* occupied_voxel_count;
};

struct CellStage {
  CellParams params;
  CellBuffers buffers;
};

struct CellArgs {
  RangeImageView image;
  GroundView ground;
  ConnectivityView connectivity;
  EdgeView edges;  ///< Optional.

  CellParams params;
  CellBuffers buffers;
  CellCounters* counters;
};

/// Throws `Error` if `config` needs too large a lattice.
void check_lattice_size(const Config& config);

/// `max_point_count` must be at least the pixel count.
CellStage create_cell_stage(const Config& config, const ImageShape& shape, int max_point_count, bool has_occluded_seeds,
                            MemoryResource& memory);

CellView make_view(const CellStage& stage, const CellCounters* counters);

/// It does not read the connectivity flags.
void select_cell_seeds(CpuExecutor& executor, const CellArgs& args);
void select_cell_seeds(CudaExecutor& executor, const CellArgs& args);

/// Empties the lattice for the next frame. It must run after the last reader of `CellView::lattice`.
void clear_cell_lattice(CpuExecutor& executor, const CellArgs& args);
void clear_cell_lattice(CudaExecutor& executor, const CellArgs& args);

}  // namespace tussock
