// Everything that a frame reads and writes. Only the schedule and the back ends see all of it; kernels never do.
#pragma once

#include <cstdint>

#include "kernels/ground/stage.h"
#include "kernels/map/stage.h"
#include "kernels/obstacles/stages.h"
#include "kernels/range_image/stage.h"
#include "kernels/range_noise/stage.h"
#include "kernels/terrain/stages.h"

namespace tussock {

/// What changes from frame to frame. It is in the back end's memory, so that one CUDA graph serves every frame.
struct FrameInput {
  ScanInput scan;
  CameraInputs cameras{};
  MapPlacement map_placement{};
  PointHistoryInput history{};
};

/// What the stages report about a frame. All counters are zero when the frame starts.
struct FrameCounters {
  RangeImageCounters range_image;
  RangeNoiseCounters range_noise;
  GroundCounters ground;
  CellCounters cells;
  LearnedCounters learned;
  LabelCounters labels;
  TerrainGridCounters terrain_grid;
  CameraCounters camera;
  TerrainClassifierCounters terrain_classifier;
  MapCounters map;
};

/// The arrays that the caller receives; `ResultArrays` documents them. Each is padded to a multiple of `kMaxLaneCount`.
struct ResultBuffers {
  std::uint8_t* point_labels;
  float* point_scores;
  std::uint8_t* point_terrain;

  // Per cell of the terrain grid.
  std::uint8_t* cell_terrain;
  std::uint8_t* cell_confidence;
  std::uint8_t* cell_obstacle;

  MapOutputs map;
};

/// The parameters and buffers of every stage. It changes only when the pipeline allocates.
struct FrameWorkspace {
  bool is_image_only;   ///< If so, frames have no scan, and `terrain` has the only stages.
  int max_point_count;  ///< A multiple of `kMaxLaneCount`.
  RangeImageStage range_image;
  GroundStage ground;
  ObstacleStages obstacles;
  TerrainStages terrain;
  MapStage map;
  RollingMap rolling_map;

  // The back end allocates these, since it transfers them. The host may take their members' addresses, but not read
  // them.
  const FrameInput* input;
  FrameCounters* counters;
  ResultBuffers results;
};

}  // namespace tussock
