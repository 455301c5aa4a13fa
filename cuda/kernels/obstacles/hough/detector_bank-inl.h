// Runs all detectors on a cell, and converts their peaks to evidence (Morris 2016, equation 3 and section 5.4).
#if defined(TUSSOCK_OBSTACLES_HOUGH_DETECTOR_BANK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_HOUGH_DETECTOR_BANK_INL_H
#undef TUSSOCK_OBSTACLES_HOUGH_DETECTOR_BANK_INL_H
#else
#define TUSSOCK_OBSTACLES_HOUGH_DETECTOR_BANK_INL_H
#endif

#include "kernels/obstacles/cell_members-inl.h"
#include "kernels/obstacles/hough/policy.h"
#include "kernels/obstacles/hough/votes-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::hough {

using Policy = KernelPolicy<HoughStage, kProcessor>;
static_assert(Policy::kVoterBatchSize % Policy::kCellThreadCount == 0);

/// Returns the mean peak of `detector` on foliage at `range_m`.
TUSSOCK_DEVICE_INLINE float interpolate_foliage_response(const HoughParams& params, int detector, float range_m) {
  const float position = clamp(range_m * (1 / kKnotSpacingM), 0.0F, kResponseKnotCount - 1.0F);
  const int knot = min(to_int(position), kResponseKnotCount - 2);
  const float* curve = params.foliage_responses + detector * kResponseKnotCount;
  return curve[knot] + (position - to_float(knot)) * (curve[knot + 1] - curve[knot]);
}

/// Returns the pixels of the voters from `first_voter` on, which are evenly spaced among the members.
TUSSOCK_DEVICE_INLINE Ints gather_voters(const CellMembers& members, int member_count, int voter_count,
                                         int first_voter) {
  const Floats position = (to_float(iota(first_voter)) + 0.5F) * (to_float(member_count) / to_float(voter_count));
  return gather(members.pixels, min(to_int(position), Ints(member_count - 1)));
}

TUSSOCK_DEVICE_INLINE bool is_skipped_by_checkerboard(const HoughArgs& args, int voxel) {
  const int column = voxel / kLatticeLayerCount;
  return args.params.uses_checkerboard && (voxel + column + column / args.cells.params.voxels_per_side) % 2 != 0;
}

struct RunDetectorsKernel : SeedKernelBase<> {
  static constexpr int kThreadCount = Policy::kCellThreadCount;
  struct Shared {
    int bins[kMaxHoughBinCount];
    int votes[2 * kDetectorCount * Policy::kVoterBatchSize + kMaxLaneCount];
    CellMembers members;
  };

  static TUSSOCK_DEVICE_INLINE void run(const HoughArgs& args, const Block& block, Shared& shared, int item) {
    const CellSeed& seed = args.cells.seeds[item];
    if (block.thread_index() == 0) args.buffers.evidence[item] = {};
    if (!is_seed_sloped(args.edges, seed) || is_skipped_by_checkerboard(args, seed.voxel)) return;
    const int member_count =
        find_cell_members(args.image, args.connectivity, args.cells.params, block, seed, shared.members);
    if (member_count < args.cells.params.min_member_count) return;

    const int voter_count = min(member_count, args.params.max_voter_count);
    accumulate_votes(args, block, shared, make_cell_frame(seed), member_count, voter_count);
    write_evidence(args, block, shared.bins, item, member_count, voter_count);
  }

  /// Collective: fills `shared.bins`.
  static TUSSOCK_DEVICE_INLINE void accumulate_votes(const HoughArgs& args, const Block& block, Shared& shared,
                                                     const CellFrame& frame, int member_count, int voter_count) {
    for (int bin = block.first_lane(); bin < args.params.bin_count; bin += block.kLaneStride)
      store(shared.bins + bin, Ints(0));
    for (int batch = 0; batch < voter_count; batch += Policy::kVoterBatchSize) {
      int vote_count = 0;
      for (int first = batch; first < min(voter_count, batch + Policy::kVoterBatchSize); first += block.kLaneStride) {
        const int voter = first + block.first_lane();
        const Ints pixel = gather_voters(shared.members, member_count, voter_count, voter);
        vote_count = append_votes(args, block, frame, pixel, iota(voter) < voter_count, shared.votes, vote_count);
      }
      block.sync();
      for (int i = block.thread_index(); i < vote_count; i += block.kThreadCount)
        cast_vote(block, shared.bins, shared.votes[i]);
      block.sync();
    }
  }

  /// Collective: writes each detector's response, and the max log likelihood ratio of each kind of detector.
  static TUSSOCK_DEVICE_INLINE void write_evidence(const HoughArgs& args, const Block& block, const int* bins, int item,
                                                   int member_count, int voter_count) {
    const HoughParams& params = args.params;
    const float range_m = args.image.range[args.cells.seeds[item].pixel];
    float curved_log_ratio = -1;
    float flat_log_ratio = -1;
    TUSSOCK_UNROLL
    for (int detector = 0; detector < kDetectorCount; ++detector) {
      const int peak = find_peak(block, bins, params.accumulators[detector]);
      const float response = to_float(peak) / to_float(2 * kEdgeVoteWeight * voter_count);
      const float log_ratio = response - interpolate_foliage_response(params, detector, range_m);
      float& max_log_ratio = detector < kCurvedDetectorCount ? curved_log_ratio : flat_log_ratio;
      max_log_ratio = max(max_log_ratio, log_ratio);
      if (block.thread_index() == 0) args.buffers.responses[item * kDetectorCount + detector] = response;
    }
    if (block.thread_index() != 0) return;
    args.buffers.evidence[item] = {member_count, quantize_evidence(curved_log_ratio - params.solid_above_log_ratio),
                                   quantize_evidence(flat_log_ratio - params.solid_above_log_ratio)};
  }
};

}  // namespace tussock::TUSSOCK_TARGET::hough
TUSSOCK_END_TARGET

#endif
