// Converts the moments of a set of points to `CovarianceFeature` values.
//
// The eigenvalues are approximated from the invariants of the covariance, which needs no iteration: with well separated
// eigenvalues, the largest is the trace, the middle one is tr(adj C) / tr C, and the smallest is det C / tr(adj C).
// adj C / tr(adj C) is then the outer product of the normal.
#if defined(TUSSOCK_OBSTACLES_SHAPE_COVARIANCE_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_SHAPE_COVARIANCE_FEATURES_INL_H
#undef TUSSOCK_OBSTACLES_SHAPE_COVARIANCE_FEATURES_INL_H
#else
#define TUSSOCK_OBSTACLES_SHAPE_COVARIANCE_FEATURES_INL_H
#endif

#include <cstdint>

#include "kernels/common/math-inl.h"
#include "kernels/common/sample_tile-inl.h"
#include "kernels/obstacles/shape/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::shape {

/// `moments` is a tile with a row per `Moment`, measured from the seed in steps. `seed_offset_m` is the seed's offset
/// from its voxel's centre, and `beam` its direction. `samples` points to the first of the features to write. Returns
/// the centroid's height above the seed, in metres.
TUSSOCK_DEVICE_INLINE Floats write_covariance_features(const float* moments, const Points& seed_offset_m,
                                                       const Points& beam, std::uint8_t* samples) {
  constexpr float kMinVariance = 0.125F;  // About the quantization noise. It keeps the covariance invertible.
  const Floats point_count = max(load(moments + Moment::kPointCount * kTileSampleCount), 1.0F);
  const Floats to_mean = 1.0F / point_count;
  const auto load_mean = [&](int moment) { return load(moments + moment * kTileSampleCount) * to_mean; };
  const Points mean{load_mean(Moment::kX), load_mean(Moment::kY), load_mean(Moment::kZ)};
  const Floats xx = max(load_mean(Moment::kXX) - square(mean.x), 0.0F) + kMinVariance;
  const Floats yy = max(load_mean(Moment::kYY) - square(mean.y), 0.0F) + kMinVariance;
  const Floats zz = max(load_mean(Moment::kZZ) - square(mean.z), 0.0F) + kMinVariance;
  const Floats xy = load_mean(Moment::kXY) - mean.x * mean.y;
  const Floats xz = load_mean(Moment::kXZ) - mean.x * mean.z;
  const Floats yz = load_mean(Moment::kYZ) - mean.y * mean.z;

  const Points adjugate_x = cross(Points{xy, yy, yz}, Points{xz, yz, zz});
  const Points adjugate_y = cross(Points{xz, yz, zz}, Points{xx, xy, xz});
  const Points adjugate_z = cross(Points{xx, xy, xz}, Points{xy, yy, yz});
  const auto limit_adjugate = [](Floats value) { return max(value, kMinVariance * kMinVariance); };
  const Floats adjugate_trace = limit_adjugate(adjugate_x.x + adjugate_y.y + adjugate_z.z);
  const Floats adjugate_along_beam =
      limit_adjugate(dot(beam, Points{dot(adjugate_x, beam), dot(adjugate_y, beam), dot(adjugate_z, beam)}));
  const Floats determinant = dot(adjugate_x, Points{xx, xy, xz});

  const auto write_variance = [&](int feature, Floats variance) {
    write_feature(samples, feature, log2_approx(max(variance, kMinVariance) * (1 / kMinVariance)) * 16.0F);
  };
  write_feature(samples, CovarianceFeature::kPointCount, log2_approx(point_count) * 20.0F);
  write_variance(CovarianceFeature::kThickness, determinant / adjugate_trace);
  write_variance(CovarianceFeature::kWidth, adjugate_trace / (xx + yy + zz));
  write_variance(CovarianceFeature::kExtent, xx + yy + zz);
  write_variance(CovarianceFeature::kVerticalSpread, zz);
  write_variance(CovarianceFeature::kMinorHorizontalSpread, adjugate_z.z / (xx + yy));
  write_variance(CovarianceFeature::kRangeResidual, determinant / adjugate_along_beam);
  write_feature(samples, CovarianceFeature::kNormalZ, sqrt(limit_adjugate(adjugate_z.z) / adjugate_trace) * 255.0F);
  write_feature(samples, CovarianceFeature::kIncidence, sqrt(adjugate_along_beam / adjugate_trace) * 255.0F);
  write_feature(samples, CovarianceFeature::kCentroidDepth,
                (dot(mean, beam) + dot(seed_offset_m, beam) * kMomentStepsPerM) * 2.0F + 128.0F);
  write_feature(samples, CovarianceFeature::kCentroidHeight,
                (mean.z + seed_offset_m.z * kMomentStepsPerM) * 2.0F + 128.0F);
  return mean.z * (1 / kMomentStepsPerM);
}

}  // namespace tussock::TUSSOCK_TARGET::shape
TUSSOCK_END_TARGET

#endif
