// Copies the pooled and the kerb features of each strip row to the samples of its cells.
#if defined(TUSSOCK_TERRAIN_GRID_STRIP_ROW_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_STRIP_ROW_FEATURES_INL_H
#undef TUSSOCK_TERRAIN_GRID_STRIP_ROW_FEATURES_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_STRIP_ROW_FEATURES_INL_H
#endif

#include <cstdint>

#include "kernels/common/forest-inl.h"
#include "kernels/terrain/grid/common-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// An item is a tile of samples.
struct GatherStripRowFeaturesKernel {
  static constexpr int kThreadCount = Policy::kSampleTileThreadCount;
  struct Shared {};

  static int get_capacity(const TerrainGridArgs& args) { return args.buffers.samples.capacity / kTileSampleCount; }
  static TUSSOCK_DEVICE_INLINE int get_count(const TerrainGridArgs& args) {
    return get_tile_count(args.counters->sample_count);
  }

  static TUSSOCK_DEVICE_INLINE void run(const TerrainGridArgs& args, const Block& block, Shared& /*shared*/, int tile) {
    const StripBuffers& strips = args.buffers.strips;
    const int first_sample = tile * kTileSampleCount;
    std::uint8_t* features =
        get_sample_features(args.buffers.samples, first_sample) + kSurfaceFeatureCount * kTileSampleCount;
    for (int i = block.first_lane(); i < kStripRowWordCount * kTileSampleCount; i += block.kLaneStride) {
      const int word = i / kTileSampleCount;
      const int sample = i % kTileSampleCount;
      const Ints bytes = gather(strips.feature_words + word * args.params.strip_row_count,
                                load(strips.sample_to_strip_row + first_sample + sample));
      for (int byte = 0; byte < 4 && 4 * word + byte < kStripRowFeatureCount; ++byte) {
        store(features + (4 * word + byte) * kTileSampleCount + sample, bytes >> 8 * byte & 255);
      }
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
