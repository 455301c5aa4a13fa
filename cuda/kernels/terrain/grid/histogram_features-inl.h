// The lidar features of Laible et al. (2013): statistics and a histogram of a cell's heights, and of its intensities.
#if defined(TUSSOCK_TERRAIN_GRID_HISTOGRAM_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_HISTOGRAM_FEATURES_INL_H
#undef TUSSOCK_TERRAIN_GRID_HISTOGRAM_FEATURES_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_HISTOGRAM_FEATURES_INL_H
#endif

#include <cstdint>

#include "kernels/common/forest-inl.h"
#include "kernels/terrain/grid/cell_features-inl.h"
#include "kernels/terrain/grid/features.h"
#include "kernels/terrain/grid/level_statistics-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// `kEdges` are the first level of each bin but the lowest.
template <int... kEdges>
struct LevelHistogram {
  static_assert(sizeof...(kEdges) == kLevelBinCount - 1);

  LevelStatistics statistics;
  Ints tail_counts[kLevelBinCount - 1];  ///< The number of points at or above each edge.

  static TUSSOCK_DEVICE_INLINE LevelHistogram make_empty() {
    return {LevelStatistics::make_empty(), {0, 0, 0, 0, 0, 0, 0}};
  }

  template <class GetLevel>
  TUSSOCK_DEVICE_INLINE void add(const PointBatch& batch, const GetLevel& get_level) {
    statistics.add(batch, get_level);
    for (const Ints word : batch.words) {
      int edge = 0;
      (increment_if(get_level(PointFeatures{word}) > kEdges - 1, tail_counts[edge++]), ...);
    }
  }

  TUSSOCK_DEVICE_INLINE void write_features(Ints point_count, std::uint8_t* features) const {
    constexpr float kDeviationGain = 4;
    const Floats inverse_count = 1.0F / to_float(max(point_count, Ints(1)));
    const auto set_feature = [&](int feature, Ints value) { store(features + feature * kTileSampleCount, value); };
    set_feature(kMinLevel, statistics.min_level);
    set_feature(kMaxLevel, statistics.max_level);
    set_feature(kLevelRange, statistics.compute_level_range());
    set_feature(kMeanLevel, round_to_byte(to_float(statistics.sum) * inverse_count));
    set_feature(kLevelDeviation, round_to_byte(statistics.compute_scaled_deviation(point_count) * inverse_count *
                                               float{kDeviationGain}));
    TUSSOCK_UNROLL
    for (int bin = 0; bin < kLevelBinCount; ++bin) {
      const Ints count =
          (bin == 0 ? point_count : tail_counts[bin - 1]) - (bin == kLevelBinCount - 1 ? Ints(0) : tail_counts[bin]);
      set_feature(kFirstLevelBin + bin, round_to_byte(to_float(count) * (inverse_count * 255.0F)));
    }
  }
};

/// A feature set for `ExtractCellFeaturesKernel`.
struct HistogramFeatures {
  /// The edges lie at about -2, -0.6, 0.6, 2, 4, 8 and 20 cm.
  using HeightHistogram =
      LevelHistogram<kBaseHeightLevel - 5, kBaseHeightLevel - 1, kBaseHeightLevel + 2, kBaseHeightLevel + 6,
                     kBaseHeightLevel + 11, kBaseHeightLevel + 21, kBaseHeightLevel + 52>;
  /// The edges run from about a quarter of `kMedianIntensityLevel` to twice that level, and are densest around it.
  using IntensityHistogram = LevelHistogram<15, 37, 53, 67, 79, 95, 125>;

  struct Accumulator {
    HeightHistogram heights;
    IntensityHistogram intensities;

    TUSSOCK_DEVICE_INLINE void add(const PointBatch& batch) {
      heights.add(batch, [](PointFeatures point) { return point.height(); });
      intensities.add(batch, [](PointFeatures point) { return point.intensity(); });
    }
    TUSSOCK_DEVICE_INLINE void carry() {
      heights.statistics.carry();
      intensities.statistics.carry();
    }
  };
  struct Shared {};

  static TUSSOCK_DEVICE_INLINE void extract_features(const TerrainGridArgs& args, const Block& block,
                                                     Shared& /*shared*/, const Band& band) {
    band.for_each_sample(block, [&](Ints /*cell*/, Ints first_run, int sample) {
      Accumulator accumulator{HeightHistogram::make_empty(), IntensityHistogram::make_empty()};
      const Ints point_count = accumulate_points(args.buffers, first_run, accumulator);
      std::uint8_t* features = get_sample_features(args.buffers.samples, sample);
      store(features, min(point_count, Ints(255)));
      accumulator.heights.write_features(point_count, features + kTileSampleCount);
      accumulator.intensities.write_features(point_count, features + (1 + kLevelFeatureCount) * kTileSampleCount);
    });
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
