// Predicts the class probabilities of both sensors' samples.
#if defined(TUSSOCK_TERRAIN_CLASSIFIER_CLASSIFY_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CLASSIFIER_CLASSIFY_CELLS_INL_H
#undef TUSSOCK_TERRAIN_CLASSIFIER_CLASSIFY_CELLS_INL_H
#else
#define TUSSOCK_TERRAIN_CLASSIFIER_CLASSIFY_CELLS_INL_H
#endif

#include "kernels/common/forest-inl.h"
#include "kernels/common/math-inl.h"
#include "kernels/terrain/classifier/gaussians-inl.h"
#include "kernels/terrain/classifier/policy.h"
#include "kernels/terrain/classifier/sample_tile-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_classifier {

/// Converts the margins of the `kLaneCount` samples from index `i` of the tile to probabilities.
TUSSOCK_DEVICE_INLINE void apply_softmax(const SampleTile& tile, int i) {
  const int capacity = tile.samples.capacity;
  const int end = tile.model.forest.output_count * capacity;
  const float* margins = tile.get_margins(0, i);
  float* probabilities = tile.get_probabilities(0, i);
  Floats max_margin = -3e38F;
  for (int offset = 0; offset < end; offset += capacity) max_margin = max(max_margin, load(margins + offset));
  Floats total = 0.0F;
  for (int offset = 0; offset < end; offset += capacity) {
    const Floats odds = exp2_approx((load(margins + offset) - max_margin) * float{kLog2OfE});
    store(probabilities + offset, odds);
    total = total + odds;
  }
  for (int offset = 0; offset < end; offset += capacity)
    store(probabilities + offset, load(probabilities + offset) / total);
}

/// Mixes the network's probabilities into the forest's, for the `kLaneCount` samples from index `i` of the tile. The
/// result has an output for every class.
TUSSOCK_DEVICE_INLINE void blend_network_probabilities(const TerrainClassifierArgs& args, const SampleTile& tile,
                                                       int i) {
  const int sample = tile.first_sample + i;
  const Floats weight =
      zero_unless(load(args.network.has_probabilities + sample) > 0, Floats(args.params.network_weight));
  int forest_output = tile.model.forest.output_count;
  // A class's forest output never has a higher index than the class, so this order overwrites none before it is read.
  for (int class_index = args.params.class_count - 1; class_index >= 0; --class_index) {
    Floats probability = weight * load(args.network.probabilities + class_index * tile.samples.capacity + sample);
    if ((tile.model.class_mask >> class_index & 1U) != 0)
      probability = probability + (1.0F - weight) * load(tile.get_probabilities(--forest_output, i));
    store(tile.get_probabilities(class_index, i), probability);
  }
}

/// An item is a tile of samples: first those of the lidar, then those of the cameras.
struct ClassifyTerrainCellsKernel {
  static constexpr int kThreadCount = KernelPolicy<TerrainClassifierStage, kProcessor>::kTileThreadCount;
  using Shared = LeafTotals;

  static int get_capacity(const TerrainClassifierArgs& args) {
    return (args.lidar_samples.capacity + args.image_samples.capacity) / kTileSampleCount;
  }

  static TUSSOCK_DEVICE_INLINE int get_count(const TerrainClassifierArgs& args) {
    return get_tile_count(*args.lidar_samples.sample_count) + get_tile_count(*args.image_samples.sample_count);
  }

  static TUSSOCK_DEVICE_INLINE void run(const TerrainClassifierArgs& args, const Block& block, Shared& totals,
                                        int item) {
    const int lidar_tile_count = get_tile_count(*args.lidar_samples.sample_count);
    const bool is_lidar = item < lidar_tile_count;
    const SampleTile tile{is_lidar ? args.lidar_samples : args.image_samples,
                          is_lidar ? args.params.lidar : args.params.image,
                          is_lidar ? args.buffers.lidar : args.buffers.image,
                          (is_lidar ? item : item - lidar_tile_count) * kTileSampleCount};
    const bool uses_network = !is_lidar && *args.network.is_present;
    if (tile.first_sample == 0 && block.thread_index() == 0) write_class_mask(args, is_lidar, uses_network);
    if (tile.model.forest.output_count > 0) predict_with_model(args, block, tile, totals);
    for (int i = block.first_lane(); i < kTileSampleCount && uses_network; i += block.kLaneStride)
      blend_network_probabilities(args, tile, i);
  }

  static TUSSOCK_DEVICE_INLINE void write_class_mask(const TerrainClassifierArgs& args, bool is_lidar,
                                                     bool uses_network) {
    const TerrainClassifierParams& params = args.params;
    if (!is_lidar) {
      args.counters->image_class_mask =
          uses_network ? ~0U >> (kMaxTerrainClasses - params.class_count) : params.image.class_mask;
      return;
    }
    const float height_m = max(args.ground->lidar_height_m, 0.0F);
    if (height_m >= params.lidar_domain.min_height_m && height_m <= params.lidar_domain.max_height_m)
      args.counters->lidar_class_mask = params.lidar.class_mask;
  }

  /// Collective.
  static TUSSOCK_DEVICE_INLINE void predict_with_model(const TerrainClassifierArgs& args, const Block& block,
                                                       const SampleTile& tile, Shared& totals) {
    if (args.params.predicts_with_gaussians) {
      compute_log_likelihoods(block, tile);
    } else {
      for (int output = 0; output < tile.model.forest.output_count; ++output) {
        predict_tile(block, tile.model.forest, output, tile.get_features(0), totals, tile.get_margins(output, 0));
      }
    }
    for (int i = block.first_lane(); i < kTileSampleCount; i += block.kLaneStride) {
      apply_softmax(tile, i);
      if (tile.model.ood_energy > 0) discount_out_of_distribution(tile, i);
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_classifier
TUSSOCK_END_TARGET

#endif
