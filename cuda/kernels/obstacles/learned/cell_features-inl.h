// Computes the `CellFeature` values from a cell's summary, its Hough responses and the regions around it.
#if defined(TUSSOCK_OBSTACLES_LEARNED_CELL_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LEARNED_CELL_FEATURES_INL_H
#undef TUSSOCK_OBSTACLES_LEARNED_CELL_FEATURES_INL_H
#else
#define TUSSOCK_OBSTACLES_LEARNED_CELL_FEATURES_INL_H
#endif

#include <cstdint>

#include "kernels/obstacles/learned/regions-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::learned {

/// Writes the features of one `RegionScale`. `first_output` is `CellFeature::kFineCellCount` or `kCoarseCellCount`.
TUSSOCK_DEVICE_INLINE void write_region_features(const int* neighborhood_sums, Ints sample, float cell_count_gain,
                                                 std::uint8_t* samples, int first_output) {
  const auto gather_channel = [&](int channel) {
    return gather(neighborhood_sums + channel, sample * kRegionChannelCount);
  };
  const auto gather_sum = [&](int feature) { return gather_channel(RegionChannel::kFirstLocalFeature + feature); };
  const auto write = [&](int fine_feature, Floats value) {
    write_feature(samples, first_output + (fine_feature - CellFeature::kFineCellCount), value);
  };
  const Ints max_sum = gather_channel(RegionChannel::kMemberCount) * kMaxLocalFeatureValue;
  const Ints has_neighbors_sum = gather_sum(LocalFeature::kHasNeighbors);
  write(CellFeature::kFineCellCount, sqrt(to_float(gather_channel(RegionChannel::kCellCount))) * cell_count_gain);
  write(CellFeature::kFineHasNeighbors, compute_conditional_mean(has_neighbors_sum, max_sum));
  write(CellFeature::kFineRoughness, compute_conditional_mean(gather_sum(LocalFeature::kRoughness), has_neighbors_sum));
  write(CellFeature::kFineIsSmooth, compute_conditional_mean(gather_sum(LocalFeature::kIsSmooth), has_neighbors_sum));
  write(CellFeature::kFineIsSpike, compute_conditional_mean(gather_sum(LocalFeature::kIsSpike), max_sum));
  write(CellFeature::kFineHasFarNeighbors,
        compute_conditional_mean(gather_sum(LocalFeature::kHasFarNeighbors), max_sum));
  write(CellFeature::kFineStraightness,
        sqrt(to_float(gather_channel(RegionChannel::kStraightness)) / to_float(max(max_sum, Ints(1)))) * 255.0F);
}

/// Counts among the three voxels above `voxel` for a `direction` of 1, or below it for -1.
TUSSOCK_DEVICE_INLINE Floats count_occupied_voxels(const CellView& cells, Ints voxel, int direction) {
  Ints occupied_count = 0;
  for (int distance = 1; distance <= 3; ++distance) {
    increment_if(gather(cells.lattice, get_neighbor_voxel<Ints>(cells.params, voxel, 0, 0, direction * distance)) > 0,
                 occupied_count);
  }
  return to_float(occupied_count);
}

TUSSOCK_DEVICE_INLINE void write_spread_features(const SummaryReader& summary, float steps_per_m,
                                                 std::uint8_t* samples) {
  const Floats to_mean = 1.0F / to_float(max(summary[SummaryField::kMemberCount], Ints(1)));
  const auto load_mean = [&](int field) { return to_float(summary[field]) * to_mean; };
  const Floats xx = load_mean(SummaryField::kSumXX) - square(load_mean(SummaryField::kSumX));
  const Floats yy = load_mean(SummaryField::kSumYY) - square(load_mean(SummaryField::kSumY));
  const Floats xy = load_mean(SummaryField::kSumXY) - load_mean(SummaryField::kSumX) * load_mean(SummaryField::kSumY);
  const Floats mean_eigenvalue = 0.5F * (xx + yy);
  const Floats half_gap = sqrt(square(0.5F * (xx - yy)) + square(xy));
  const auto to_deviation_m = [&](Floats variance) { return sqrt(max(variance, 0.0F)) * (1 / steps_per_m); };
  write_feature(samples, CellFeature::kMinorSpread, sqrt(to_deviation_m(mean_eigenvalue - half_gap)) * 500.0F);
  write_feature(samples, CellFeature::kMajorSpread, to_deviation_m(mean_eigenvalue + half_gap) * 600.0F);
  write_feature(samples, CellFeature::kVerticalSpread,
                to_deviation_m(load_mean(SummaryField::kSumZZ) - square(load_mean(SummaryField::kSumZ))) * 600.0F);
}

