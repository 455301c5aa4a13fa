// Inference in the random field (Laible et al., 2013, sections IV-B and IV-C).
#if defined(TUSSOCK_TERRAIN_CRF_SOLVE_WINDOWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CRF_SOLVE_WINDOWS_INL_H
#undef TUSSOCK_TERRAIN_CRF_SOLVE_WINDOWS_INL_H
#else
#define TUSSOCK_TERRAIN_CRF_SOLVE_WINDOWS_INL_H
#endif

#include <cstddef>
#include <cstdint>

#include "kernels/terrain/crf/energies-inl.h"
#include "kernels/terrain/crf/gibbs_sampler-inl.h"
#include "kernels/terrain/crf/message_passing-inl.h"
#include "kernels/terrain/crf/policy.h"
#include "kernels/terrain/crf/window-inl.h"
#include "kernels/terrain/crf/write_results-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::crf {

/// An item is a window.
struct SolveWindowsKernel {
  static constexpr int kThreadCount = KernelPolicy<CrfStage, kProcessor>::kWindowThreadCount;
  using Shared = WindowState;

  static TUSSOCK_HOST_DEVICE int get_capacity(const CrfArgs& args) { return args.params.window_count; }

  static TUSSOCK_DEVICE_INLINE void run(const CrfArgs& args, const Block& block, WindowState& state, int window_index) {
    clear_core(args, block, window_index);
    const Window window = list_observed_cells(args, block, state, window_index);
    if (window.observed_cell_count == 0) return;
    if (args.params.smoothing != Smoothing::kNone) {
      const int label_count = window.classes.count_labels();
      if (label_count == 2) {
        minimize_energy(args, block, EnergyWindow<2>{window, label_count, nullptr, {}});
      } else {
        std::int16_t* energies = args.buffers.energies + static_cast<std::size_t>(window_index) *
                                                             (args.params.class_count - 1) * kEnergiesPerLabel;
        minimize_energy(args, block, EnergyWindow<kDynamicLabelCount>{window, label_count, energies, {}});
      }
    }
    write_core(args, block, window);
  }

  /// Collective.
  template <int kStaticLabelCount>
  static TUSSOCK_DEVICE_INLINE void minimize_energy(const CrfArgs& args, const Block& block,
                                                    EnergyWindow<kStaticLabelCount> window) {
    const int link_count = initialize_energies(args, block, window);
    pass_messages(block, window, compute_pass_count(args.params.sampler, window.observed_cell_count, link_count));
    run_gibbs_sampler(args.params, block, window);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::crf
TUSSOCK_END_TARGET

#endif
