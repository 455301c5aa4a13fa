// The range image stage: projects a cloud into an image with one row per beam.
#pragma once

#include <span>

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/range_image/sweep_order.h"
#include "kernels/range_image/view.h"
#include "tussock/beam_layout.h"

namespace tussock {

/// One block processes a chunk of consecutive points.
inline constexpr int kChunkBits = 11;
inline constexpr int kChunkPointCount = 1 << kChunkBits;

/// Where rings start within one chunk of points.
struct ChunkWraps {
  static constexpr int kCapacity = 120;  ///< A chunk with more wraps is not in sweep order.

  int first_progress;  ///< Of the first return, along its ring; negative if the chunk has no return.
  int last_progress;
  int net_wrap_count;  ///< Forward minus backward wraps.
  int wrap_count;
  int wraps[kCapacity];  ///< Twice the point's index in the chunk, plus one for a forward wrap.
};

struct RangeImageParams {
  ImageShape shape;
  int max_point_count;
  RobotBody body;

  RowSource row_source;
  SweepOrder sweep_order;  ///< For `RowSource::kSweepOrder`.
  const int* ring_to_row;  ///< For `RowSource::kRingField`: `kRingIdCount` entries, negative for an unknown ring.

  ElevationTable elevation_table;

  // Per row.
  const float* row_elevations;        ///< As in `RangeImageView`.
  const float* row_upper_elevations;  ///< As in `RangeImageView`.
  const float* row_sines;
  const float* sine_tolerances;  ///< How far from its row a distant point may lie and still fit.
  const float* column_shifts;    ///< As in `RangeImageView`.

  float offset_tolerance_m;  ///< Added to the tolerance of a point at any range.
};

/// `RangeImageView` documents the members that it shares.
struct RangeImageBuffers {
  float* x;
  float* y;
  float* z;
  float* range;
  int* pixel_to_point;
  int* point_to_pixel;
  float* point_ranges;
  ChunkWraps* chunk_wraps;  ///< For `RowSource::kSweepOrder`.
};

struct RangeImageStage {
  RangeImageParams params;
  RangeImageBuffers buffers;
};

/// The argument of the stage's entry function and of its kernels.
struct RangeImageArgs {
  const ScanInput* scan;

  RangeImageParams params;
  RangeImageBuffers buffers;
  RangeImageCounters* counters;
};

/// How the points of one lidar are assigned to rows and columns.
struct RangeImageLayout {
  const BeamLayout& beams;
  std::span<const int> ring_to_row;      ///< For `RowSource::kRingField`.
  bool has_sharp_rings;                  ///< For `RowSource::kRingField`: points lie exactly at their ring's elevation.
  SweepOrder sweep_order;                ///< For `RowSource::kSweepOrder`.
  std::span<const float> column_shifts;  ///< One per row if the azimuths are regular, else empty.
};

/// `max_point_count` must be a multiple of `kMaxLaneCount`.
RangeImageStage create_range_image_stage(const RangeImageLayout& layout, const RobotBody& body, int max_point_count,
                                         MemoryResource& memory);

RangeImageView make_view(const RangeImageStage& stage, const ScanInput* scan, const RangeImageCounters* counters);

void build_range_image(CpuExecutor& executor, const RangeImageArgs& args);
void build_range_image(CudaExecutor& executor, const RangeImageArgs& args);

}  // namespace tussock
