// Smooths the log odds of each cell with those of its neighbours. A slender cell gets a boost that is not smoothed, so
// that surrounding foliage cannot outvote a pole.
#if defined(TUSSOCK_OBSTACLES_LEARNED_SMOOTH_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LEARNED_SMOOTH_CELLS_INL_H
#undef TUSSOCK_OBSTACLES_LEARNED_SMOOTH_CELLS_INL_H
#else
#define TUSSOCK_OBSTACLES_LEARNED_SMOOTH_CELLS_INL_H
#endif

#include "kernels/obstacles/learned/cell_predictions-inl.h"
#include "kernels/obstacles/learned/feature_sums-inl.h"
#include "tussock/obstacle_model.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::learned {

struct SmoothCellsKernel : SeedKernelBase<kTileSampleCount> {
  static constexpr int kThreadCount = Policy::kSmoothingThreadCount;
  /// The sums of the votes of a voxel and the 26 around it.
  struct Shared {
    int solid_sums[kTileSampleCount];
    int flatness_sums[kTileSampleCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const LearnedArgs& args, const Block& block, Shared& shared, int tile) {
    // Training gives bulky objects little weight as negatives, so the slender output overestimates their probability.
    constexpr float kMaxFlatSlenderProbability = 0.9F;
    // Nearer than this, the range of a plane is not linear in the azimuth, which `LocalFeature::kBend` assumes.
    constexpr float kMinFlatDistanceM = 1.2F;
    const LearnedParams& params = args.params;
    const LearnedBuffers& buffers = args.buffers;
    const CellSeed* seeds = args.cells.seeds;
    const auto write_prediction = [&](int seed, float log_odds, float slender_boost, int attributes, int label,
                                      float score) {
      buffers.cell_predictions[seed] = {seeds[seed].z, log_odds, slender_boost, attributes};
      buffers.voxel_predictions[seed] = {label, score};
    };
    const int first = tile * kTileSampleCount;
    const int seed_count = min(kTileSampleCount, get_seed_count(args.cells) - first);
    for (int i = block.thread_index(); i < seed_count; i += block.kThreadCount) {
      TUSSOCK_UNROLL
      for (int column = 0; column < 9; ++column) {
        prefetch(args.cells.lattice +
                 get_neighbor_voxel(args.cells.params, seeds[first + i].voxel, column % 3 - 1, column / 3 - 1, 0));
      }
    }
    for (int i = block.thread_index(); i < kTileSampleCount; i += block.kThreadCount) {
      sum_neighborhood_votes(args, seeds[first + min(i, seed_count - 1)].voxel, shared.solid_sums[i],
                             shared.flatness_sums[i]);
    }
    Ints score_sums = 0;
    for (int i = block.first_lane(); i < seed_count; i += block.kLaneStride) {
      const Ints votes = load(shared.solid_sums + i);
      const Floats own_log_odds = load_log_odds(args, ObstacleModel::kSolid, first + i);
      const Floats log_odds =
          params.center_weight * own_log_odds + params.adjacent_weight * (compute_mean_probability(votes) - 0.5F);
      const Floats slender_probability = compute_logistic(load_log_odds(args, ObstacleModel::kSlender, first + i));
      // Without regions, the adjacent cells are the evidence for a cell with few members.
      const Mask has_evidence =
          Mask(!params.uses_regions) && get_vote_count(votes) + 1 >= args.cells.params.min_member_count;
      const Ints seed = get_seed_indices(*args.cells.counters, first + i);
      const Points position = gather_seed_positions(args.cells, seed);
      const Floats distance_m = sqrt(square(position.x) + square(position.y));
      const Mask is_flat = slender_probability < kMaxFlatSlenderProbability && load(shared.flatness_sums + i) > 0 &&
                           distance_m > kMinFlatDistanceM;
      const Ints attributes =
          load(buffers.attributes + first + i) | bit_if(has_evidence, kCellHasEvidenceFlag) |
          bit_if(is_flat, kCellIsFlatFlag) |
          bit_if(is_uncertain(args, seed, distance_m, own_log_odds, log_odds), kCellIsUncertainFlag);
      const CellPredictions cell{0.0F, log_odds, params.slender_weight * slender_probability, attributes};
      const Predictions predictions = compute_predictions(params, cell, log_odds);
      for_each_lane(iota(i) < seed_count, write_prediction, iota(first + i), log_odds, cell.slender_boost, attributes,
                    predictions.label, predictions.score);
      score_sums = score_sums + zero_unless(iota(i) < seed_count, to_int(predictions.score * kSceneScoreStepCount));
    }
    if (!params.uses_network) return;
    const int score_sum = block.reduce_sum(score_sums);
    if (block.thread_index() == 0) {
      atomic_add(args.counters->scene.cell_count, seed_count);
      atomic_add(args.counters->scene.score_sum, score_sum);
    }
  }

  static TUSSOCK_DEVICE_INLINE Floats load_log_odds(const LearnedArgs& args, int output, int first_seed) {
    const SampleBuffers& samples = args.buffers.cell_samples;
    return load(
        (args.params.uses_network ? args.network.log_odds[output] : samples.margins + output * samples.capacity) +
        first_seed);
  }

  /// A network is trained on objects inside foliage, so its log odds for a cell can also rule out a solid, except where
  /// the robot may soon hit it. Tree crowns need no refinement.
  static TUSSOCK_DEVICE_INLINE Mask is_uncertain(const LearnedArgs& args, Ints seed, Floats distance_m,
                                                 Floats own_log_odds, Floats smoothed_log_odds) {
    constexpr float kMinSolidLogOdds = 2;
    constexpr float kMaxFoliageLogOdds = -4.5F;
    constexpr float kMaxNearDistanceM = 4;
    constexpr float kMinCrownHeightM = 2.5F;
    const Mask may_be_foliage = smoothed_log_odds < kMinSolidLogOdds;
    if (!args.params.uses_network) return may_be_foliage;
    return may_be_foliage && (own_log_odds > kMaxFoliageLogOdds || distance_m < kMaxNearDistanceM) &&
           gather_seed_heights_m(args.cells, seed) < kMinCrownHeightM;
  }

  /// This is scalar code because scalar loads are cheaper than gathers.
  static TUSSOCK_DEVICE_INLINE void sum_neighborhood_votes(const LearnedArgs& args, int voxel, int& solid_result,
                                                           int& flatness_result) {
    const int* solid_votes = args.params.uses_network ? args.network.solid_votes : args.buffers.solid_votes;
    int solid_sum = 0;
    int flatness_sum = 0;
    for (int dz = -1; dz <= 1; ++dz) {
      for (int dy = -1; dy <= 1; ++dy) {
        const int* row = args.cells.lattice + get_neighbor_voxel(args.cells.params, voxel, 0, dy, dz);
        for (int dx = -1; dx <= 1; ++dx) {
          const int entry = row[dx * kLatticeLayerCount];
          solid_sum += solid_votes[entry];
          flatness_sum += args.buffers.flatness_votes[entry];
        }
      }
    }
    solid_result = solid_sum;
    flatness_result = flatness_sum;
  }
};

}  // namespace tussock::TUSSOCK_TARGET::learned
TUSSOCK_END_TARGET

#endif
