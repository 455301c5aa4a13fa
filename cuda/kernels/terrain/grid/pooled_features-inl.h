// The pooled features: means over the 4 x 3, 12 x 9 and 20 x 21 cells around each strip row.
#if defined(TUSSOCK_TERRAIN_GRID_POOLED_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_POOLED_FEATURES_INL_H
#undef TUSSOCK_TERRAIN_GRID_POOLED_FEATURES_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_POOLED_FEATURES_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/terrain/grid/common-inl.h"
#include "kernels/terrain/grid/features.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// An item is a band, and a lane is a strip row. Pool `n` extends `n` strips to each side. The box filter is separable:
/// it sums along the strips first, and then across them.
struct PoolStripRowsKernel {
  static constexpr int kThreadCount = Policy::kStripThreadCount;
  static_assert(kMaxPoolStripRadius <= kMaxLaneCount);

  struct Shared {
    int strip_sums[kLidarPoolCount][kStripRowSumCount][kMaxLaneCount + kMaxBandStripRowCount + kMaxLaneCount];
  };

  static TUSSOCK_HOST_DEVICE int get_capacity(const TerrainGridArgs& args) { return get_band_count(args.params); }

  static TUSSOCK_DEVICE_INLINE void run(const TerrainGridArgs& args, const Block& block, Shared& shared, int band) {
    const TerrainGridParams& params = args.params;
    const StripBuffers& strips = args.buffers.strips;
    const int first = band * params.rows_per_band * params.strip_stride;
    const int size = min(params.rows_per_band * params.strip_stride, params.strip_row_count - first);
    for (int i = block.first_lane(); i < kMaxLaneCount + size + kMaxLaneCount; i += block.kLaneStride) {
      const int strip_row = first + i - kMaxLaneCount;
      for (int word = 0; word < kStripRowSumCount; ++word)
        sum_along_strip(strips.sums[word] + strip_row, params.strip_stride, shared, word, i);
    }
    block.sync();
    for (int i = block.first_lane(); i < size; i += block.kLaneStride) {
      if (!any(load(strips.sums[kCellCountSum] + first + i) > 0)) continue;
      int* means = strips.feature_words + first + i;
      store(means, compute_pool_means<0>(shared, kMaxLaneCount + i));
      store(means + params.strip_row_count, compute_pool_means<1>(shared, kMaxLaneCount + i));
      store(means + 2 * params.strip_row_count, compute_pool_means<2>(shared, kMaxLaneCount + i));
    }
  }

  static TUSSOCK_DEVICE_INLINE void sum_along_strip(const int* center, int stride, Shared& shared, int word, int i) {
    Ints sum = load(center);
    const auto extend_to_pool = [&](int pool, int first_radius, int last_radius) {
      for (int radius = first_radius; radius <= last_radius; ++radius)
        sum = sum + (load(center - radius * stride) + load(center + radius * stride));
      store(shared.strip_sums[pool][word] + i, sum);
    };
    extend_to_pool(0, 1, 1);
    extend_to_pool(1, 2, 4);
    extend_to_pool(2, 5, kMaxPoolRowRadius);
  }

  /// Returns all `PooledFeature`s of a pool as one word.
  template <int kPool>
  static TUSSOCK_DEVICE_INLINE Ints compute_pool_means(const Shared& shared, int i) {
    const auto sum_across_strips = [&](int word, int shift) {
      Ints total = 0;
      for (int offset = -kPool; offset <= kPool; ++offset)
        total = total + (load(shared.strip_sums[kPool][word] + i + offset) >> shift & 0xFFFF);
      return to_float(total);
    };
    const Floats inverse_cell_count = 1.0F / max(sum_across_strips(kCellCountSum, 0), Floats(1.0F));
    const auto pack_mean = [&](int feature) {
      return round_to_byte(sum_across_strips(feature / 2, feature % 2 * 16) * inverse_cell_count) << 8 * feature;
    };
    return pack_mean(kPooledIntensity) | pack_mean(kPooledRoughness) | pack_mean(kPooledIntensityChange) |
           pack_mean(kPooledHeightVariation);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
