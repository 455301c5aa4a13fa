// Step 2: estimates the surface ring by ring, outwards from the seed plane, with one lane per sector.
//
// Each sector predicts its next node from its own height and slope and its neighbours'. The cell's lowest sample is
// ground if its residual is within a tolerance set by `max_step_m` and `max_bend`, or if it starts a plausible slope.
#if defined(TUSSOCK_GROUND_GROW_SURFACE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_GROW_SURFACE_INL_H
#undef TUSSOCK_GROUND_GROW_SURFACE_INL_H
#else
#define TUSSOCK_GROUND_GROW_SURFACE_INL_H
#endif

#include "kernels/ground/bumps-inl.h"
#include "kernels/ground/samples-inl.h"
#include "kernels/ground/sector_state-inl.h"
#include "kernels/ground/seed_plane-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::ground {

// A ground sample changes the slope by residual / (run + damping), where the run is measured from observed ground.
inline constexpr float kInlierDampingM = 3.0F;
inline constexpr float kSlopeChangeDampingM = 1.0F;
/// This fraction of the slope change that leads up to a sample must continue beyond it.
inline constexpr float kMinContinuedSlopeFraction = 0.3F;
/// A higher sample is an overhang, and does not occlude the ground.
inline constexpr float kMaxOccluderHeightM = 2.0F;
/// In `max_step_m`: the extra rise that an unoccluded sample may have.
inline constexpr float kUnoccludedExtraSteps = 0.5F;
inline constexpr float kMaxSteepSampleRiseM = 0.03F;  ///< The base of a steep face is weak evidence of higher ground.
inline constexpr float kOccludedSlopeDecayM = 1.0F;   ///< Behind an object, the slope decays over about this distance.
inline constexpr float kMaxNodeRoughnessM = 0.06F;    ///< Limits the effect of an object on the roughness around it.
inline constexpr float kUnobservedDistanceM = 1000;

TUSSOCK_DEVICE_INLINE GrowthRing make_growth_ring(int index) {
  const Ring ring = make_ring(index);
  return {ring, 1 / (kLateralSlopeWindowM + ring.sector_width_m),
          ring.spacing_m / (ring.spacing_m + kOccludedSlopeDecayM), compute_sector_offset(ring, kBumpHalfWidthM)};
}

TUSSOCK_DEVICE_INLINE TangentPlane to_tangent_plane(const GroundParams& params, const GroundPlane& plane,
                                                    const Ring& ring, int sector) {
  const Floats x = load(params.sector_x + sector);
  const Floats y = load(params.sector_y + sector);
  const Floats slope = plane.slope_x * x + plane.slope_y * y;
  return {plane.z_m + slope * ring.range_m, slope, plane.slope_y * x - plane.slope_x * y};
}

