// The learned classifier: summarizes the local features of each cell, classifies the cells with one forest and
// the network stage, smooths the results, and refines uncertain pixels with a second forest.
#pragma once

#include <cstdint>

#include "kernels/common/executors.h"
#include "kernels/common/forest.h"
#include "kernels/common/memory_resource.h"
#include "kernels/ground/view.h"
#include "kernels/obstacles/cells/view.h"
#include "kernels/obstacles/connectivity/view.h"
#include "kernels/obstacles/features.h"
#include "kernels/obstacles/hough/view.h"
#include "kernels/obstacles/local_features/view.h"
#include "kernels/obstacles/network/view.h"
#include "kernels/obstacles/predictions.h"
#include "kernels/range_image/view.h"
#include "kernels/range_noise/view.h"

namespace tussock {

struct ObstacleConfig;
struct ObstacleModel;

/// The sums that a region holds over its cells.
struct RegionChannel {
  enum Index {
    kCellCount,
    kMemberCount,        ///< Sampled members only.
    kStraightness,       ///< The response of `kParallelLineDetector`, in the unit of a local feature's sum.
    kFirstLocalFeature,  ///< The remaining channels are the sums of the first local features.
  };
};
inline constexpr int kRegionChannelCount = 8;

/// Regions have two bands of height, so that tree crowns are separate from what is below them.
inline constexpr int kRegionBandCount = 2;

enum RegionScale { kFineRegions, kCoarseRegions, kRegionScaleCount };

/// A square grid of vertical columns, the regions. The lidar is at the centre, and the border regions stay empty.
struct RegionGrid {
  float regions_per_m;
  int regions_per_side;
};

/// The words of a cell's summary, which describes a sample of its members. Summaries are tiled like forest samples.
struct SummaryField {
  enum Index {
    kMemberCount,
    kFeatureSums,  ///< The first of the words of `LocalFeatureSums`.
    /// The bits of a float: the number of pixels that each sampled member represents.
    kPixelsPerMember = kFeatureSums + LocalFeature::kCount / 2,
    kRegions,  ///< The seed's region at each `RegionScale`.
    kBasicCount = kRegions + int{kRegionScaleCount},

    // Moments of the members' offsets from the seed, in position steps.
    kSumX = kBasicCount,
    kSumY,
    kSumZ,
    kSumXX,
    kSumYY,
    kSumZZ,
    kSumXY,
    kCoreMemberCount,  ///< The members in the seed's voxel.
    kCoreFeatureSums,  ///< As `kFeatureSums`, for the first word of local features.
    kExtendedCount = kCoreFeatureSums + kLocalFeaturesPerWord / 2
  };
};

/// What a pixel needs from its cell. The alignment lets one load read it.
struct alignas(16) CellPrediction {
  float seed_z;
  float log_odds;       ///< Smoothed over the adjacent cells.
  float slender_boost;  ///< Added to the log odds of the cell and of its pixels.
  int attributes;       ///< `CellFeature::kRoughness` in the lowest byte, and the flags below.
};
/// The cell or its surroundings have enough returns for the label foliage.
inline constexpr int kCellHasEvidenceFlag = 1 << 8;
inline constexpr int kCellIsFlatFlag = 1 << 9;
/// The pixel forest refines the cell's pixels.
inline constexpr int kCellIsUncertainFlag = 1 << 10;

struct LearnedParams {
  RegionGrid region_grids[kRegionScaleCount];

  bool uses_network;
  float sampling_factor;  ///< Scales the number of pixels that a summary samples.

  // Expensive features are zero unless the model reads them.
  int summary_field_count;  ///< `SummaryField::kExtendedCount` for core and spread features, else `kBasicCount`.
  bool uses_regions;        ///< For the features from `CellFeature::kRegionCellCount` on.
  bool uses_wide_window;    ///< For `PixelFeature::kWideEqualCount` and the next two.

  ForestView cell_forest;
  ForestView pixel_forest;  ///< It has no outputs if the model has no pixel forest.

  // As in `ObstacleModel`.
  float center_weight;
  float adjacent_weight;
  float slender_weight;
  float gain;
  float offset;

  float solid_above_probability;
};

struct LearnedBuffers {
  int* region_sums[kRegionScaleCount];  ///< `kRegionChannelCount` per region. All zeros between frames.

  // Per seed.
  SampleBuffers cell_samples;  ///< It has features only for a network, or if `ObstacleConfig::keep_samples` is set.
  int* summaries;
  int* attributes;  ///< `CellPrediction::attributes`, without the flags that the smoothing adds.
  CellPrediction* cell_predictions;

  // What a cell contributes to the smoothing of its neighbours, indexed by its lattice entry. Element 0 stays zero.
  int* solid_votes;  ///< Null with a network, which has its own.
  int* flatness_votes;

  int* uncertain_runs;  ///< The first pixel of each run that has an uncertain pixel, in no fixed order.
  /// Null unless `ObstacleConfig::keep_samples` is set: a channel per `PixelFeature`, then one that is 1 where refined.
  std::uint8_t* pixel_samples;

  // As in `PredictionView`.
  VoxelPrediction* voxel_predictions;
  int* pixel_labels;
  float* pixel_scores;
};

/// All are zero when a frame starts.
struct LearnedCounters {
  int uncertain_run_count;
  SceneCounters scene;
};

struct LearnedStage {
  LearnedParams params;
  LearnedBuffers buffers;
};

struct LearnedArgs {
  RangeImageView image;
  GroundView ground;
  ConnectivityView connectivity;
  CellView cells;
  LocalFeatureView local_features;
  HoughView hough;  ///< Optional.
  RangeNoiseView noise;
  NetworkView network;  ///< Optional.

  LearnedParams params;
  LearnedBuffers buffers;
  LearnedCounters* counters;
};

/// Returns whether `model` reads a feature that needs the edge stage or the Hough stage.
bool uses_edge_features(const ObstacleModel& model);

/// `obstacles.model` must not be null.
LearnedStage create_learned_stage(const ObstacleConfig& obstacles, const ImageShape& shape, int max_seed_count,
                                  MemoryResource& memory);

PredictionView make_view(const LearnedStage& stage, const LearnedCounters* counters);

/// Writes `LearnedBuffers::cell_samples`. It reads neither `noise` nor `network`.
void classify_cells(CpuExecutor& executor, const LearnedArgs& args);
void classify_cells(CudaExecutor& executor, const LearnedArgs& args);

/// Writes the predictions, after `classify_cells`.
void classify_pixels(CpuExecutor& executor, const LearnedArgs& args);
void classify_pixels(CudaExecutor& executor, const LearnedArgs& args);

/// Zeroes the region sums for the next frame, at any time after `classify_cells`.
void clear_region_sums(CpuExecutor& executor, const LearnedArgs& args);
void clear_region_sums(CudaExecutor& executor, const LearnedArgs& args);

}  // namespace tussock
