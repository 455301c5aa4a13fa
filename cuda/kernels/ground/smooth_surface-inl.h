// Step 3: smooths the surface, and derives each node's height tolerance from the roughness around it.
#if defined(TUSSOCK_GROUND_SMOOTH_SURFACE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_SMOOTH_SURFACE_INL_H
#undef TUSSOCK_GROUND_SMOOTH_SURFACE_INL_H
#else
#define TUSSOCK_GROUND_SMOOTH_SURFACE_INL_H
#endif

#include "kernels/ground/rings-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::ground {

inline constexpr float kSmoothingRadiusM = 0.75F;
// Multiples of `max_step_m`. A peak is more likely the top of a small object than ground, and a pit results from taking
// the minimum of many noisy samples.
inline constexpr float kMaxLoweringSteps = 2.0F;
inline constexpr float kMaxRaisingSteps = 0.5F;

inline constexpr int kRoughnessRadius = 2;        ///< In nodes.
inline constexpr float kPriorRoughnessM = 0.02F;  ///< It has the weight of one observed node.
inline constexpr float kTolerancePerRoughness = 7;

/// Moves a node towards the height that its radial or its lateral neighbours interpolate.
TUSSOCK_DEVICE_INLINE Floats compute_smoothed_z(const float* unsmoothed_z, float max_step_m, const SectorArray& ring_z,
                                                const Ring& ring, int sector) {
  const int sector_offset = compute_sector_offset(ring, kSmoothingRadiusM);
  const int ring_offset =
      min(to_int(kSmoothingRadiusM / ring.spacing_m + 1), min(ring.index, kGroundRingCount - 1 - ring.index));
  const float inner_range_m = ring_to_range(to_float(ring.index - ring_offset));
  const float outer_range_m = ring_to_range(to_float(ring.index + ring_offset));
  const float outer_weight = ring_offset > 0 ? (ring.range_m - inner_range_m) / (outer_range_m - inner_range_m) : 0;

  const float* z = unsmoothed_z + ring.index * kGroundSectorCount + sector;
  const Floats radial_z = interpolate_linear(load(z - ring_offset * kGroundSectorCount),
                                             load(z + ring_offset * kGroundSectorCount), outer_weight);
  const Floats lateral_z =
      interpolate_linear(ring_z.get(sector - sector_offset), ring_z.get(sector + sector_offset), 0.5F);
  // The maximum preserves the edge of an embankment, which falls in one direction only.
  return load(z) +
         clamp(max(radial_z, lateral_z) - load(z), -kMaxLoweringSteps * max_step_m, kMaxRaisingSteps * max_step_m);
}

/// An item is a ring. Roughness is averaged over the observed nodes nearby. On smooth ground the tolerance is small, so
/// that low objects are detected.
struct SmoothSurfaceKernel {
  static constexpr int kThreadCount = kGroundSectorCount;

  struct Shared {
    SectorArray unsmoothed_z;
    SectorArray z;
    // Sums over the rings within `kRoughnessRadius`.
    SectorArray roughness_sum_m;
    SectorArray observed_count;
    int surface_words[kGroundSectorCount];
  };

  static TUSSOCK_HOST_DEVICE int get_capacity(const GroundArgs& /*args*/) { return kGroundRingCount; }

  static TUSSOCK_DEVICE_INLINE void run(const GroundArgs& args, const Block& block, Shared& shared, int index) {
    const GroundParams params = args.params;
    const GroundBuffers buffers = args.buffers;
    const Ring ring = make_ring(index);
    for (int sector = block.first_lane(); sector < kGroundSectorCount; sector += block.kLaneStride) {
      Floats roughness_sum_m = 0.0F;
      Floats observed_count = 0.0F;
      for (int other = max(index - kRoughnessRadius, 1); other <= min(index + kRoughnessRadius, kGroundRingCount - 1);
           ++other) {
        const int node = other * kGroundSectorCount + sector;
        roughness_sum_m = roughness_sum_m + load(buffers.roughness_m + node);
        observed_count =
            select(load(buffers.distance_to_observed_m + node) == 0.0F, observed_count + 1.0F, observed_count);
      }
      shared.roughness_sum_m.set(sector, roughness_sum_m);
      shared.observed_count.set(sector, observed_count);
      shared.unsmoothed_z.set(sector, load(buffers.unsmoothed_z + index * kGroundSectorCount + sector));
    }
    block.sync();
    for (int sector = block.first_lane(); sector < kGroundSectorCount; sector += block.kLaneStride) {
      shared.z.set(sector,
                   compute_smoothed_z(buffers.unsmoothed_z, params.max_step_m, shared.unsmoothed_z, ring, sector));
    }
    block.sync();

    const int sector_stride = (compute_sector_offset(ring, kSmoothingRadiusM) + 1) / kRoughnessRadius;
    for (int sector = block.first_lane(); sector < kGroundSectorCount; sector += block.kLaneStride) {
      Floats roughness_sum_m = kPriorRoughnessM;
      Floats observed_count = 1.0F;
      for (int offset = -kRoughnessRadius; offset <= kRoughnessRadius; ++offset) {
        roughness_sum_m = roughness_sum_m + shared.roughness_sum_m.get(sector + offset * sector_stride);
        observed_count = observed_count + shared.observed_count.get(sector + offset * sector_stride);
      }
      const int node = index * kGroundSectorCount + sector;
      store(buffers.height_tolerance_m + node,
            params.smooth_height_m + kTolerancePerRoughness * roughness_sum_m / observed_count);
      store(shared.surface_words + sector, pack_surface_word(shared.z.get(sector), shared.z.get(sector + 1)));
      store(buffers.lowest_samples + node, Ints(0));  // The next frame requires zeros.
    }
    for (int sector = block.thread_index(); sector < kGroundSectorCount; sector += block.kThreadCount) {
      buffers.surface[get_surface_index(index, sector)] = shared.surface_words[sector];
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::ground
TUSSOCK_END_TARGET

#endif
