// Finds the ground plane around the lidar by RANSAC. Each lane scores one hypothesis against the same samples.
#if defined(TUSSOCK_GROUND_SEED_PLANE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_SEED_PLANE_INL_H
#undef TUSSOCK_GROUND_SEED_PLANE_INL_H
#else
#define TUSSOCK_GROUND_SEED_PLANE_INL_H
#endif

#include "kernels/ground/samples-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::ground {

inline constexpr int kHypothesisCount = 128;
inline constexpr int kSeedRingCount = 44;  ///< Out to 20 m, where a high lidar with few beams has its first rings.
inline constexpr int kSeedSectorStride = 4;
inline constexpr int kSeedCellCount = kSeedRingCount * kGroundSectorCount / kSeedSectorStride;
/// A sample at this range has the max weight, 1. Nearer ones may be the robot's body, and farther ones another slope.
inline constexpr float kFullWeightRangeM = 2;
inline constexpr float kScoreStepsPerUnit = 256;
inline constexpr float kMinSeedScore = 2;
/// A plane at 25 degrees to the robot's support plane needs three times the score.
inline constexpr float kTiltPenalty = 10;
inline constexpr float kBelowPlaneScore = -0.25F;
inline constexpr float kMinLidarHeightM = 0.1F;
inline constexpr float kMaxLidarHeightM = 5;

struct SeedSamples {
  int nodes[kSeedCellCount + kMaxLaneCount];
  float x[kSeedCellCount];
  float y[kSeedCellCount];
  float z[kSeedCellCount];
  float weight[kSeedCellCount];
};

/// z = z_m + slope_x * x + slope_y * y, in the level frame.
struct GroundPlane {
  Floats z_m;
  Floats slope_x;
  Floats slope_y;
};

struct GroundSeed {
  bool is_found;
  GroundPlane plane;  ///< The same in every lane. It is the support plane unless `is_found`.
};

/// Returns the plane that the robot's tilt implies. It passes through the lidar unless `lidar_height_m` is configured.
TUSSOCK_DEVICE_INLINE GroundPlane compute_support_plane(const GroundArgs& args) {
  const auto& slope = args.image.scan->levelling.support_plane_slope;
  return {-args.params.lidar_height_m * sqrt(1.0F + square(slope[0]) + square(slope[1])), slope[0], slope[1]};
}

/// Collective: lists the near samples whose outward slope is within `max_slope`, and returns their number.
TUSSOCK_DEVICE_INLINE int list_seed_samples(const GroundArgs& args, const Block& block, SeedSamples& samples) {
  int sample_count = 0;
  for (int first = 0; first < kSeedCellCount; first += block.kLaneStride) {
    const Ints cell = iota(first + block.first_lane()) * kSeedSectorStride;
    const Ints ring = cell >> kGroundSectorBits;
    const Ints node = get_ground_node(ring, cell + (ring & (kSeedSectorStride - 1)));
    const GroundSample sample = unpack_sample(gather(args.buffers.lowest_samples, node), ring);
    const Mask is_within_slope = sample.exists && abs(sample.outward_slope) < args.params.max_slope;
    sample_count = block.append(samples.nodes, sample_count, is_within_slope && ring < int{kSeedRingCount}, node);
  }
  block.sync();
  for (int i = block.first_lane(); i < sample_count; i += block.kLaneStride) {
    const Ints node = gather(samples.nodes, min(iota(i), Ints(sample_count - 1)));
    const GroundSample sample = unpack_sample(gather(args.buffers.lowest_samples, node), node >> kGroundSectorBits);
    const Floats direction_x = gather(args.params.sector_x, node & (kGroundSectorCount - 1));
    const Floats direction_y = gather(args.params.sector_y, node & (kGroundSectorCount - 1));
    store(samples.x + i, sample.range_m * direction_x - sample.lateral_offset_m * direction_y);
    store(samples.y + i, sample.range_m * direction_y + sample.lateral_offset_m * direction_x);
    store(samples.z + i, sample.z);
    store(samples.weight + i, min(square(sample.range_m / kFullWeightRangeM), kFullWeightRangeM / sample.range_m));
  }
  block.sync();
  return sample_count;
}

