// Tree traversal without SIMD: each thread follows one sample from the root. See core/cpu/tree_traversal-inl.h.
#if defined(TUSSOCK_COMMON_SCALAR_TREE_TRAVERSAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_COMMON_SCALAR_TREE_TRAVERSAL_INL_H
#undef TUSSOCK_COMMON_SCALAR_TREE_TRAVERSAL_INL_H
#else
#define TUSSOCK_COMMON_SCALAR_TREE_TRAVERSAL_INL_H
#endif

#include <cstdint>

#include "kernels/common/forest.h"
#include "kernels/common/lanes-inl.h"

#if !defined(TUSSOCK_TARGET_SIMD) || HWY_TARGET == HWY_SCALAR
TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

TUSSOCK_DEVICE_INLINE void accumulate_leaves(const Block& block, const ForestView& forest, int first, int end,
                                             const std::uint8_t* tile, int* totals) {
  constexpr int kInterleavedTreeCount = 4;  // Hides the latency of the two dependent loads per level.
  const int group_count = max(block.kThreadCount / kTileSampleCount, 1);  // The groups divide the trees.
  for (int task = block.thread_index(); task < group_count * kTileSampleCount; task += block.kThreadCount) {
    const int sample = task % kTileSampleCount;
    int total = 0;
    for (int tree = first + task / kTileSampleCount * kInterleavedTreeCount; tree < end;
         tree += group_count * kInterleavedTreeCount) {
      const auto get_tree_offset = [&](int i) { return min(tree + i, end - 1) << forest.depth; };
      const int starts[kInterleavedTreeCount] = {get_tree_offset(0), get_tree_offset(1), get_tree_offset(2),
                                                 get_tree_offset(3)};
      int nodes[kInterleavedTreeCount] = {1, 1, 1, 1};
      for (int level = 0; level < forest.depth; ++level) {
        TUSSOCK_UNROLL
        for (int i = 0; i < kInterleavedTreeCount; ++i) {
          const int split = starts[i] + nodes[i];
          nodes[i] = 2 * nodes[i] + (tile[forest.feature_offsets[split] + sample] > forest.thresholds[split] ? 1 : 0);
        }
      }
      TUSSOCK_UNROLL
      for (int i = 0; i < kInterleavedTreeCount; ++i) {
        total += zero_unless(tree + i < end, int{forest.leaves[starts[i] + nodes[i] - (1 << forest.depth)]});
      }
    }
    block.atomic_add(totals[sample], total);
  }
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET
#endif

#endif
