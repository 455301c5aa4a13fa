// Forest inference on tiles of samples.
#if defined(TUSSOCK_COMMON_FOREST_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_COMMON_FOREST_INL_H
#undef TUSSOCK_COMMON_FOREST_INL_H
#else
#define TUSSOCK_COMMON_FOREST_INL_H
#endif

#include <cstddef>
#include <cstdint>

#include "kernels/common/forest.h"
#include "kernels/common/lanes-inl.h"
#include "kernels/common/scalar_tree_traversal-inl.h"

#ifdef TUSSOCK_TARGET_SIMD
#include "core/cpu/tree_traversal-inl.h"
#endif

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// Feature f of `sample` is at `[f * kTileSampleCount]`, and that of the next sample in its tile one byte further.
TUSSOCK_DEVICE_INLINE std::uint8_t* get_sample_features(const SampleBuffers& samples, int sample) {
  const std::size_t tile = static_cast<unsigned>(sample) / kTileSampleCount;
  return samples.values + tile * samples.feature_count * kTileSampleCount +
         static_cast<unsigned>(sample) % kTileSampleCount;
}

/// The shared storage of `predict_tile`.
struct LeafTotals {
  int per_sample[kTileSampleCount];
};

/// Collective: writes the margins of one output for the `kTileSampleCount` samples whose features are at `tile`.
TUSSOCK_DEVICE_INLINE void predict_tile(const Block& block, const ForestView& forest, int output,
                                        const std::uint8_t* tile, LeafTotals& totals, float* margins) {
  for (int i = block.first_lane(); i < kTileSampleCount; i += block.kLaneStride) store(totals.per_sample + i, Ints(0));
  block.sync();
  accumulate_leaves(block, forest, output * forest.trees_per_output, (output + 1) * forest.trees_per_output, tile,
                    totals.per_sample);
  block.sync();
  for (int i = block.first_lane(); i < kTileSampleCount; i += block.kLaneStride) {
    store(margins + i, forest.bias[output] + forest.leaf_step * to_float(load(totals.per_sample + i)));
  }
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
