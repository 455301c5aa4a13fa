// Measures the local features of each object pixel. They depend only on geometry, not on intensity.
#if defined(TUSSOCK_OBSTACLES_LOCAL_FEATURES_MEASURE_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LOCAL_FEATURES_MEASURE_FEATURES_INL_H
#undef TUSSOCK_OBSTACLES_LOCAL_FEATURES_MEASURE_FEATURES_INL_H
#else
#define TUSSOCK_OBSTACLES_LOCAL_FEATURES_MEASURE_FEATURES_INL_H
#endif

#include "kernels/obstacles/connectivity/view-inl.h"
#include "kernels/obstacles/edges/view-inl.h"
#include "kernels/obstacles/local_features/stage.h"
#include "kernels/obstacles/local_features/view-inl.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::local_features {

TUSSOCK_DEVICE_INLINE int get_feature_shift(LocalFeature::Index feature) {
  return feature % kLocalFeaturesPerWord * kLocalFeatureBits;
}

/// Returns `value` in units of `step`, saturated, at the position of `feature` in its word.
TUSSOCK_DEVICE_INLINE Ints pack_value(LocalFeature::Index feature, Floats value, float step) {
  return to_int(clamp(value * (1 / step) + 0.5F, 0.0F, to_float(kMaxLocalFeatureValue))) << get_feature_shift(feature);
}

TUSSOCK_DEVICE_INLINE Ints pack_flag(LocalFeature::Index feature, Mask is_set) {
  return bit_if(is_set, kMaxLocalFeatureValue) << get_feature_shift(feature);
}

/// The ranges of two opposite neighbours, minus that of the pixel between them.
struct NeighborDepths {
  Floats previous_m, next_m;
  Mask is_same_object;
  Floats curvature_m;  ///< The absolute second difference of the range; zero unless `is_same_object`.
};

TUSSOCK_DEVICE_INLINE NeighborDepths load_neighbor_depths(const float* range, int step) {
  constexpr float kMaxObjectDepthM = 0.5F;
  const Floats previous_m = load(range - step) - load(range);
  const Floats next_m = load(range + step) - load(range);
  // An empty neighbour has range 0, so bounding the difference by the pixel's range excludes it.
  const Mask is_same_object = max(abs(previous_m), abs(next_m)) < min(load(range), kMaxObjectDepthM);
  return {previous_m, next_m, is_same_object, zero_unless(is_same_object, abs(previous_m + next_m))};
}

/// Returns the complete first word.
TUSSOCK_DEVICE_INLINE Ints measure_roughness(const float* range, int stride) {
  constexpr float kMinSpikeM = 0.06F;
  constexpr float kMaxSmoothCurvatureM = 0.04F;
  const NeighborDepths near = load_neighbor_depths(range, 1);
  const NeighborDepths far = load_neighbor_depths(range, 4);
  const NeighborDepths rows = load_neighbor_depths(range, stride);
  const Mask is_extremum =
      min(near.previous_m, near.next_m) > kMinSpikeM || max(near.previous_m, near.next_m) < -kMinSpikeM;
  const Mask has_returns = load(range - 1) > 0.0F && load(range + 1) > 0.0F;
  return pack_flag(LocalFeature::kHasNeighbors, near.is_same_object) |
         pack_value(LocalFeature::kRoughness, near.curvature_m, 0.01F) |
         pack_flag(LocalFeature::kIsSmooth, near.is_same_object && near.curvature_m < kMaxSmoothCurvatureM) |
         pack_flag(LocalFeature::kIsSpike, is_extremum && has_returns) |
         pack_flag(LocalFeature::kHasFarNeighbors, far.is_same_object) |
         pack_value(LocalFeature::kFarRoughness, far.curvature_m, 0.012F) |
         pack_flag(LocalFeature::kHasRowNeighbors, rows.is_same_object) |
         pack_value(LocalFeature::kRowRoughness, rows.curvature_m, 0.016F);
}

/// How far the scene lies behind a pixel on each side, from -1 to 3 m. A missing return counts as 3 m.
struct LateralDepths {
  Floats left_m, right_m;
};

TUSSOCK_DEVICE_INLINE LateralDepths gather_lateral_depths(const LocalFeatureArgs& args, Pixel pixel,
                                                          float lateral_offset_m) {
  constexpr float kMaxDepthM = 3.0F;
  const int column_count = args.image.shape.column_count;
  const Floats range = load(args.image.range + pixel.index);
  const Floats exact_offset = (lateral_offset_m / args.params.radians_per_column) / max(range, kMinReturnRangeM);
  const Ints column_offset = to_int(clamp(exact_offset + 0.5F, 1.0F, to_float(column_count / 4)));
  const auto gather_depth = [&](Ints column) {
    const Ints wrapped_column =
        column + bit_if(column < 0, column_count) - bit_if(column >= column_count, column_count);
    const Floats other_range = gather(args.image.range + (pixel.index - pixel.column), wrapped_column);
    return select(other_range > 0.0F, clamp(other_range - range, -1.0F, kMaxDepthM), Floats(kMaxDepthM));
  };
  return {gather_depth(iota(pixel.column) - column_offset), gather_depth(iota(pixel.column) + column_offset)};
}