/// Returns the plane through the three samples that the index `hypothesis` selects. Every fourth hypothesis is parallel
/// to `support_plane` instead, and so needs only one inlier among its samples.
TUSSOCK_DEVICE_INLINE GroundPlane make_plane_hypothesis(const SeedSamples& samples, int sample_count, Ints hypothesis,
                                                        const GroundPlane& support_plane) {
  // Multiples of the three multipliers, modulo 4096, form a low-discrepancy sequence of triples.
  const auto select_sample = [&](int multiplier) {
    const Ints i = ((hypothesis + 1) * multiplier & 4095) * sample_count >> 12;
    return Points{gather(samples.x, i), gather(samples.y, i), gather(samples.z, i)};
  };
  const Points corner = select_sample(3355);
  const Points normal = cross(select_sample(2749) - corner, select_sample(2251) - corner);
  const Mask is_parallel = (hypothesis & 3) == 0 || abs(normal.z) < 1e-3F;
  const Floats slope_x = select(is_parallel, support_plane.slope_x, -normal.x / normal.z);
  const Floats slope_y = select(is_parallel, support_plane.slope_y, -normal.y / normal.z);
  return {corner.z - slope_x * corner.x - slope_y * corner.y, slope_x, slope_y};
}

/// Samples within `max_step_m` of a plane raise its score, and samples more than `max_depth_m` below it lower it.
/// A plane that is too steep, or at an implausible distance from the lidar, scores 0.
TUSSOCK_DEVICE_INLINE Floats score_plane(const GroundParams& params, const SeedSamples& samples, int sample_count,
                                         const GroundPlane& plane, const GroundPlane& support_plane) {
  const float inverse_max_step = 1 / params.max_step_m;
  Floats score = 0.0F;
  for (int i = 0; i < sample_count; ++i) {
    const Floats residual_m = samples.z[i] - (plane.z_m + plane.slope_x * samples.x[i] + plane.slope_y * samples.y[i]);
    const Floats inlier_score = max(1.0F - square(residual_m * inverse_max_step), Floats(0.0F));
    score =
        score + samples.weight[i] * select(residual_m < -params.max_depth_m, Floats(kBelowPlaneScore), inlier_score);
  }
  const Floats slope_squared = square(plane.slope_x) + square(plane.slope_y);
  const bool is_height_known = params.lidar_height_m > 0;
  const Floats min_height_m = is_height_known ? -support_plane.z_m - params.max_depth_m : Floats(kMinLidarHeightM);
  const Floats max_height_m = is_height_known ? -support_plane.z_m + params.max_depth_m : Floats(kMaxLidarHeightM);
  const Mask is_plausible =
      slope_squared < square(params.max_slope) && -plane.z_m > min_height_m && -plane.z_m < max_height_m;
  // Where a hill meets flat ground, the robot more likely stands on the plane that it is parallel to.
  const Floats tilt_squared =
      square(plane.slope_x - support_plane.slope_x) + square(plane.slope_y - support_plane.slope_y);
  return select(is_plausible, max(score, Floats(0.0F)) / (1.0F + kTiltPenalty * tilt_squared), Floats(0.0F));
}

/// Collective. Of hypotheses with equal scores, the one with the highest index is chosen.
TUSSOCK_DEVICE_INLINE GroundSeed find_ground_seed(const GroundArgs& args, const Block& block, SeedSamples& samples) {
  const GroundPlane support_plane = compute_support_plane(args);
  const int sample_count = list_seed_samples(args, block, samples);
  const GroundSeed no_seed{false, support_plane};
  if (sample_count == 0) return no_seed;

  Ints max_key = 0;
  for (int first = block.first_lane(); first < kHypothesisCount; first += block.kLaneStride) {
    const Ints hypothesis = iota(first);
    const Floats score =
        score_plane(args.params, samples, sample_count,
                    make_plane_hypothesis(samples, sample_count, hypothesis, support_plane), support_plane);
    max_key = max(max_key, to_int(score * kScoreStepsPerUnit) * kHypothesisCount + hypothesis);
  }
  const int best_key = block.reduce_max(max_key);
  if (best_key < to_int(kMinSeedScore * kScoreStepsPerUnit) * kHypothesisCount) return no_seed;

  return {true, make_plane_hypothesis(samples, sample_count, best_key % kHypothesisCount, support_plane)};
}

}  // namespace tussock::TUSSOCK_TARGET::ground
TUSSOCK_END_TARGET

#endif
