// Branch-free tree traversal on the CPU, with one byte lane per sample. At each level, the branches taken so far select
// among the values of that level's features, and the thresholds come from a table in a register.
#if defined(TUSSOCK_CPU_TREE_TRAVERSAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_CPU_TREE_TRAVERSAL_INL_H
#undef TUSSOCK_CPU_TREE_TRAVERSAL_INL_H
#else
#define TUSSOCK_CPU_TREE_TRAVERSAL_INL_H
#endif

#include <cstdint>

#include "core/cpu/block-inl.h"
#include "core/cpu/lanes-inl.h"
#include "kernels/common/forest.h"
#include "tussock/forest.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

#if HWY_TARGET != HWY_SCALAR

using PairTag = hn::Repartition<std::uint16_t, IntTag>;
using SampleTag = hn::Repartition<std::uint8_t, IntTag>;
constexpr int kSamplesPerVector = 4 * kLaneCount;

using SampleBytes = hn::Vec<SampleTag>;

/// Two vectors of samples at a time share the loads of the tree.
struct SamplePair {
  SampleBytes first, second;
};

/// The path from the root to the current node. A branch is all ones for right, and zero for left.
struct TreePath {
  SamplePair branches[Forest::kMaxDepth];
  SamplePair node;
};

/// Selects among the `1 << kBranchCount` options from `kFirst` on, by the branches from `kLevel` on.
template <int kBranchCount, int kFirst, int kLevel = 0, class Option>
TUSSOCK_DEVICE_INLINE SamplePair select_by_branches(const TreePath& path, const Option& option) {
  if constexpr (kBranchCount == 0) {
    return option(kFirst);
  } else {
    const SamplePair left = select_by_branches<kBranchCount - 1, kFirst, kLevel + 1>(path, option);
    const SamplePair right =
        select_by_branches<kBranchCount - 1, kFirst + (1 << (kBranchCount - 1)), kLevel + 1>(path, option);
    const SamplePair& branch = path.branches[kLevel];
    return {hn::IfThenElse(hn::MaskFromVec(branch.first), right.first, left.first),
            hn::IfThenElse(hn::MaskFromVec(branch.second), right.second, left.second)};
  }
}

/// Returns each sample's entry for its node at `kLevel`. One instruction indexes 16 entries, and the first branches
/// select which 16.
template <int kLevel>
TUSSOCK_DEVICE_INLINE SamplePair look_up_node_entries(const TreePath& path, const std::uint8_t* entries) {
  const auto get_table_index = [&](SampleBytes node) {
    return kLevel < 4 ? node : hn::And(node, hn::Set(SampleTag{}, 15));
  };
  return select_by_branches<(kLevel > 4 ? kLevel - 4 : 0), 0>(path, [&](int table) -> SamplePair {
    const SampleBytes table_entries = hn::LoadDup128(SampleTag{}, entries + 16 * table);
    return {hn::TableLookupBytes(table_entries, get_table_index(path.node.first)),
            hn::TableLookupBytes(table_entries, get_table_index(path.node.second))};
  });
}

template <int kDepth, int kLevel = 0>
TUSSOCK_DEVICE_INLINE void descend(const std::uint16_t* offsets, const std::uint8_t* thresholds,
                                   const std::uint8_t* tile, TreePath& path) {
  if constexpr (kLevel < kDepth) {
    const SamplePair value = select_by_branches<kLevel, 1 << kLevel>(path, [&](int node) -> SamplePair {
      return {hn::Load(SampleTag{}, tile + offsets[node]),
              hn::Load(SampleTag{}, tile + offsets[node] + kSamplesPerVector)};
    });
    const SamplePair threshold = look_up_node_entries<kLevel>(path, thresholds + (kLevel < 4 ? 0 : 1 << kLevel));
    const auto take_branch = [](SampleBytes feature, SampleBytes bound, SampleBytes& node) {
      const SampleBytes right = hn::VecFromMask(SampleTag{}, hn::Gt(feature, bound));
      node = hn::Sub(hn::Add(node, node), right);
      return right;
    };
    path.branches[kLevel] = {take_branch(value.first, threshold.first, path.node.first),
                             take_branch(value.second, threshold.second, path.node.second)};
    descend<kDepth, kLevel + 1>(offsets, thresholds, tile, path);
  }
}

/// Sums bytes in 16 bits, the even and the odd lanes apart.
struct ByteSums {
  hn::Vec<PairTag> even, odd;
};

TUSSOCK_DEVICE_INLINE void accumulate(ByteSums& sums, hn::Vec<SampleTag> bytes) {
  const auto pairs = hn::BitCast(PairTag{}, bytes);
  sums.even = hn::Add(sums.even, hn::And(pairs, hn::Set(PairTag{}, 0xFF)));
  sums.odd = hn::Add(sums.odd, hn::ShiftRight<8>(pairs));
}

TUSSOCK_DEVICE_INLINE void add_to_totals(int* totals, const ByteSums& sums) {
  std::uint16_t interleaved[kSamplesPerVector];
  hn::StoreInterleaved2(sums.even, sums.odd, PairTag{}, interleaved);
  for (int i = 0; i < kSamplesPerVector; ++i) totals[i] += interleaved[i];
}

template <int kDepth>
HWY_NOINLINE void accumulate_leaves_at_depth(const ForestView& forest, int first, int end, const std::uint8_t* tile,
                                             int* totals) {
  constexpr int kMaxTreesPerBatch = 256;
  const auto zero = hn::Zero(PairTag{});
  for (int sample = 0; sample < kTileSampleCount; sample += 2 * kSamplesPerVector) {
    for (int batch = first; batch < end; batch += kMaxTreesPerBatch) {
      ByteSums sums[2] = {{zero, zero}, {zero, zero}};
      for (int tree = batch; tree < min(end, batch + kMaxTreesPerBatch); ++tree) {
        TreePath path{};
        path.node = {hn::Set(SampleTag{}, 1), hn::Set(SampleTag{}, 1)};
        descend<kDepth>(forest.feature_offsets + (tree << kDepth), forest.thresholds + (tree << kDepth), tile + sample,
                        path);
        const SamplePair leaves = look_up_node_entries<kDepth>(path, forest.leaves + (tree << kDepth));
        accumulate(sums[0], leaves.first);
        accumulate(sums[1], leaves.second);
      }
      add_to_totals(totals + sample, sums[0]);
      add_to_totals(totals + sample + kSamplesPerVector, sums[1]);
    }
  }
}

/// Adds each sample's leaves in the trees `first` to `end` to its entry of `totals`, which is in shared storage.
TUSSOCK_DEVICE_INLINE void accumulate_leaves(const Block& /*block*/, const ForestView& forest, int first, int end,
                                             const std::uint8_t* tile, int* totals) {
  static_assert(Forest::kMinDepth == 4 && Forest::kMaxDepth == 6);
  if (forest.depth == 4) accumulate_leaves_at_depth<4>(forest, first, end, tile, totals);
  if (forest.depth == 5) accumulate_leaves_at_depth<5>(forest, first, end, tile, totals);
  if (forest.depth == 6) accumulate_leaves_at_depth<6>(forest, first, end, tile, totals);
}

#endif

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