TUSSOCK_DEVICE_INLINE Ints measure_outline(const LocalFeatureArgs& args, Pixel pixel) {
  const LateralDepths near = gather_lateral_depths(args, pixel, 0.25F);
  const LateralDepths far = gather_lateral_depths(args, pixel, 0.5F);
  return pack_value(LocalFeature::kProminence, sqrt(max(min(far.left_m, far.right_m), 0.0F)), 0.115F) |
         pack_value(LocalFeature::kBend, sqrt(abs(near.left_m + near.right_m)), 0.16F);
}

TUSSOCK_DEVICE_INLINE Ints measure_verticality(const LocalFeatureArgs& args, int index) {
  constexpr float kToleranceM = 0.08F;
  const LocalFeatureParams& params = args.params;
  const std::int16_t* horizontal_range = args.buffers.horizontal_range;
  const int stride = args.image.shape.stride;
  const auto load_difference = [&](int i) { return abs(load(horizontal_range + i) - load(horizontal_range + index)); };
  Ints aligned_count = 0;
  TUSSOCK_UNROLL
  for (int probe = 0; probe < 2 * kVerticalProbeCount; ++probe) {
    const int i = index + (probe % 2 == 0 ? 1 : -1) * params.vertical_probe_offsets[probe / 2] * stride;
    increment_if(min(load_difference(i), min(load_difference(i - 1), load_difference(i + 1))) <
                     round_to_position_steps(kToleranceM, params.steps_per_m),
                 aligned_count);
  }
  const Floats lean_m =
      to_float(min(load_difference(index - stride), load_difference(index + stride))) * (1 / params.steps_per_m);
  return pack_value(LocalFeature::kVerticality, to_float(aligned_count),
                    2.0F * kVerticalProbeCount / kMaxLocalFeatureValue) |
         pack_value(LocalFeature::kLean, sqrt(lean_m), 0.045F);
}

/// Counts among eight neighbours: one row and three columns away.
TUSSOCK_DEVICE_INLINE Ints measure_penetration(const LocalFeatureArgs& args, int index) {
  constexpr int kWindowSide = 3;
  constexpr int kColumnStride = 3;
  const Floats range = load(args.image.range + index);
  Ints deeper_count = 0;
  Ints empty_count = 0;
  TUSSOCK_UNROLL
  for (int neighbor = 0; neighbor < kWindowSide * kWindowSide; ++neighbor) {
    if (neighbor == kWindowSide * kWindowSide / 2) continue;
    const int i =
        index + (neighbor / kWindowSide - 1) * args.image.shape.stride + (neighbor % kWindowSide - 1) * kColumnStride;
    const Floats other_range = load(args.image.range + i);
    increment_if(other_range > range + 0.25F && other_range < range + 2.0F && is_object_pixel(args.connectivity, i),
                 deeper_count);
    increment_if(other_range == 0.0F, empty_count);
  }
  return pack_value(LocalFeature::kPenetration, to_float(deeper_count), 0.5F) |
         pack_value(LocalFeature::kEmptiness, to_float(empty_count), 0.5F);
}

TUSSOCK_DEVICE_INLINE Ints measure_edges(const EdgeView& edges, int index) {
  if (edges.packed == nullptr) return 0;
  const Ints packed = load(edges.packed + index);
  const Floats length = to_float(get_edge_length(packed, kLeftEdgeShift) + get_edge_length(packed, kRightEdgeShift));
  return pack_flag(LocalFeature::kIsSteep, has_bits(packed, kSteepFlag)) |
         pack_value(LocalFeature::kEdgeLength, length, 2 * to_float(edges.max_column_span) / kMaxLocalFeatureValue);
}

struct MeasureLocalFeaturesKernel {
  static TUSSOCK_DEVICE_INLINE void run(const LocalFeatureArgs& args, Pixel pixel) {
    if (!any(is_object_pixel(args.connectivity, pixel.index))) return;
    const ImageShape& shape = args.image.shape;
    const Ints outline = measure_outline(args, pixel);  // It comes first because its gathers have the longest latency.
    store_wrapped(shape, args.buffers.words[0], pixel, measure_roughness(args.image.range + pixel.index, shape.stride));
    const Ints second_word = outline | measure_edges(args.edges, pixel.index) | measure_verticality(args, pixel.index) |
                             measure_penetration(args, pixel.index);
    store_wrapped(shape, args.buffers.words[1], pixel, second_word);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::local_features
TUSSOCK_END_TARGET

#endif
