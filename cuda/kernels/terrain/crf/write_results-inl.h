// Writes the class and the confidence of each cell in a window's core.
#if defined(TUSSOCK_TERRAIN_CRF_WRITE_RESULTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CRF_WRITE_RESULTS_INL_H
#undef TUSSOCK_TERRAIN_CRF_WRITE_RESULTS_INL_H
#else
#define TUSSOCK_TERRAIN_CRF_WRITE_RESULTS_INL_H
#endif

#include <cstdint>

#include "kernels/common/math-inl.h"
#include "kernels/terrain/crf/energies-inl.h"
#include "kernels/terrain/crf/sensor_fusion-inl.h"
#include "kernels/terrain/crf/window-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::crf {

/// Returns the probability that a class with this fused `probability` is correct.
TUSSOCK_DEVICE_INLINE Floats calibrate_probability(const ConfidenceCurve& curve, Floats probability) {
  if (curve.gain == 0) return probability;
  const Floats clamped = clamp(probability, ConfidenceCurve::kMinProbability, 1 - ConfidenceCurve::kMinProbability);
  return 1.0F / (1.0F + exp2_approx(log2_approx((1.0F - clamped) / clamped) * curve.gain - curve.offset * kLog2OfE));
}

/// Returns the probability of the `chosen` labels, given the labels of the cells' neighbours.
TUSSOCK_DEVICE_INLINE Floats compute_conditional_probability(const CrfEnergyParams& params, const WindowState& state,
                                                             const WindowCells& cells,
                                                             const FusedPrediction& prediction,
                                                             const LabelAndProbability& chosen) {
  Neighborhood<Ints> neighbors;
  for_each_direction([&](int direction) {
    neighbors.labels[direction] = gather(state.labels, cells.get_neighbor_index(direction));
    neighbors.link_energies[direction] = gather(state.link_energies, cells.get_link_index(direction));
  });
  const Ints chosen_link_energy = neighbors.sum_agreeing_links(chosen.label);
  Floats total = 0.0F;
  prediction.for_each_label([&](int label, int /*class_index*/, Floats probability) {
    const Floats relative_energy = compute_unary_energy(params, probability, chosen.probability) +
                                   to_float(chosen_link_energy - neighbors.sum_agreeing_links(label));
    total = total + exp2_approx(relative_energy * (-kLog2OfE / params.steps_per_unit));
  });
  return 1.0F / total;
}

TUSSOCK_DEVICE_INLINE void write_cells(const CrfArgs& args, const Window& window, const WindowCells& cells) {
  const CrfParams& params = args.params;
  const bool is_smoothed = params.smoothing != Smoothing::kNone;
  const Ints cell = window.get_grid_cell(cells);
  const FusedPrediction prediction(args, window.classes, cell);
  LabelAndProbability chosen{
      is_smoothed ? gather(window.state->labels, cells.get_index()) : prediction.find_most_probable().label, 0.0F};
  Ints terrain_id = 0;
  Floats total_probability = 0.0F;
  prediction.for_each_label([&](int label, int class_index, Floats probability) {
    chosen.probability = select(chosen.label == label, probability, chosen.probability);
    total_probability = total_probability + probability;
    terrain_id = select(chosen.label == label, Ints(class_index + 1), terrain_id);
  });
  const Floats confidence =
      is_smoothed && params.confidence.gain == 0
          ? compute_conditional_probability(params.energy, *window.state, cells, prediction, chosen)
          : calibrate_probability(params.confidence, chosen.probability);
  // The remainder of the probability belongs to surfaces that have no class.
  constexpr float kMinTotalProbability = 0.25F;
  const Mask may_be_unknown = (prediction.has_image() && Mask(*args.predictions.has_network)) ||
                              (!prediction.has_image() && Mask(params.rejects_lidar_outliers));
  const Mask is_known = !may_be_unknown || total_probability >= kMinTotalProbability;
  scatter(args.cell_terrain, cell, zero_unless(is_known, terrain_id));
  scatter(args.cell_confidence, cell, zero_unless(is_known, round_to_byte(confidence * 255.0F)));
}

/// Marks every cell of the window's core as unknown.
TUSSOCK_DEVICE_INLINE void clear_core(const CrfArgs& args, const Block& block, int window_index) {
  const GridShape& shape = args.params.shape;
  const int top = window_index / args.params.windows_per_row * kCrfCoreSide;
  const int left = window_index % args.params.windows_per_row * kCrfCoreSide;
  const int width = min(int{kCrfCoreSide}, shape.column_count - left);
  const int threads_per_row = min(block.kThreadCount, 32);
  for (int row = top + block.thread_index() / threads_per_row; row < min(top + kCrfCoreSide, shape.row_count);
       row += block.kThreadCount / threads_per_row) {
    std::uint8_t* terrain = args.cell_terrain + row * shape.column_count + left;
    std::uint8_t* confidence = args.cell_confidence + row * shape.column_count + left;
    for (int i = block.thread_index() % threads_per_row; i < width; i += threads_per_row)
      terrain[i] = confidence[i] = 0;
  }
}

/// Collective. It removes the halo's cells from `WindowState::observed_cells`.
TUSSOCK_DEVICE_INLINE void write_core(const CrfArgs& args, const Block& block, const Window& window) {
  int* list = window.state->observed_cells;
  int core_cell_count = 0;
  for (int first = 0; first < window.observed_cell_count; first += block.kLaneStride) {
    const int i = first + block.first_lane();
    const WindowCells cells{i < window.observed_cell_count ? load(list + i) : Ints(0)};
    const Mask is_in_core = iota(i) < window.observed_cell_count &&
                            min(cells.row(), cells.column()) >= int{kCrfHaloWidth} &&
                            max(cells.row(), cells.column()) < kCrfHaloWidth + kCrfCoreSide;
    core_cell_count = block.append(list, core_cell_count, is_in_core, cells.packed);
  }
  block.sync();
  window.for_each_cell(block, core_cell_count, [&](const WindowCells& cells) { write_cells(args, window, cells); });
}

}  // namespace tussock::TUSSOCK_TARGET::crf
TUSSOCK_END_TARGET

#endif
