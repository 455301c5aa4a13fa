// Gibbs sampling with annealing (Laible et al., 2013, section IV-C), one parity of the checkerboard at a time.
//
// It uses the Gumbel-max trick: after Gumbel noise times the temperature is subtracted from each energy, the label with
// the lowest is a draw from the cell's conditional distribution. That needs no exponential and no array over the
// labels.
#if defined(TUSSOCK_TERRAIN_CRF_GIBBS_SAMPLER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CRF_GIBBS_SAMPLER_INL_H
#undef TUSSOCK_TERRAIN_CRF_GIBBS_SAMPLER_INL_H
#else
#define TUSSOCK_TERRAIN_CRF_GIBBS_SAMPLER_INL_H
#endif

#include <cstdint>

#include "kernels/common/lanes-inl.h"
#include "kernels/terrain/crf/window-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::crf {

/// Draws new labels. Returns the unstable sites: those that changed, or that noise at this temperature could change.
template <int kStaticLabelCount>
TUSSOCK_DEVICE_INLINE ShortMask draw_labels(const EnergyWindow<kStaticLabelCount>& window, const Sites& sites,
                                            const std::int16_t* noise, const int* noise_offsets, int noise_energy) {
  constexpr int kOffsetPerWindow = 1567;  // Any odd number keeps windows from repeating each other's noise.
  WindowState& state = *window.state;
  Neighborhood<Shorts> neighbors;
  for_each_direction([&](int direction) {
    neighbors.labels[direction] = load_shorts(state.labels + sites.get_neighbor_index(direction));
    neighbors.link_energies[direction] = load_shorts(state.link_energies + sites.get_link_index(direction));
  });
  const auto subtract_noise = [&](int label, Shorts energy) {
    const int offset = (noise_offsets[label] + window.index * kOffsetPerWindow) & (kNoiseValueCount - 1);
    return energy - multiply_high(load_shorts(noise + offset + sites.first), broadcast_short(2 * noise_energy));
  };
  Shorts drawn_label = broadcast_short(0);
  Shorts min_energy = drawn_label - neighbors.sum_agreeing_links(drawn_label);
  Shorts second_energy = broadcast_short(INT16_MAX);
  Shorts min_noisy_energy = subtract_noise(0, min_energy);
  for (int label = 1; label < window.label_count(); ++label) {
    const Shorts energy = load_shorts(window.get_unaries(label) + sites.get_index()) -
                          neighbors.sum_agreeing_links(broadcast_short(label));
    const Shorts noisy_energy = subtract_noise(label, energy);
    drawn_label = select(noisy_energy < min_noisy_energy, broadcast_short(label), drawn_label);
    min_noisy_energy = min(min_noisy_energy, noisy_energy);
    second_energy = min(second_energy, max(min_energy, energy));
    min_energy = min(min_energy, energy);
  }
  const Shorts previous_label = load_shorts(state.labels + sites.get_index());
  const ShortMask is_observed = previous_label < broadcast_short(kUnobservedLabel);
  store(state.labels + sites.get_index(), select(is_observed, drawn_label, previous_label));
  return is_observed &&
         (second_energy < min_energy + broadcast_short(noise_energy) || !(drawn_label == previous_label));
}

/// Collective: returns 1 in the lanes that had an unstable site.
template <int kParity, int kStaticLabelCount>
TUSSOCK_DEVICE_INLINE Shorts sweep_sites(const CrfParams& params, const Block& block,
                                         const EnergyWindow<kStaticLabelCount>& window, int sweep) {
  const SamplerParams& sampler = params.sampler;
  const int* noise_offsets = sampler.noise_offsets + (2 * sweep + kParity) * params.class_count;
  const int noise_energy = sampler.noise_energies[sweep];
  Shorts unstable_flags = broadcast_short(0);
  window.template for_each_site<kParity>(block, [&](const Sites& sites) {
    unstable_flags =
        unstable_flags |
        zero_unless(draw_labels(window, sites, sampler.noise, noise_offsets, noise_energy), broadcast_short(1));
  });
  block.sync();
  return unstable_flags;
}

/// Collective. It stops early after a sweep without an unstable site.
template <int kStaticLabelCount>
TUSSOCK_DEVICE_INLINE void run_gibbs_sampler(const CrfParams& params, const Block& block,
                                             const EnergyWindow<kStaticLabelCount>& window) {
  for (int sweep = 0; sweep < params.sampler.sweep_count; ++sweep) {
    const Shorts unstable_flags = sweep_sites<0>(params, block, window, sweep);
    if (block.reduce_sum(sum_pairs(unstable_flags | sweep_sites<1>(params, block, window, sweep))) == 0) return;
  }
}

}  // namespace tussock::TUSSOCK_TARGET::crf
TUSSOCK_END_TARGET

#endif
