// Evaluates the cell forest, and computes each cell's votes for the smoothing.
#if defined(TUSSOCK_OBSTACLES_LEARNED_CLASSIFY_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LEARNED_CLASSIFY_CELLS_INL_H
#undef TUSSOCK_OBSTACLES_LEARNED_CLASSIFY_CELLS_INL_H
#else
#define TUSSOCK_OBSTACLES_LEARNED_CLASSIFY_CELLS_INL_H
#endif

#include <cstdint>

#include "kernels/common/forest-inl.h"
#include "kernels/obstacles/learned/cell_features-inl.h"
#include "kernels/obstacles/learned/cell_predictions-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::learned {

/// Returns a positive value if the members are collinear with the scene on both sides, weighted by their number.
/// A missing return also increases `LocalFeature::kBend`, so the emptiness is subtracted from it.
TUSSOCK_DEVICE_INLINE Floats compute_flatness(const SummaryReader& summary) {
  constexpr float kMaxFlatBend = 5.2F;  // In units of the local feature: a wall has 1 to 3, and a trunk 10 or more.
  constexpr float kMaxWeight = 1000;
  const LocalFeatureSums sums = summary.load_feature_sums<LocalFeature::kCount>(SummaryField::kFeatureSums);
  const auto compute_mean = [&](int feature) {
    return to_float(get_sum(sums, feature)) / to_float(max(summary[SummaryField::kMemberCount], Ints(1)));
  };
  const Floats bend = compute_mean(LocalFeature::kBend) - 0.5F * min(compute_mean(LocalFeature::kEmptiness), 4.0F);
  return min(summary.estimate_member_count(), kMaxWeight) * (kMaxFlatBend - bend);
}

struct ClassifyCellsKernel : SeedKernelBase<kTileSampleCount> {
  static constexpr int kThreadCount = Policy::kForestThreadCount;
  struct Shared {
    std::uint8_t features[CellFeature::kCount * kTileSampleCount];
    NeighborhoodSums neighborhoods;
    LeafTotals totals;
  };

  static TUSSOCK_DEVICE_INLINE void run(const LearnedArgs& args, const Block& block, Shared& shared, int tile) {
    constexpr float kFlatnessStepCount = 64;
    const LearnedBuffers& buffers = args.buffers;
    const int first = tile * kTileSampleCount;
    std::uint8_t* features = shared.features;
    if (args.params.uses_regions) sum_region_neighborhoods(args, block, first, shared.neighborhoods);
    for (int i = block.first_lane(); i < kTileSampleCount; i += block.kLaneStride) {
      const SummaryReader summary(args, first + i);
      write_cell_features(args, summary, shared.neighborhoods, iota(i),
                          get_seed_indices(*args.cells.counters, first + i), features + i);
      store(buffers.flatness_votes + 1 + first + i, to_int(compute_flatness(summary) * kFlatnessStepCount));

      const int min_count = args.cells.params.min_member_count;
      const Ints nearby_cell_count =
          args.params.uses_regions ? gather(shared.neighborhoods.per_scale[kFineRegions] + RegionChannel::kCellCount,
                                            iota(i) * kRegionChannelCount)
                                   : Ints(0);
      const Mask has_evidence = summary[SummaryField::kMemberCount] >= min_count || nearby_cell_count >= 2 * min_count;
      store(buffers.attributes + first + i, load(features + CellFeature::kRoughness * kTileSampleCount + i) |
                                                bit_if(has_evidence, kCellHasEvidenceFlag));
    }
    // `feature_count` is zero unless a network or the caller reads the features.
    for (int i = block.first_lane(); i < kTileSampleCount; i += block.kLaneStride) {
      for (int feature = 0; feature < buffers.cell_samples.feature_count; ++feature) {
        const int offset = feature * kTileSampleCount + i;
        store(get_sample_features(buffers.cell_samples, first) + offset, load(features + offset));
      }
    }
    float* margins = buffers.cell_samples.margins + first;
    for (int output = 0; output < args.params.cell_forest.output_count; ++output) {
      predict_tile(block, args.params.cell_forest, output, features, shared.totals,
                   margins + output * buffers.cell_samples.capacity);
    }
    if (args.params.uses_network) return;
    for (int i = block.first_lane(); i < kTileSampleCount; i += block.kLaneStride) {
      store(buffers.solid_votes + 1 + first + i, compute_solid_vote(load(margins + i)));
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::learned
TUSSOCK_END_TARGET

#endif