/// Corrects the predicted `state` by the cell's sample if that is ground, and stores the node.
TUSSOCK_DEVICE_INLINE SectorState update_sector_state(const GroundArgs& args, const GroundSeed& seed,
                                                      const SampleWindow& window, const GrowthRing& ring, int sector,
                                                      const SectorState& state) {
  const GroundParams& params = args.params;
  const int node = ring.index * kGroundSectorCount + sector;
  const TangentPlane base = to_tangent_plane(params, seed.plane, ring, sector);
  const TangentPlane predicted{base.z + state.height_m, base.slope + state.slope,
                               base.lateral_slope + state.lateral_slope};
  const GroundSample sample = window.get(ring.index, sector);
  const Floats residual_m = compute_height_above(predicted, ring, sample);
  const Floats radial_offset_m = sample.range_m - ring.range_m;
  const Floats run_m = max(state.distance_to_observed_m + radial_offset_m, Floats(0.5F * ring.spacing_m));

  // A beam that appears to pass below the last observed ground was reflected.
  const Floats last_observed_z = sample.z - residual_m - predicted.slope * run_m;
  const Mask has_line_of_sight =
      sample.z * (sample.range_m - run_m) > (last_observed_z - params.max_step_m) * sample.range_m;
  const Mask is_steep = sample.outward_slope > params.max_slope;
  const Mask is_lower = residual_m < 0.0F;
  const Floats tolerance_m = params.max_step_m + params.max_bend * run_m;
  const Floats max_rise_m =
      select(state.occlusion > 0.0F, tolerance_m, tolerance_m + kUnoccludedExtraSteps * params.max_step_m);
  const Mask is_inlier =
      residual_m > -tolerance_m && residual_m < select(is_steep, Floats(kMaxSteepSampleRiseM), max_rise_m);
  const Mask is_within_slope = abs(predicted.slope * run_m + residual_m) < params.max_step_m + params.max_slope * run_m;
  const Mask continues_rising =
      (sample.outward_slope - predicted.slope + params.max_bend) * run_m > kMinContinuedSlopeFraction * residual_m;
  const Mask is_slope_change =
      is_within_slope &&
      ((is_lower && has_line_of_sight) || (!is_lower && !is_steep && state.occlusion == 0.0F && continues_rising));

  Mask is_ground = Mask(seed.is_found) && sample.exists && (is_inlier || is_slope_change);
  const Mask is_raised = is_ground && residual_m > kMinBumpSteps * params.max_step_m;
  if (any(is_raised)) is_ground = is_ground && !(is_raised && is_bump(params, window, predicted, ring, sector, sample));
  const Mask is_occluder = sample.exists && !is_lower && residual_m < kMaxOccluderHeightM;

  const Floats zero = 0.0F;
  const Floats unclamped_slope_change =
      residual_m / (run_m + select(is_inlier, Floats(kInlierDampingM), Floats(kSlopeChangeDampingM)));
  const Floats slope_change = select(
      is_ground, clamp(predicted.slope + unclamped_slope_change, -params.max_slope, params.max_slope) - predicted.slope,
      zero);
  const Floats correction_m = select(is_ground, residual_m - slope_change * radial_offset_m, zero);
  const Floats distance_to_observed_m = select(is_ground, zero, state.distance_to_observed_m);
  store(args.buffers.unsmoothed_z + node, predicted.z + correction_m);
  store(args.buffers.correction_m + node, correction_m);
  store(args.buffers.distance_to_observed_m + node, distance_to_observed_m);
  // Samples in tall grass scatter even on smooth soil. As roughness, that would turn objects in the grass into ground.
  const Mask is_bare = !is_steep && state.occlusion == 0.0F;
  store(args.buffers.roughness_m + node, select(is_bare, min(abs(correction_m), Floats(kMaxNodeRoughnessM)), zero));
  const Floats occlusion = select(is_ground, zero, select(is_occluder, Floats(1.0F), state.occlusion));
  const Floats slope_scale = 1.0F - occlusion * ring.occluded_slope_decay;
  return {state.height_m + correction_m, (state.slope + slope_change) * slope_scale, state.lateral_slope,
          distance_to_observed_m, occlusion};
}

/// The backward pass over a sector: distributes each correction linearly over the unobserved nodes before it.
TUSSOCK_DEVICE_INLINE void fill_gaps(const GroundBuffers& buffers, const GrowthRing* rings, int sector) {
  constexpr int kBatchSize = Policy::kGapFillBatchSize;
  static_assert(kGroundRingCount % kBatchSize == 0);
  Floats outer_correction_m = 0.0F;
  Floats outer_distance_m = kUnobservedDistanceM;
  for (int outer_ring = kGroundRingCount - 1; outer_ring > 0; outer_ring -= kBatchSize) {
    const auto get_node = [&](int i) { return (outer_ring - i) * kGroundSectorCount + sector; };
    Floats z[kBatchSize];
    Floats inner_distance_m[kBatchSize];
    Floats correction_m[kBatchSize];
    TUSSOCK_UNROLL
    for (int i = 0; i < kBatchSize; ++i) {
      z[i] = load(buffers.unsmoothed_z + get_node(i));
      inner_distance_m[i] = load(buffers.distance_to_observed_m + get_node(i));
      correction_m[i] = load(buffers.correction_m + get_node(i));
    }
    TUSSOCK_UNROLL
    for (int i = 0; i < kBatchSize; ++i) {
      if (i == outer_ring) break;  // Ring 0 stays on the seed plane.
      const Mask is_observed = inner_distance_m[i] == 0.0F;
      if (!Policy::kSkipsObservedNodes || !all(is_observed)) {
        store(buffers.unsmoothed_z + get_node(i),
              z[i] + outer_correction_m * inner_distance_m[i] / (inner_distance_m[i] + outer_distance_m));
        store(buffers.distance_to_observed_m + get_node(i), min(inner_distance_m[i], outer_distance_m));
      }
      outer_correction_m = select(is_observed, correction_m[i], outer_correction_m);
      outer_distance_m = zero_unless(!is_observed, outer_distance_m) + rings[outer_ring - i].spacing_m;
    }
  }
}

