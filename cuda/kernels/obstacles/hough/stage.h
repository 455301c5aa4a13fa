// The Hough stage: runs a bank of detectors for circles and lines on the edges in each cell.
#pragma once

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/obstacles/cells/view.h"
#include "kernels/obstacles/connectivity/view.h"
#include "kernels/obstacles/edges/view.h"
#include "kernels/obstacles/hough/view.h"
#include "kernels/range_image/view.h"
#include "tussock/detector.h"

namespace tussock {

struct Config;

/// All accumulators of a cell share this many words of a block's storage.
inline constexpr int kMaxHoughBinCount = 2048;
/// The upper bound of `CellConfig::max_voters`, at which the weight of a bin still fits in 15 bits.
inline constexpr int kMaxVoterCount = 255;

/// One detector's binned parameter space (u, v). Its central bin corresponds to the cell's centre and ray.
struct HoughAccumulator {
  int first_bin;  ///< Within the block's storage; a multiple of `kMaxLaneCount`.
  int bin_count;  ///< A multiple of `kMaxLaneCount`.
  int width;      ///< The number of bins along u.
  int center_u;
  int center_v;
  float bins_per_u;
  float bins_per_v;
};

struct HoughParams {
  int max_voter_count;
  /// Whether only every other cell is processed, in a 3D checkerboard. Cells overlap widely, so this is enough for the
  /// features of the learned classifier.
  bool uses_checkerboard;

  float radius_m[kCurvedDetectorCount];
  float max_edge_length_m[kCurvedDetectorCount];
  float parallel_cosine;  ///< The cosine of `HoughConfig::parallel_within_deg`.
  HoughAccumulator accumulators[kDetectorCount];
  int bin_count;  ///< Of all accumulators, with padding.

  const float* foliage_responses;  ///< `kResponseKnotCount` per detector.
  float solid_above_log_ratio;
};

/// `HoughView` documents the members.
struct HoughBuffers {
  CellEvidence* evidence;
  float* responses;
};

struct HoughStage {
  HoughParams params;
  HoughBuffers buffers;
};

struct HoughArgs {
  RangeImageView image;
  ConnectivityView connectivity;
  EdgeView edges;
  CellView cells;  ///< Its lattice is not read, so it may have been cleared.

  HoughParams params;
  HoughBuffers buffers;
};

/// Throws `Error` if `config` needs more than `kMaxHoughBinCount` bins.
void check_accumulator_size(const Config& config);

HoughStage create_hough_stage(const Config& config, int max_seed_count, MemoryResource& memory);

HoughView make_view(const HoughStage& stage);

void run_hough_detectors(CpuExecutor& executor, const HoughArgs& args);
void run_hough_detectors(CudaExecutor& executor, const HoughArgs& args);

}  // namespace tussock
