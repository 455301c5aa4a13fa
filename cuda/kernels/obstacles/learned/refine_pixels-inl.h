// Evaluates the pixel forest on uncertain pixels, so that a trunk or a rock inside foliage can differ from its cell.
#if defined(TUSSOCK_OBSTACLES_LEARNED_REFINE_PIXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LEARNED_REFINE_PIXELS_INL_H
#undef TUSSOCK_OBSTACLES_LEARNED_REFINE_PIXELS_INL_H
#else
#define TUSSOCK_OBSTACLES_LEARNED_REFINE_PIXELS_INL_H
#endif

#include <cstdint>

#include "kernels/common/forest-inl.h"
#include "kernels/obstacles/learned/label_pixels-inl.h"
#include "kernels/obstacles/learned/pixel_features-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::learned {

/// An item is a tile of runs from `LearnedBuffers::uncertain_runs`, so most samples are uncertain pixels.
struct RefinePixelsKernel {
  static constexpr int kThreadCount = Policy::kForestThreadCount;
  static constexpr int kRunsPerTile = kTileSampleCount / kCellRunColumnCount;
  struct Shared {
    std::uint8_t features[PixelFeature::kCount * kTileSampleCount];
    float margins[kTileSampleCount];
    LeafTotals totals;
  };

  static int get_capacity(const LearnedArgs& args) {
    return get_tile_count(args.image.shape.row_count * args.image.shape.column_count);
  }
  static TUSSOCK_DEVICE_INLINE int get_count(const LearnedArgs& args) {
    return get_tile_count(args.counters->uncertain_run_count * kCellRunColumnCount);
  }

  static TUSSOCK_DEVICE_INLINE void run(const LearnedArgs& args, const Block& block, Shared& shared, int tile) {
    const LearnedBuffers& buffers = args.buffers;
    const int sample_count =
        min(args.counters->uncertain_run_count * kCellRunColumnCount - tile * kTileSampleCount, kTileSampleCount);
    const auto get_pixel_index = [runs = buffers.uncertain_runs + tile * kRunsPerTile, sample_count](int sample) {
      return runs[min(sample, sample_count - 1) / kCellRunColumnCount] + (sample & (kCellRunColumnCount - 1));
    };
    // The label of an uncertain pixel is its negated lattice entry. Other pixels get cell 0, and their result is
    // ignored.
    const auto gather_cells = [&](Ints label) {
      return gather_cell_predictions(buffers.cell_predictions, max(-label - 1, Ints(0)));
    };

    // On a GPU, reversing the threads gives this loop to other warps than the next loop, so that the two overlap.
    const int reversed_thread = block.kThreadCount - 1 - block.thread_index();
    for (int i = reversed_thread * kShortLaneCount; i < kTileSampleCount; i += block.kThreadCount * kShortLaneCount) {
      write_depth_features(args, {get_pixel_index(i), get_pixel_index(i + kShortLaneCount / 2)}, shared.features + i);
    }
    for (int i = block.first_lane(); i < kTileSampleCount; i += block.kLaneStride) {
      write_surface_features(args, get_pixel_index(i), gather_cells(load(buffers.pixel_labels + get_pixel_index(i))),
                             shared.features + i);
      store(shared.features + PixelFeature::kRangeNoise * kTileSampleCount + i, Ints(args.noise.counters->feature));
      store(shared.features + PixelFeature::kIsGrid * kTileSampleCount + i,
            Ints(args.local_features.is_grid ? 255 : 0));
    }
    block.sync();
    for (int i = block.first_lane(); i < sample_count && buffers.pixel_samples != nullptr; i += block.kLaneStride) {
      for (int feature = 0; feature < PixelFeature::kCount; ++feature) {
        store(get_pixel_sample_channel(args, feature) + get_pixel_index(i),
              load(shared.features + feature * kTileSampleCount + i));
      }
    }
    const bool has_forest = args.params.pixel_forest.output_count > 0;
    if (has_forest) predict_tile(block, args.params.pixel_forest, 0, shared.features, shared.totals, shared.margins);

    for (int i = block.first_lane(); i < sample_count; i += block.kLaneStride) {
      int* label = buffers.pixel_labels + get_pixel_index(i);
      float* score = buffers.pixel_scores + get_pixel_index(i);
      const CellPredictions cell = gather_cells(load(label));
      const Floats log_odds = has_forest ? cell.log_odds + load(shared.margins + i) : cell.log_odds;
      const Predictions predictions = select_predictions(
          load(label) < 0, compute_predictions(args.params, cell, log_odds), {load(label), load(score)});
      store(label, predictions.label);
      store(score, predictions.score);
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::learned
TUSSOCK_END_TARGET

#endif
