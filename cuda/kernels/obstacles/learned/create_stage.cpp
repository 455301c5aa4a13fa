#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/common/forest_buffers.h"
#include "kernels/obstacles/learned/stage.h"
#include "tussock/config.h"
#include "tussock/obstacle_model.h"

namespace tussock {
namespace {

static_assert(CellFeature::kCount == ObstacleModel::kCellFeatureCount);
static_assert(PixelFeature::kCount == ObstacleModel::kPixelFeatureCount);

/// Returns whether `forest` splits on a feature from `first_feature` to `last_feature`, inclusive.
bool splits_on_any(const Forest& forest, int first_feature, int last_feature) {
  return std::ranges::any_of(forest.splits, [&](const Forest::Split& split) {
    // A split at the max threshold sends every sample the same way.
    return split.threshold < UINT8_MAX && split.feature >= first_feature && split.feature <= last_feature;
  });
}

/// Returns whether the cell forest or the network reads a `CellFeature` from `first_feature` to `last_feature`.
bool reads_cell_features(const ObstacleModel& model, int first_feature, int last_feature) {
  if (splits_on_any(model.cells, first_feature, last_feature)) return true;
  if (model.network.empty()) return false;
  constexpr int kInputCount = ObstacleModel::kCellFeatureCount + ObstacleModel::kShapeFeatureCount;
  const std::vector<std::int16_t>& weights = model.network.layers.front().weights;
  for (std::size_t row = 0; row < weights.size(); row += kInputCount) {
    for (int feature = first_feature; feature <= last_feature; ++feature) {
      if (weights[row + feature] != 0) return true;
    }
  }
  return false;
}

bool needs_extended_summary(const ObstacleModel& model) {
  return reads_cell_features(model, CellFeature::kCoreHasNeighbors, CellFeature::kCoreRowRoughness) ||
         reads_cell_features(model, CellFeature::kMinorSpread, CellFeature::kVerticalSpread);
}

}  // namespace

bool uses_edge_features(const ObstacleModel& model) {
  return reads_cell_features(model, CellFeature::kIsSteep, CellFeature::kEdgeLength) ||
         splits_on_any(model.pixels, PixelFeature::kIsSteep, PixelFeature::kEdgeLength) ||
         reads_cell_features(model, CellFeature::kCurvedResponse0, CellFeature::kParallelLineResponse) ||
         reads_cell_features(model, CellFeature::kFineStraightness, CellFeature::kFineStraightness) ||
         reads_cell_features(model, CellFeature::kCoarseStraightness, CellFeature::kCoarseStraightness);
}

LearnedStage create_learned_stage(const ObstacleConfig& obstacles, const ImageShape& shape, int max_seed_count,
                                  MemoryResource& memory) {
  constexpr float kRegionSidesM[kRegionScaleCount] = {0.7F, 2.1F};
  const ObstacleModel& model = *obstacles.model;
  LearnedParams params{};
  LearnedBuffers buffers{};

  for (int scale = 0; scale < kRegionScaleCount; ++scale) {
    const int side = 2 * (static_cast<int>(std::ceil(obstacles.max_range_m / kRegionSidesM[scale])) + 1);
    params.region_grids[scale] = {.regions_per_m = 1 / kRegionSidesM[scale], .regions_per_side = side};
    buffers.region_sums[scale] =
        memory.allocate<int>(std::size_t{kRegionBandCount} * side * side * kRegionChannelCount);
  }

  params.uses_network = !model.network.empty();
  // A network averages over neighbouring cells, so it needs fewer samples unless it reads their moments.
  params.sampling_factor = !params.uses_network || needs_extended_summary(model) ? 4 : 2.5F;
  params.uses_regions = !params.uses_network ||
                        reads_cell_features(model, CellFeature::kRegionCellCount, CellFeature::kCoarseStraightness);
  params.summary_field_count = needs_extended_summary(model) ? SummaryField::kExtendedCount : SummaryField::kBasicCount;
  const int kept_feature_count = obstacles.keep_samples || params.uses_network ? ObstacleModel::kCellFeatureCount : 0;
  buffers.cell_samples = allocate_samples(max_seed_count, kept_feature_count, ObstacleModel::kCellOutputCount, memory);
  const std::size_t capacity = buffers.cell_samples.capacity;
  buffers.summaries = memory.allocate<int>(capacity * params.summary_field_count);
  buffers.attributes = memory.allocate<int>(capacity);
  buffers.cell_predictions = memory.allocate<CellPrediction>(capacity);
  if (!params.uses_network) buffers.solid_votes = memory.allocate<int>(1 + capacity);
  buffers.flatness_votes = memory.allocate<int>(1 + capacity);
  buffers.uncertain_runs = memory.allocate<int>(shape.row_count * shape.column_count / kCellRunColumnCount);
  if (obstacles.keep_samples) {
    buffers.pixel_samples = memory.allocate<std::uint8_t>(std::size_t{PixelFeature::kCount + 1} * shape.channel_size);
  }

  params.cell_forest = upload_forest(model.cells, memory);
  params.pixel_forest = upload_forest(model.pixels, memory);
  params.uses_wide_window = splits_on_any(model.pixels, PixelFeature::kWideEqualCount, PixelFeature::kWideFrontCount);
  params.center_weight = model.center_weight;
  params.adjacent_weight = model.adjacent_weight;
  params.slender_weight = model.slender_weight;
  params.gain = model.gain;
  params.offset = model.offset;
  params.solid_above_probability = obstacles.solid_above_probability;

  buffers.voxel_predictions = memory.allocate<VoxelPrediction>(max_seed_count);
  buffers.pixel_labels = memory.allocate<int>(shape.channel_size);
  buffers.pixel_scores = memory.allocate<float>(shape.channel_size);
  return {params, buffers};
}

PredictionView make_view(const LearnedStage& stage, const LearnedCounters* counters) {
  return {.voxels = stage.buffers.voxel_predictions,
          .pixel_labels = stage.buffers.pixel_labels,
          .pixel_scores = stage.buffers.pixel_scores,
          .scene_prior = {&counters->scene, stage.params.solid_above_probability}};
}

}  // namespace tussock
