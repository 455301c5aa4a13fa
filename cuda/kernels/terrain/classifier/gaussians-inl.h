// Models each class as independent, normally distributed features. The MRF predicts with this model in place of the
// forests (Laible et al., 2013, equation 10). Otherwise it detects samples that are unlike the forests' training data.
#if defined(TUSSOCK_TERRAIN_CLASSIFIER_GAUSSIANS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CLASSIFIER_GAUSSIANS_INL_H
#undef TUSSOCK_TERRAIN_CLASSIFIER_GAUSSIANS_INL_H
#else
#define TUSSOCK_TERRAIN_CLASSIFIER_GAUSSIANS_INL_H
#endif

#include <cstdint>

#include "kernels/common/math-inl.h"
#include "kernels/terrain/classifier/sample_tile-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_classifier {

/// Returns half the sum of the squared z-scores of the `kLaneCount` samples from index `i` of the tile.
TUSSOCK_DEVICE_INLINE Floats compute_gaussian_energy(const SampleTile& tile, int output, int i) {
  const int feature_count = tile.samples.feature_count;
  const std::uint8_t* values = tile.get_features(i);
  const Gaussian* gaussians = tile.model.gaussians + output * feature_count;
  const auto compute_term = [&](int feature) {
    return square(to_float(load(values + feature * kTileSampleCount)) - gaussians[feature].mean) *
           gaussians[feature].half_precision;
  };
  Floats energy = 0.0F;
  int feature = 0;
  for (; feature + 3 <= feature_count; feature += 3) {
    energy = energy + (compute_term(feature) + compute_term(feature + 1) + compute_term(feature + 2));
  }
  for (; feature < feature_count; ++feature) energy = energy + compute_term(feature);
  return energy;
}

/// Collective: writes the log likelihoods of the tile's samples as their margins.
TUSSOCK_DEVICE_INLINE void compute_log_likelihoods(const Block& block, const SampleTile& tile) {
  for (int task = block.first_lane(); task < tile.model.forest.output_count * kTileSampleCount;
       task += block.kLaneStride) {
    const int output = task / kTileSampleCount;
    const int i = task % kTileSampleCount;
    store(tile.get_margins(output, i), tile.model.log_peaks[output] - compute_gaussian_energy(tile, output, i));
  }
  block.sync();
}

/// Scales down the probabilities of those of `kLaneCount` samples that are far from every class. The remainder to 1 is
/// then the probability of a surface that the forest was not trained on.
TUSSOCK_DEVICE_INLINE void discount_out_of_distribution(const SampleTile& tile, int i) {
  constexpr float kMinDiscountFactor = 0.05F;  // Keeps the most probable class above `min_probability`.
  const SensorModel& model = tile.model;
  Floats energy = 3e38F;
  for (int output = 0; output < model.forest.output_count; ++output)
    energy = min(energy, compute_gaussian_energy(tile, output, i));
  const Floats energy_ratio = model.ood_energy / max(energy, Floats(model.ood_energy));
  const Floats factor = max(square(energy_ratio), Floats(float{kMinDiscountFactor}));
  for (int output = 0; output < model.forest.output_count; ++output) {
    store(tile.get_probabilities(output, i), load(tile.get_probabilities(output, i)) * factor);
  }
}

}  // namespace tussock::TUSSOCK_TARGET::terrain_classifier
TUSSOCK_END_TARGET

#endif
