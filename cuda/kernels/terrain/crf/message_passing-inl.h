// Computes the Gibbs sampler's initial labels, by min-sum message passing on the checkerboard.
//
// The sampler changes one cell at a time, so under strong smoothing it takes hundreds of sweeps to remove a region of
// wrong labels. Messages carry evidence across such a region in a few passes.
#if defined(TUSSOCK_TERRAIN_CRF_MESSAGE_PASSING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CRF_MESSAGE_PASSING_INL_H
#undef TUSSOCK_TERRAIN_CRF_MESSAGE_PASSING_INL_H
#else
#define TUSSOCK_TERRAIN_CRF_MESSAGE_PASSING_INL_H
#endif

#include <cstdint>

#include "kernels/common/math-inl.h"
#include "kernels/terrain/crf/window-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::crf {

/// In 65536ths. It is one half, since a cell lies on two chains: its row and its column.
inline constexpr int kInitialBeliefDiscount = INT16_MAX;

/// The belief of some sites in one label.
struct Belief {
  Shorts energy;
  Shorts outgoing[kLinksPerSite];  ///< Per neighbour: the discounted energy without that neighbour's own message.
};

/// Evidence that returns around a loop would count twice. So, as in tree-reweighted message passing, the belief is
/// reduced by `discount / 65536` of itself.
template <int kStaticLabelCount>
TUSSOCK_DEVICE_INLINE Belief compute_belief(const EnergyWindow<kStaticLabelCount>& window, const Sites& sites,
                                            int label, Shorts discount) {
  Shorts incoming[kLinksPerSite];
  for_each_direction([&](int direction) {
    incoming[direction] = load_shorts(window.get_messages(label) + sites.get_link_index(direction));
  });
  const Shorts energy = load_shorts(window.get_unaries(label) + sites.get_index()) + (incoming[0] + incoming[1]) +
                        (incoming[2] + incoming[3]);
  const Shorts discounted = energy - multiply_high(energy, discount);
  return {energy,
          {discounted - incoming[0], discounted - incoming[1], discounted - incoming[2], discounted - incoming[3]}};
}

/// Replaces the incoming messages of `sites` with their outgoing ones. Under the Potts model, no label costs a
/// neighbour more than the best label plus the link.
template <int kStaticLabelCount>
TUSSOCK_DEVICE_INLINE void update_messages(const EnergyWindow<kStaticLabelCount>& window, const Sites& sites,
                                           Shorts discount) {
  const Shorts zero = broadcast_short(0);
  Shorts upper_bounds[kLinksPerSite] = {zero, zero, zero, zero};
  for (int label = 1; label < window.label_count(); ++label) {
    const Belief belief = compute_belief(window, sites, label, discount);
    for_each_direction(
        [&](int direction) { upper_bounds[direction] = min(upper_bounds[direction], belief.outgoing[direction]); });
  }
  for_each_direction([&](int direction) {
    upper_bounds[direction] =
        upper_bounds[direction] + load_shorts(window.state->link_energies + sites.get_link_index(direction));
  });
  for (int label = 1; label < window.label_count(); ++label) {
    const Belief belief = compute_belief(window, sites, label, discount);
    for_each_direction([&](int direction) {
      store(window.get_messages(label) + sites.get_link_index(direction),
            min(belief.outgoing[direction], upper_bounds[direction]) - min(zero, upper_bounds[direction]));
    });
  }
}

/// Gives each observed site the label whose belief has the lowest energy.
template <int kStaticLabelCount>
TUSSOCK_DEVICE_INLINE void decode_labels(const EnergyWindow<kStaticLabelCount>& window, const Sites& sites) {
  Shorts min_energy = broadcast_short(0);
  Shorts best_label = broadcast_short(0);
  for (int label = 1; label < window.label_count(); ++label) {
    const Shorts energy = compute_belief(window, sites, label, broadcast_short(0)).energy;
    best_label = select(energy < min_energy, broadcast_short(label), best_label);
    min_energy = min(min_energy, energy);
  }
  store(window.state->labels + sites.get_index(),
        select(is_observed_site(*window.state, sites.get_index()), best_label, broadcast_short(kUnobservedLabel)));
}

/// Along a lidar's rings, the observed cells form chains and small groups. Those have few loops, and need fewer passes.
TUSSOCK_DEVICE_INLINE int compute_pass_count(const SamplerParams& sampler, int cell_count, int link_count) {
  constexpr float kDenseLinksPerCell = 1.8F;
  const float density = min(to_float(link_count) / (kDenseLinksPerCell * to_float(cell_count)), 1.0F);
  return to_int(to_float(sampler.message_pass_count) * square(density) + 0.99F);
}

/// Collective. The discount falls linearly from pass to pass, and is zero in the last.
template <int kStaticLabelCount>
TUSSOCK_DEVICE_INLINE void pass_messages(const Block& block, const EnergyWindow<kStaticLabelCount>& window,
                                         int pass_count) {
  const auto decode = [&](const Sites& sites) { decode_labels(window, sites); };
  for (int remaining_count = pass_count - 1; remaining_count >= 0; --remaining_count) {
    const Shorts discount = broadcast_short(kInitialBeliefDiscount * remaining_count / max(1, pass_count - 1));
    const auto update = [&](const Sites& sites) { update_messages(window, sites, discount); };
    if (remaining_count == 0) window.template for_each_site<0>(block, decode);
    window.template for_each_site<0>(block, update);
    block.sync();
    if (remaining_count == 0) {
      window.template for_each_site<1>(block, decode);
    } else {
      window.template for_each_site<1>(block, update);
    }
    block.sync();
  }
}

}  // namespace tussock::TUSSOCK_TARGET::crf
TUSSOCK_END_TARGET

#endif
