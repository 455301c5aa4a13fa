// Sums local features over pixels, and converts the sums to the bytes that both forests split on.
#if defined(TUSSOCK_OBSTACLES_LEARNED_FEATURE_SUMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LEARNED_FEATURE_SUMS_INL_H
#undef TUSSOCK_OBSTACLES_LEARNED_FEATURE_SUMS_INL_H
#else
#define TUSSOCK_OBSTACLES_LEARNED_FEATURE_SUMS_INL_H
#endif

#include <cstdint>

#include "kernels/common/math-inl.h"
#include "kernels/common/sample_tile-inl.h"
#include "kernels/obstacles/learned/policy.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::learned {

using Policy = KernelPolicy<LearnedStage, kProcessor>;

/// 16-bit sums of local features, in pairs. Of the eight features of a word, feature f is paired with feature f + 4,
/// which is in the high half.
struct LocalFeatureSums {
  Ints pairs[LocalFeature::kCount / 2];
};
constexpr int kPairsPerWord = kLocalFeaturesPerWord / 2;

TUSSOCK_DEVICE_INLINE int get_pair_index(int feature) {
  return feature / kLocalFeaturesPerWord * kPairsPerWord + feature % kPairsPerWord;
}

template <class Integer>
TUSSOCK_DEVICE_INLINE Integer unpack_sum(Integer pair, int feature) {
  return feature % kLocalFeaturesPerWord < kPairsPerWord ? pair & 0xFFFF : pair >> 16;
}

TUSSOCK_DEVICE_INLINE Ints get_sum(const LocalFeatureSums& sums, int feature) {
  return unpack_sum(sums.pairs[get_pair_index(feature)], feature);
}

/// Sums one word of local features in bytes, over at most `kMaxTermCount` pixels.
class WordAccumulator {
 public:
  static constexpr int kMaxTermCount = 255 / kMaxLocalFeatureValue;

  // Starting from `INT32_MIN` avoids signed overflow in the top byte.
  TUSSOCK_DEVICE_INLINE WordAccumulator() : even_sums_(INT32_MIN), odd_sums_(INT32_MIN) {}

  TUSSOCK_DEVICE_INLINE void add(Mask active_mask, Ints word) {
    const Ints nibble_mask = bit_if(active_mask, 0x0F0F0F0F);
    even_sums_ = even_sums_ + (word & nibble_mask);
    odd_sums_ = odd_sums_ + (word >> 4 & nibble_mask);
  }

  /// Returns a pair in the layout of `LocalFeatureSums`. `index` is below `kPairsPerWord`.
  TUSSOCK_DEVICE_INLINE Ints get_pair(int index) const {
    return ((index % 2 == 0 ? even_sums_ : odd_sums_) ^ INT32_MIN) >> (index / 2 * 8) & 0x00FF00FF;
  }

 private:
  // NOLINTNEXTLINE(modernize-use-default-member-init): GCC compiles those without the target's instructions.
  Ints even_sums_, odd_sums_;
};

/// Returns the mean of a local feature, from 0 to 255, over the pixels whose flags add up to `flag_sum`. It is
/// regularized so that it is 127.5 without any pixel.
TUSSOCK_DEVICE_INLINE Floats compute_conditional_mean(Ints sum, Ints flag_sum) {
  return (to_float(sum) + 4.0F) * 255.0F / (to_float(flag_sum) + 8.0F);
}

/// Writes the means of the first `kFeatureCount` local features, from `first_output` on. The mean of a roughness
/// covers only the pixels that have the neighbours for it.
template <int kFeatureCount>
TUSSOCK_DEVICE_INLINE void write_local_feature_means(const LocalFeatureSums& sums, Ints pixel_count,
                                                     std::uint8_t* samples, int first_output) {
  const Floats to_mean = (255.0F / kMaxLocalFeatureValue) / to_float(max(pixel_count, Ints(1)));
  TUSSOCK_UNROLL
  for (int feature = 0; feature < kFeatureCount; ++feature) {
    const bool is_conditional = feature == LocalFeature::kRoughness || feature == LocalFeature::kIsSmooth ||
                                feature == LocalFeature::kFarRoughness || feature == LocalFeature::kRowRoughness;
    const Ints sum = get_sum(sums, feature);
    write_feature(
        samples, first_output + feature,
        is_conditional
            ? compute_conditional_mean(
                  sum, get_sum(sums, feature == LocalFeature::kIsSmooth ? LocalFeature::kHasNeighbors : feature - 1))
            : to_float(sum) * to_mean);
  }
}

/// Writes the height and the beam spacings of `CellFeature` or `PixelFeature`. The spacings let one model serve
/// every lidar.
template <class Feature>
TUSSOCK_DEVICE_INLINE void write_sampling_features(const LocalFeatureView& local_features, Floats height_m,
                                                   Floats range_m, std::uint8_t* samples) {
  write_feature(samples, Feature::kHeight, sqrt(max(height_m, 0.0F)) * 100.0F);
  write_feature(samples, Feature::kColumnSpacing, sqrt(range_m * local_features.radians_per_column) * 500.0F);
  write_feature(samples, Feature::kRowSpacing, sqrt(range_m * local_features.radians_per_row) * 250.0F);
}

}  // namespace tussock::TUSSOCK_TARGET::learned
TUSSOCK_END_TARGET

#endif