/// A response maps to 1..255. A cell that the detectors did not run on gets 0.
TUSSOCK_DEVICE_INLINE void write_response_features(const HoughView& hough, Ints seed, std::uint8_t* samples) {
  const Mask has_responses =
      hough.evidence != nullptr ? gather_member(hough.evidence, hough.evidence->member_count, seed) > 0 : Mask(false);
  for (int detector = 0; detector < kDetectorCount; ++detector) {
    const Floats response =
        any(has_responses) ? gather(hough.responses + detector, seed * kDetectorCount) : Floats(0.0F);
    write_feature(samples, CellFeature::kCurvedResponse0 + detector,
                  zero_unless(has_responses, sqrt(response) * 254.0F + 1.0F));
  }
}

/// Writes all features of `kLaneCount` cells. `sample` is their index in the tile, and `seed` that in `args.cells`.
TUSSOCK_DEVICE_INLINE void write_cell_features(const LearnedArgs& args, const SummaryReader& summary,
                                               const NeighborhoodSums& neighborhoods, Ints sample, Ints seed,
                                               std::uint8_t* samples) {
  const LocalFeatureView& local_features = args.local_features;
  const CellSeed* seeds = args.cells.seeds;
  write_local_feature_means<LocalFeature::kCount>(
      summary.load_feature_sums<LocalFeature::kCount>(SummaryField::kFeatureSums), summary[SummaryField::kMemberCount],
      samples, CellFeature::kHasNeighbors);
  write_local_feature_means<kLocalFeaturesPerWord>(
      summary.load_feature_sums<kLocalFeaturesPerWord>(SummaryField::kCoreFeatureSums),
      summary[SummaryField::kCoreMemberCount], samples, CellFeature::kCoreHasNeighbors);

  const Points position = gather_seed_positions(args.cells, seed);
  const Floats range_m = sqrt(dot(position, position));
  const Floats member_count = summary.estimate_member_count();
  write_sampling_features<CellFeature>(local_features, gather_seed_heights_m(args.cells, seed), range_m, samples);
  write_feature(samples, CellFeature::kMemberCount, sqrt(member_count) * 16.0F);
  write_feature(
      samples, CellFeature::kArea,
      sqrt(member_count * (local_features.radians_per_column * local_features.radians_per_row)) * range_m * 200.0F);
  write_spread_features(summary, local_features.steps_per_m, samples);
  write_response_features(args.hough, seed, samples);

  const Ints voxel = gather_member(seeds, seeds->voxel, seed);
  write_feature(samples, CellFeature::kOccupiedAboveCount, count_occupied_voxels(args.cells, voxel, 1));
  write_feature(samples, CellFeature::kOccupiedBelowCount, count_occupied_voxels(args.cells, voxel, -1));
  if (!args.params.uses_regions) {
    for (int feature = CellFeature::kRegionCellCount; feature < CellFeature::kCount; ++feature)
      write_feature(samples, feature, 0.0F);
    return;
  }
  const Ints fine_region = summary[SummaryField::kRegions + int{kFineRegions}];
  write_feature(samples, CellFeature::kRegionCellCount,
                to_float(gather(args.buffers.region_sums[kFineRegions] + RegionChannel::kCellCount,
                                fine_region * kRegionChannelCount)));
  write_region_features(neighborhoods.per_scale[kFineRegions], sample, 16, samples, CellFeature::kFineCellCount);
  write_region_features(neighborhoods.per_scale[kCoarseRegions], sample, 6, samples, CellFeature::kCoarseCellCount);
}

}  // namespace tussock::TUSSOCK_TARGET::learned
TUSSOCK_END_TARGET

#endif
