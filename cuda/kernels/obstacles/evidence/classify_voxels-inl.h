// Labels points by the evidence of the cells that contain them (Morris 2016, section 5.4).
#if defined(TUSSOCK_OBSTACLES_EVIDENCE_CLASSIFY_VOXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_EVIDENCE_CLASSIFY_VOXELS_INL_H
#undef TUSSOCK_OBSTACLES_EVIDENCE_CLASSIFY_VOXELS_INL_H
#else
#define TUSSOCK_OBSTACLES_EVIDENCE_CLASSIFY_VOXELS_INL_H
#endif

#include "kernels/obstacles/evidence/policy.h"
#include "kernels/obstacles/predictions-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::evidence {

using Policy = KernelPolicy<EvidenceStage, kProcessor>;

/// A voxel and the 26 around it.
constexpr int kNeighborhoodSize = 27;

/// Maps `evidence` monotonically to a score from 0 to 1. Zero maps to `kUndecidedScore`.
TUSSOCK_DEVICE_INLINE float compute_score(float evidence) {
  constexpr float kEvidenceAtThreeQuarters = 0.1F;
  return kUndecidedScore + 0.5F * evidence / (abs(evidence) + kEvidenceAtThreeQuarters);
}

/// Requires `dividend` from 0 to 31.
TUSSOCK_DEVICE_INLINE Ints divide_by_three(Ints dividend) { return dividend * 11 >> 5; }

/// Collective: lists the seeds in the neighbourhood of `voxel`, and returns their number.
TUSSOCK_DEVICE_INLINE int list_neighborhood_seeds(const CellView& cells, const Block& block, int voxel, int* seeds) {
  int seed_count = 0;
  for (int first = 0; first < kNeighborhoodSize; first += block.kLaneStride) {
    const Ints neighbor = iota(first + block.first_lane());
    const Ints column = min(divide_by_three(neighbor), Ints(8));
    const Ints row = divide_by_three(column);
    const Ints entry = gather(cells.lattice, get_neighbor_voxel<Ints>(cells.params, voxel, column - row * 3 - 1,
                                                                      row - 1, neighbor - column * 3 - 1));
    seed_count = block.append(seeds, seed_count, neighbor < kNeighborhoodSize && entry > 0, entry - 1);
  }
  block.sync();
  return seed_count;
}

/// Classifies each voxel by the mean evidence of the cells in its neighbourhood that contain its seed.
struct ClassifyVoxelsKernel : SeedKernelBase<> {
  static constexpr int kThreadCount = Policy::kVoxelThreadCount;
  struct Shared {
    int seeds[round_up_to_vector_size(kNeighborhoodSize) + kMaxLaneCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const EvidenceArgs& args, const Block& block, Shared& shared, int item) {
    const CellSeed* seeds = args.cells.seeds;
    const Points position{seeds[item].x, seeds[item].y, seeds[item].z};
    const int neighbor_count = list_neighborhood_seeds(args.cells, block, seeds[item].voxel, shared.seeds);
    Ints cell_counts = 0;
    Ints evidence_sums = 0;
    Ints flatness_sums = 0;
    for (int first = block.first_lane(); first < neighbor_count; first += block.kLaneStride) {
      const Mask is_listed = iota(first) < neighbor_count;
      const Ints cell = select(is_listed, load(shared.seeds + first), Ints(0));
      const Points center{gather_member(seeds, seeds->x, cell), gather_member(seeds, seeds->y, cell),
                          gather_member(seeds, seeds->z, cell)};
      const Ints curved = gather_member(args.evidence, args.evidence->curved, cell);
      const Ints flat = gather_member(args.evidence, args.evidence->flat, cell);
      const Mask contains_seed =
          is_listed && curved != kNoEvidence && is_inside_cell(args.cells.params, position - center);
      cell_counts = cell_counts + bit_if(contains_seed, 1);
      evidence_sums = evidence_sums + select(contains_seed, max(curved, flat), Ints(0));
      flatness_sums = flatness_sums + select(contains_seed, flat - curved, Ints(0));
    }
    const int cell_count = block.reduce_sum(cell_counts);
    const float score =
        compute_score(to_float(block.reduce_sum(evidence_sums)) / to_float(max(cell_count, 1) * kEvidenceStepCount));
    const Label solid_label = block.reduce_sum(flatness_sums) > 0 ? Label::kFlatObstacle : Label::kCurvedObstacle;
    if (block.thread_index() != 0) return;
    const Label label = score < kUndecidedScore ? Label::kFoliage : solid_label;
    args.buffers.voxel_predictions[item] = {static_cast<int>(cell_count > 0 ? label : Label::kUnknown), score};
  }
};

struct LabelPixelsKernel {
  static TUSSOCK_DEVICE_INLINE void run(const EvidenceArgs& args, Pixel pixel) {
    const Predictions predictions =
        gather_predictions(args.cells, args.buffers.voxel_predictions, load(args.ground.is_ground + pixel.index) != 0,
                           load(args.cells.pixel_to_voxel + pixel.index), load(args.image.z + pixel.index));
    store(args.buffers.pixel_labels + pixel.index, predictions.label);
    store(args.buffers.pixel_scores + pixel.index, predictions.score);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::evidence
TUSSOCK_END_TARGET

#endif
