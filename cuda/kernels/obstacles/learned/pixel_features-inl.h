// Computes the `PixelFeature` values.
#if defined(TUSSOCK_OBSTACLES_LEARNED_PIXEL_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LEARNED_PIXEL_FEATURES_INL_H
#undef TUSSOCK_OBSTACLES_LEARNED_PIXEL_FEATURES_INL_H
#else
#define TUSSOCK_OBSTACLES_LEARNED_PIXEL_FEATURES_INL_H
#endif

#include <cstdint>

#include "kernels/obstacles/connectivity/view-inl.h"
#include "kernels/obstacles/learned/cell_predictions-inl.h"
#include "kernels/obstacles/learned/feature_sums-inl.h"
#include "kernels/obstacles/local_features/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::learned {

/// The channel indices of the two halves of `kShortLaneCount` pixels, which may lie in different runs.
struct PixelHalves {
  int lower, upper;
};

/// Writes three features: the number of beams in a window whose horizontal range is within `tolerance_m` of the
/// pixel's, more than twice that behind it, and more than twice that in front. Grass in front of a rock hides the
/// rock's smoothness, but no beam ends behind the rock.
template <int kRowRadius, int kColumnRadius, int kColumnStride>
TUSSOCK_DEVICE_INLINE void write_depth_counts(const LearnedArgs& args, PixelHalves pixels, float tolerance_m,
                                              std::uint8_t* counts) {
  const auto load_range = [&](int offset) {
    return load_halves(args.local_features.horizontal_range + pixels.lower + offset,
                       args.local_features.horizontal_range + pixels.upper + offset);
  };
  const int tolerance = round_to_position_steps(tolerance_m, args.local_features.steps_per_m);
  const Shorts center_range = load_range(0);
  Shorts equal_count = broadcast_short(0);
  Shorts behind_count = equal_count;
  Shorts front_count = equal_count;
  for (int row = -kRowRadius; row <= kRowRadius; ++row) {
    TUSSOCK_UNROLL
    for (int column = -kColumnRadius; column <= kColumnRadius; ++column) {
      const Shorts depth = load_range(row * args.image.shape.stride + column * kColumnStride) - center_range;
      increment_if(abs(depth) < broadcast_short(tolerance), equal_count);
      increment_if(broadcast_short(2 * tolerance) < depth, behind_count);
      increment_if(depth < broadcast_short(-2 * tolerance), front_count);
    }
  }
  store(counts, equal_count);
  store(counts + kTileSampleCount, behind_count);
  store(counts + 2 * kTileSampleCount, front_count);
}

/// Writes the features from `PixelFeature::kNearEqualCount` to `kColumnFrontCount`, for `kShortLaneCount` pixels.
TUSSOCK_DEVICE_INLINE void write_depth_features(const LearnedArgs& args, PixelHalves pixels, std::uint8_t* samples) {
  const auto get_output = [samples](int feature) { return samples + feature * kTileSampleCount; };
  write_depth_counts<1, 2, 1>(args, pixels, 0.05F, get_output(PixelFeature::kNearEqualCount));
  if (args.params.uses_wide_window) {
    write_depth_counts<2, 2, 3>(args, pixels, 0.1F, get_output(PixelFeature::kWideEqualCount));
  } else {
    for (int i = 0; i < kCountsPerDepthWindow; ++i)
      store(get_output(PixelFeature::kWideEqualCount + i), broadcast_short(0));
  }
  // The row window responds to logs and rails, and the column window to trunks and poles.
  write_depth_counts<0, 7, 2>(args, pixels, 0.08F, get_output(PixelFeature::kRowEqualCount));
  write_depth_counts<kHaloRowCount, 0, 1>(args, pixels, 0.04F, get_output(PixelFeature::kColumnEqualCount));
}

/// Writes all but the depth features, for `kLaneCount` pixels. The means of the local features cover the pixels on the
/// same surface among three rows and the column offsets -3, -1, 0, 1 and 3.
TUSSOCK_DEVICE_INLINE void write_surface_features(const LearnedArgs& args, int index, const CellPredictions& cell,
                                                  std::uint8_t* samples) {
  constexpr float kMaxSurfaceDepthM = 0.15F;
  const LocalFeatureView& local_features = args.local_features;
  const Floats range_m = load(args.image.range + index);
  WordAccumulator roughness;
  WordAccumulator shape;
  Ints pixel_count = 0;
  for (int row = -1; row <= 1; ++row) {
    TUSSOCK_UNROLL
    for (int column = -2; column <= 2; ++column) {
      const int i = index + row * args.image.shape.stride + column * (abs(column) + 1) / 2;
      const Mask is_same_surface =
          abs(load(args.image.range + i) - range_m) < kMaxSurfaceDepthM && is_object_pixel(args.connectivity, i);
      increment_if(is_same_surface, pixel_count);
      roughness.add(is_same_surface, load(local_features.words[0] + i));
      shape.add(is_same_surface, load(local_features.words[1] + i));
    }
  }
  const LocalFeatureSums sums{{roughness.get_pair(0), roughness.get_pair(1), roughness.get_pair(2),
                               roughness.get_pair(3), shape.get_pair(0), shape.get_pair(1), shape.get_pair(2),
                               shape.get_pair(3)}};
  write_local_feature_means<LocalFeature::kCount>(sums, pixel_count, samples, PixelFeature::kHasNeighbors);
  write_sampling_features<PixelFeature>(local_features, load(args.ground.height + index), range_m, samples);
  write_feature(samples, PixelFeature::kSurfacePixelCount, to_float(pixel_count));
  write_feature(samples, PixelFeature::kCellRoughness, to_float(cell.attributes & 0xFF));
  write_feature(samples, PixelFeature::kCellLogOdds, cell.log_odds * 24.0F + 160.0F);
  write_feature(samples, PixelFeature::kCellSlenderness,
                sqrt(cell.slender_boost * (1 / args.params.slender_weight)) * 255.0F);
}

}  // namespace tussock::TUSSOCK_TARGET::learned
TUSSOCK_END_TARGET

#endif
