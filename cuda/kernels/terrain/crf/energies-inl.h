// Fills a window with the unary energies of its cells and the pairwise energies of their links.
// Equation numbers are those of Laible et al. (2013).
#if defined(TUSSOCK_TERRAIN_CRF_ENERGIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CRF_ENERGIES_INL_H
#undef TUSSOCK_TERRAIN_CRF_ENERGIES_INL_H
#else
#define TUSSOCK_TERRAIN_CRF_ENERGIES_INL_H
#endif

#include <cstdint>

#include "kernels/common/math-inl.h"
#include "kernels/terrain/crf/sensor_fusion-inl.h"
#include "kernels/terrain/crf/window-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::crf {

TUSSOCK_DEVICE_INLINE void fill_shorts(const Block& block, std::int16_t* values, int count, int value) {
  for (int i = block.thread_index() * kShortLaneCount; i < count; i += block.kThreadCount * kShortLaneCount) {
    store(values + i, broadcast_short(value));
  }
}

/// Equations 10 and 12, relative to the energy of a class with `reference_probability`.
TUSSOCK_DEVICE_INLINE Floats compute_unary_energy(const CrfEnergyParams& params, Floats probability,
                                                  Floats reference_probability) {
  const Floats min_probability = params.min_probability;
  return log2_approx(max(reference_probability, min_probability) / max(probability, min_probability)) *
         params.energy_per_bit;
}

TUSSOCK_DEVICE_INLINE Ints quantize_unary(const CrfEnergyParams& params, Floats energy) {
  return to_int(floor(clamp(energy, -params.max_unary, params.max_unary) + 0.5F));
}

/// Also initializes each cell with its most probable label.
TUSSOCK_DEVICE_INLINE void set_unaries(const CrfEnergyParams& params, const EnergyWindow<kDynamicLabelCount>& window,
                                       const FusedPrediction& prediction, Ints index) {
  const LabelAndProbability best = prediction.find_most_probable();
  scatter(window.state->labels, index, best.label);
  Ints first_label_energy = 0;
  prediction.for_each_label([&](int label, int /*class_index*/, Floats probability) {
    const Ints energy = quantize_unary(params, compute_unary_energy(params, probability, best.probability));
    if (label == 0) {
      first_label_energy = energy;
    } else {
      scatter(window.get_unaries(label), index, energy - first_label_energy);
    }
  });
}

/// One of two labels is the most probable, so one logarithm is enough.
TUSSOCK_DEVICE_INLINE void set_unaries(const CrfEnergyParams& params, const EnergyWindow<2>& window,
                                       const FusedPrediction& prediction, Ints index) {
  Floats first_probability = 0.0F;
  Floats second_probability = 0.0F;
  prediction.for_each_label([&](int /*label*/, int /*class_index*/, Floats probability) {
    first_probability = second_probability;
    second_probability = probability;
  });
  scatter(window.state->labels, index, bit_if(second_probability > first_probability, 1));
  scatter(window.get_unaries(1), index,
          quantize_unary(params, compute_unary_energy(params, second_probability, first_probability)));
}

/// Collective: returns the size of the list.
TUSSOCK_DEVICE_INLINE int list_observed_sites(const Block& block, WindowState& state, int parity) {
  int size = 0;
  for (int first = 0; first < kSiteCount; first += block.kThreadCount * kShortLaneCount) {
    const int site = first + block.thread_index() * kShortLaneCount;
    size = block.append(state.observed_sites[parity], size,
                        site < kSiteCount && any(is_observed_site(state, Sites{parity, site}.get_index())), site);
  }
  return size;
}

/// Equation 11. Collective: links all observed neighbours, and returns the number of links.
template <int kStaticLabelCount>
TUSSOCK_DEVICE_INLINE int set_links(const CrfEnergyParams& params, const Block& block,
                                    const EnergyWindow<kStaticLabelCount>& window) {
  WindowState& state = *window.state;
  Shorts link_counts = broadcast_short(0);
  window.template for_each_site<0>(block, [&](const Sites& sites) {
    const ShortMask is_observed = is_observed_site(state, sites.get_index());
    for_each_direction([&](int direction) {
      const ShortMask is_linked = is_observed && is_observed_site(state, sites.get_neighbor_index(direction));
      store(state.link_energies + sites.get_link_index(direction),
            zero_unless(is_linked, broadcast_short(params.link_energy)));
      link_counts = link_counts + zero_unless(is_linked, broadcast_short(1));
    });
  });
  return block.reduce_sum(sum_pairs(link_counts));
}

/// Equation 13. If either cell has no colour, there is no evidence of an edge, and the link keeps its full energy.
TUSSOCK_DEVICE_INLINE void weight_links_by_color(const CrfArgs& args, const Window& window, const WindowCells& cells) {
  const CrfEnergyParams& params = args.params.energy;
  const Ints cell = window.get_grid_cell(cells);
  const Ints color = gather(args.cell_colors, cell);
  if (!any(color > 0)) return;
  const Mask is_even = cells.is_even();
  for (int axis = 0; axis < 2; ++axis) {  // Each cell handles its links to the right and downwards.
    const Ints neighbor = select(is_even, cells.get_neighbor_index(2 * axis), cells.get_neighbor_index(2 * axis + 1));
    const Mask is_linked = color > 0 && gather(window.state->labels, neighbor) < int{kUnobservedLabel};
    const Ints neighbor_color =
        gather(args.cell_colors, cell + bit_if(is_linked, axis == 0 ? 1 : window.grid_column_count));
    const auto square_difference = [&](int shift) {
      return square((color >> shift & 255) - (neighbor_color >> shift & 255));
    };
    const Floats weight = exp2_approx(to_float(square_difference(0) + square_difference(8) + square_difference(16)) *
                                      -params.color_decay);
    for_each_lane(
        is_linked && neighbor_color > 0,
        [&](int link, int energy) { window.state->link_energies[link] = static_cast<std::int16_t>(energy); },
        select(is_even, cells.get_link_index(2 * axis), cells.get_link_index(2 * axis + 1)),
        to_int(to_float(params.link_energy) * weight + 0.5F));
  }
}

/// Collective: returns the number of links.
template <int kStaticLabelCount>
TUSSOCK_DEVICE_INLINE int initialize_energies(const CrfArgs& args, const Block& block,
                                              EnergyWindow<kStaticLabelCount>& window) {
  const CrfEnergyParams& params = args.params.energy;
  WindowState& state = *window.state;
  fill_shorts(block, state.labels, 2 * kPaddedSiteCount, kUnobservedLabel);
  fill_shorts(block, state.link_energies, kLinksPerSite * kPaddedSiteCount, 0);
  fill_shorts(block, window.energies(), (window.label_count() - 1) * kEnergiesPerLabel, 0);
  block.sync();
  window.for_each_cell(block, window.observed_cell_count, [&](const WindowCells& cells) {
    set_unaries(params, window, FusedPrediction(args, window.classes, window.get_grid_cell(cells)), cells.get_index());
  });
  block.sync();
  window.observed_site_counts[0] = list_observed_sites(block, state, 0);
  window.observed_site_counts[1] = list_observed_sites(block, state, 1);
  block.sync();
  const int link_count = set_links(params, block, window);
  block.sync();
  if (args.cell_colors == nullptr || params.color_decay == 0) return link_count;
  window.for_each_cell(block, window.observed_cell_count,
                       [&](const WindowCells& cells) { weight_links_by_color(args, window, cells); });
  block.sync();
  return link_count;
}

}  // namespace tussock::TUSSOCK_TARGET::crf
TUSSOCK_END_TARGET

#endif