/// Each ring depends on the previous one, so latency matters. The first half of a GPU's threads update the sectors from
/// shared storage, while the second half load the samples of a later ring into it.
struct GrowSurfaceKernel {
  static constexpr int kThreadCount = 2 * kGroundSectorCount;

  struct GrowthStorage {
    GrowthRing rings[kGroundRingCount];
    SampleWindow window;
    RingState states[2];
  };
  union Shared {
    SeedSamples seed_samples;
    GrowthStorage growth;
  };

  static TUSSOCK_HOST_DEVICE int get_capacity(const GroundArgs& /*args*/) { return 1; }

  static TUSSOCK_DEVICE_INLINE void run(const GroundArgs& args, const Block& block, Shared& shared, int /*item*/) {
    const GroundSeed seed = find_ground_seed(args, block, shared.seed_samples);
    const auto store_seed = [&](float z_m, float slope_x, float slope_y) {
      args.buffers.seed_plane[0] = z_m;
      args.buffers.seed_plane[1] = slope_x;
      args.buffers.seed_plane[2] = slope_y;
      args.counters->found_ground = seed.is_found ? 1 : 0;
      args.counters->lidar_height_m = args.params.lidar_height_m > 0 ? args.params.lidar_height_m : -z_m;
    };
    for_each_lane(iota(block.first_lane()) == 0, store_seed, seed.plane.z_m, seed.plane.slope_x, seed.plane.slope_y);

    block.sync();  // `growth` reuses the storage of `seed_samples`.
    grow_surface(args, seed, block, shared.growth);
  }

  static TUSSOCK_DEVICE_INLINE void grow_surface(const GroundArgs& args, const GroundSeed& seed, const Block& block,
                                                 GrowthStorage& growth) {
    constexpr int kLookaheadRingCount = kWindowRingCount - 1;
    const GroundBuffers& buffers = args.buffers;
    for (int index = block.thread_index(); index < kGroundRingCount; index += block.kThreadCount) {
      growth.rings[index] = make_growth_ring(index);
    }
    for (int node = block.first_lane(); node < kLookaheadRingCount * kGroundSectorCount; node += block.kLaneStride) {
      growth.window.insert(buffers.lowest_samples, 1 + node / kGroundSectorCount, node % kGroundSectorCount);
    }
    const SectorState initial_state{0.0F, 0.0F, 0.0F, seed.is_found ? 0.0F : kUnobservedDistanceM, 0.0F};
    for (int sector = block.first_lane(); sector < kGroundSectorCount; sector += block.kLaneStride) {
      growth.states[0].set(sector, initial_state);
      store(buffers.unsmoothed_z + sector, seed.plane.z_m);
      store(buffers.distance_to_observed_m + sector, initial_state.distance_to_observed_m);
    }

    for (int index = 1; index < kGroundRingCount; ++index) {
      block.sync();
      const GrowthRing ring = growth.rings[index];
      int task = block.first_lane();
      for (; task < kGroundSectorCount; task += block.kLaneStride) {
        const SectorState predicted = predict_sector_state(growth.states[(index - 1) % 2], ring, task);
        growth.states[index % 2].set(task, update_sector_state(args, seed, growth.window, ring, task, predicted));
      }
      for (; task < kThreadCount && index + kLookaheadRingCount < kGroundRingCount; task += block.kLaneStride) {
        growth.window.insert(buffers.lowest_samples, index + kLookaheadRingCount, task - kGroundSectorCount);
      }
    }
    for (int sector = block.first_lane(); sector < kGroundSectorCount; sector += block.kLaneStride) {
      fill_gaps(buffers, growth.rings, sector);
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::ground
TUSSOCK_END_TARGET

#endif
