// Sums the summaries of the cells over regions, which give the cell forest its context.
#if defined(TUSSOCK_OBSTACLES_LEARNED_REGIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LEARNED_REGIONS_INL_H
#undef TUSSOCK_OBSTACLES_LEARNED_REGIONS_INL_H
#else
#define TUSSOCK_OBSTACLES_LEARNED_REGIONS_INL_H
#endif

#include "kernels/obstacles/cells/view-inl.h"
#include "kernels/obstacles/learned/summary-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::learned {

TUSSOCK_DEVICE_INLINE Ints compute_region_index(const RegionGrid& grid, Floats x_m, Floats y_m, Floats height_m) {
  constexpr float kMinCrownHeightM = 3;
  const int side = grid.regions_per_side;
  const float half_extent = to_float(side / 2 - 1);
  const Ints x = to_int(floor(clamp(x_m * grid.regions_per_m, -half_extent, half_extent - 1))) + side / 2;
  const Ints y = to_int(floor(clamp(y_m * grid.regions_per_m, -half_extent, half_extent - 1))) + side / 2;
  return (bit_if(height_m >= kMinCrownHeightM, side) + y) * side + x;
}

/// Writes `SummaryField::kRegions` of `kLaneCount` seeds.
TUSSOCK_DEVICE_INLINE void assign_regions(const LearnedArgs& args, int first_seed) {
  const Ints seed = get_seed_indices(*args.cells.counters, first_seed);
  const Points position = gather_seed_positions(args.cells, seed);
  const Floats height_m = gather_seed_heights_m(args.cells, seed);
  TUSSOCK_UNROLL
  for (int scale = 0; scale < kRegionScaleCount; ++scale) {
    store(get_summary(args, first_seed) + (SummaryField::kRegions + scale) * kTileSampleCount,
          compute_region_index(args.params.region_grids[scale], position.x, position.y, height_m));
  }
}

TUSSOCK_DEVICE_INLINE void add_to_regions(const LearnedArgs& args, const Block& block, int seed) {
  const int* summary = get_summary(args, seed);
  const int member_count = summary[SummaryField::kMemberCount * kTileSampleCount];
  const bool has_responses = args.hough.evidence != nullptr && args.hough.evidence[seed].member_count > 0;
  const float straightness = has_responses ? args.hough.responses[seed * kDetectorCount + kParallelLineDetector] : 0;
  int channels[kRegionChannelCount] = {1, member_count,
                                       to_int(straightness * to_float(member_count * kMaxLocalFeatureValue))};
  TUSSOCK_UNROLL
  for (int feature = 0; feature < kRegionChannelCount - RegionChannel::kFirstLocalFeature; ++feature) {
    channels[RegionChannel::kFirstLocalFeature + feature] =
        unpack_sum(summary[(SummaryField::kFeatureSums + get_pair_index(feature)) * kTileSampleCount], feature);
  }
  TUSSOCK_UNROLL
  for (int scale = 0; scale < kRegionScaleCount; ++scale) {
    int* sums = get_region_sums(args, summary, scale);
    TUSSOCK_UNROLL
    for (int i = 0; i < kRegionChannelCount; i += 2) atomic_add_pair(block, sums + i, channels[i], channels[i + 1]);
  }
}

/// The channels of the 3 x 3 regions around each seed of a tile, summed.
struct NeighborhoodSums {
  int per_scale[kRegionScaleCount][kTileSampleCount * kRegionChannelCount];
};

/// Collective. The lanes are the channels of one seed.
TUSSOCK_DEVICE_INLINE void sum_region_neighborhoods(const LearnedArgs& args, const Block& block, int first_seed,
                                                    NeighborhoodSums& sums) {
  static_assert(kRegionChannelCount % kLaneCount == 0);
  for (int i = block.first_lane(); i < kTileSampleCount * kRegionChannelCount; i += block.kLaneStride) {
    const int* summary = get_summary(args, min(first_seed + i / kRegionChannelCount, get_seed_count(args.cells) - 1));
    TUSSOCK_UNROLL
    for (int scale = 0; scale < kRegionScaleCount; ++scale) {
      const int* center = get_region_sums(args, summary, scale) + i % kRegionChannelCount;
      Ints sum = 0;
      for (int dy = -1; dy <= 1; ++dy) {
        const int* row = center + dy * args.params.region_grids[scale].regions_per_side * kRegionChannelCount;
        sum = sum + load(row - kRegionChannelCount) + load(row) + load(row + kRegionChannelCount);
      }
      store(sums.per_scale[scale] + i, sum);
    }
  }
  block.sync();
}

/// Zeroes only the occupied regions, which is much faster than zeroing all of them.
struct ClearRegionSumsKernel : SeedKernelBase<> {
  static TUSSOCK_DEVICE_INLINE void run(const LearnedArgs& args, int seed) {
    TUSSOCK_UNROLL
    for (int scale = 0; scale < kRegionScaleCount; ++scale) {
      int* sums = get_region_sums(args, get_summary(args, seed), scale);
      for (int channel = 0; channel < kRegionChannelCount; ++channel) atomic_store(sums[channel], 0);
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::learned
TUSSOCK_END_TARGET

#endif
