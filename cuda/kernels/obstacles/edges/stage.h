// The edge stage: the Lidar Pixel Edge features of Morris (2016), which describe the surface at each object pixel.
#pragma once

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/obstacles/connectivity/view.h"
#include "kernels/obstacles/edges/view.h"
#include "kernels/range_image/view.h"

namespace tussock {

struct BeamLayout;
struct Config;

struct EdgeParams {
  float roughness_m;    ///< The threshold tr4.
  int max_column_span;  ///< Ne to the left and right, up to `kMaxEdgeLength`.
  int max_row_span;     ///< Ne upwards and downwards, up to `kHaloRowCount`.
  float steep_sine;     ///< The sine of `EdgeConfig::steep_below_deg`.
  float sloped_sine;    ///< The sine of `EdgeConfig::sloped_below_deg`.
};

struct EdgeBuffers {
  /// A channel with halos. Bit k is set if an edge may extend k pixels to the right, and bit 16 + k if downwards.
  int* spans;

  // Channels without halos, valid at object pixels.
  int* packed;  ///< As in `EdgeView`.
  float* steepness_sine;
  float* normal_x;  ///< The normal of the steepest facet is not normalized.
  float* normal_y;
  float* normal_z;
};

struct EdgeStage {
  EdgeParams params;
  EdgeBuffers buffers;
};

struct EdgeArgs {
  RangeImageView image;
  ConnectivityView connectivity;

  EdgeParams params;
  EdgeBuffers buffers;
};

EdgeStage create_edge_stage(const Config& config, const BeamLayout& layout, const ImageShape& shape,
                            MemoryResource& memory);

EdgeView make_view(const EdgeStage& stage);

void extend_edges(CpuExecutor& executor, const EdgeArgs& args);
void extend_edges(CudaExecutor& executor, const EdgeArgs& args);

}  // namespace tussock
