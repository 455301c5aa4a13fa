// The Hough accumulators, and the interpolation of votes into them (Morris 2016, section 5.2).
//
// A vote is spread bilinearly over four bins, in integers. A word of an accumulator holds two 16-bit weights, for its
// bin and for the next one along u, so a vote takes two additions instead of four.
#if defined(TUSSOCK_OBSTACLES_HOUGH_ACCUMULATORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_HOUGH_ACCUMULATORS_INL_H
#undef TUSSOCK_OBSTACLES_HOUGH_ACCUMULATORS_INL_H
#else
#define TUSSOCK_OBSTACLES_HOUGH_ACCUMULATORS_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/obstacles/hough/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::hough {

constexpr int kSubBinBits = 3;
constexpr int kSubBinCount = 1 << kSubBinBits;
/// The total weight of one edge's vote. A pixel has two edges.
constexpr int kEdgeVoteWeight = kSubBinCount * kSubBinCount;
static_assert(2 * kEdgeVoteWeight * kMaxVoterCount < 1 << 15);

// From the top bit, a packed vote holds: the accumulator's width, the bin, and the sub-bins along v and u.
constexpr int kVoteBinShift = 2 * kSubBinBits;
constexpr int kVoteWidthShift = kVoteBinShift + 11;
static_assert(kMaxHoughBinCount <= 1 << (kVoteWidthShift - kVoteBinShift));

/// Returns one edge's vote for the parameters (`u`, `v`), which are measured from the accumulator's centre.
TUSSOCK_DEVICE_INLINE Ints pack_vote(const HoughAccumulator& accumulator, Floats u, Floats v) {
  const auto to_sub_bins = [](Floats offset, float bins_per_unit, int center_bin) {
    const float center = to_float(center_bin * kSubBinCount);
    return to_int(clamp(offset * (bins_per_unit * kSubBinCount) + (center + 0.5F), 0.0F, 2 * center - 1));
  };
  const Ints fine_u = to_sub_bins(u, accumulator.bins_per_u, accumulator.center_u);
  const Ints fine_v = to_sub_bins(v, accumulator.bins_per_v, accumulator.center_v);
  const Ints bin = (fine_v >> kSubBinBits) * accumulator.width + (fine_u >> kSubBinBits);
  return (bin << kVoteBinShift) + ((fine_v & (kSubBinCount - 1)) << kSubBinBits) + (fine_u & (kSubBinCount - 1)) +
         ((accumulator.width << kVoteWidthShift) + (accumulator.first_bin << kVoteBinShift));
}

TUSSOCK_DEVICE_INLINE void cast_vote(const Block& block, int* bins, int vote) {
  const int sub_bin_u = vote & (kSubBinCount - 1);
  const int sub_bin_v = vote >> kSubBinBits & (kSubBinCount - 1);
  const int bin = vote >> kVoteBinShift & (kMaxHoughBinCount - 1);
  const int weight_pair = kSubBinCount - sub_bin_u + (sub_bin_u << 16);
  block.atomic_add(bins[bin], weight_pair * (kSubBinCount - sub_bin_v));
  block.atomic_add(bins[bin + (vote >> kVoteWidthShift)], weight_pair * sub_bin_v);
}

/// Collective: returns the max weight of a bin of `accumulator`.
TUSSOCK_DEVICE_INLINE int find_peak(const Block& block, const int* bins, const HoughAccumulator& accumulator) {
  const int* first = bins + accumulator.first_bin;
  Ints peak = 0;
  for (int bin = block.first_lane(); bin < accumulator.bin_count; bin += block.kLaneStride) {
    peak = max(peak, (load(first + bin) & 0xFFFF) + (load(first + bin - 1) >> 16));
  }
  return block.reduce_max(peak);
}

}  // namespace tussock::TUSSOCK_TARGET::hough
TUSSOCK_END_TARGET

#endif
