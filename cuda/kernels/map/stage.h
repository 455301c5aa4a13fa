// The map stage: a scan marks the cells that it observes, and then each cell combines its marks with its previous
// state.
#pragma once

#include <cstdint>

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/ground/view.h"
#include "kernels/map/counters.h"
#include "kernels/map/layers.h"
#include "kernels/map/placement.h"
#include "kernels/obstacles/labels/view.h"
#include "kernels/obstacles/local_features/view.h"
#include "kernels/range_image/view.h"
#include "kernels/terrain/crf/view.h"
#include "tussock/config.h"

namespace tussock {

/// The size of a terrain id in the map's packed words.
inline constexpr int kTerrainIdBits = 6;

/// How a point's score counts as evidence for a solid inside passable foliage.
struct ScoreEvidence {
  float min_certain_score;  ///< From this score, a solid label is lethal at once.
  float weight_per_m;       ///< Scales the weight of other solid labels, per metre of the object's extent.
  float opacity_per_score;
};

struct MapParams {
  // As in `RobotConfig` and `MapConfig`.
  float half_length_m;
  float half_width_m;
  float height_m;
  float clearance_m;
  float max_slope_deg;
  float max_step_m;
  float max_gap_m;
  float max_foliage_height_m;
  float max_distance_to_ground_m;  ///< `MapConfig::max_unseen_m`
  float free_lasts_s;
  ScoreEvidence score_evidence;

  /// By terrain id, or null if no class has a cost. The cost of id 0 is `kUnknownCost` if any class is lethal.
  const int* terrain_costs;
};

/// The buffers of one lidar. The map itself is a `RollingMap`.
struct MapStageBuffers {
  std::uint8_t* pixel_ground_kinds;  ///< A channel of `GroundKind` values.

  /// A `GroundMark` per cell, with `2 * kMaxLaneCount` readable cells before and after. Solids and foliage are marked
  /// directly in the current `MapBuffer`.
  int* ground_marks;
  /// Per cell, the max opacity of the returns. Null unless the method is learned and the robot may push through
  /// foliage.
  int* opacity_marks;
};

struct MapStage {
  MapParams params;
  MapStageBuffers buffers;
};

/// The argument of the stage's entry functions and of its kernels.
struct MapArgs {
  RangeImageView image;
  GroundView ground;
  // `prepare_map` reads none of these three.
  LabelView labels{};
  LocalFeatureView local_features{};  ///< Zeroed unless the method is `Method::kLearned`.
  TerrainView terrain{};              ///< Zeroed without a terrain model.
  const MapPlacement* placement;

  MapParams params;
  MapStageBuffers buffers;
  MapCounters* counters;
  RollingMap map;
  MapOutputs outputs;
};

/// Returns a zeroed stage if `map` is disabled. `config.terrain.model` must be resolved: null exactly if terrain is
/// off.
MapStage create_map_stage(const Config& config, const ImageShape& shape, const RollingMap& map, MemoryResource& memory);

/// Clears the marks and the outputs, and classifies the ground pixels. Both entry functions require an enabled map.
void prepare_map(CpuExecutor& executor, const MapArgs& args);
void prepare_map(CudaExecutor& executor, const MapArgs& args);

/// Adds the scan to the map and writes the outputs. It must follow `prepare_map`.
void update_map(CpuExecutor& executor, const MapArgs& args);
void update_map(CudaExecutor& executor, const MapArgs& args);

}  // namespace tussock
