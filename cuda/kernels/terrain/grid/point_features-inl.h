// The terrain features of a single point: four bytes that mean the same on any lidar.
#if defined(TUSSOCK_TERRAIN_GRID_POINT_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_POINT_FEATURES_INL_H
#undef TUSSOCK_TERRAIN_GRID_POINT_FEATURES_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_POINT_FEATURES_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/terrain/grid/features.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// The top of the range of height levels, above the base surface.
inline constexpr float kMaxFeatureHeightM = (kLevelCount - kBaseHeightLevel) / kHeightLevelsPerM;

/// For `kLaneCount` points.
struct PointFeatures {
  Ints bytes;

  TUSSOCK_DEVICE_INLINE Ints height() const { return bytes & 255; }
  TUSSOCK_DEVICE_INLINE Ints intensity() const { return bytes >> 8 & 255; }
  /// 1 + the second difference of the height along the ring, or 0 unless the point has a return on both sides.
  TUSSOCK_DEVICE_INLINE Ints curvature() const { return bytes >> 16 & 255; }
  /// The absolute difference to the intensity level of the next return in the ring, or 0 without a curvature.
  TUSSOCK_DEVICE_INLINE Ints intensity_change() const { return bytes >> 24 & 255; }
};

TUSSOCK_DEVICE_INLINE PointFeatures pack_geometry(Floats height_m, Ints curvature) {
  return {to_int(clamp(height_m * float{kHeightLevelsPerM} + (kBaseHeightLevel + 0.5F), 0.0F, kLevelCount - 1.0F)) |
          curvature << 16};
}

/// Completes the result of `pack_geometry` with two intensity levels.
TUSSOCK_DEVICE_INLINE PointFeatures pack_intensities(PointFeatures geometry, Ints intensity, Ints next_intensity) {
  return {geometry.bytes | intensity << 8 |
          zero_unless(geometry.bytes > 0xFFFF, abs(next_intensity - intensity)) << 24};
}

/// Returns `PointFeatures::curvature` from the heights of three adjacent pixels. An empty pixel has the height 0.
TUSSOCK_DEVICE_INLINE Ints compute_curvature(Floats previous_m, Floats height_m, Floats next_m) {
  constexpr float kCurvatureLevelsPerM = 4000;
  constexpr float kMaxDifferenceM = 0.06F;
  const Floats difference_m = min(abs(previous_m + next_m - 2.0F * height_m), Floats(float{kMaxDifferenceM}));
  return zero_unless(!(previous_m == 0.0F || next_m == 0.0F), to_int(difference_m * float{kCurvatureLevelsPerM}) + 1);
}

TUSSOCK_DEVICE_INLINE Mask is_valid_intensity(Floats intensity) { return abs(intensity) < 1e20F; }

/// Returns the bits of `intensity` without the lowest eight, so that the median takes fewer steps to find. Returns 0
/// for an intensity that is not positive.
TUSSOCK_DEVICE_INLINE Ints truncate_intensity_bits(Floats intensity) {
  return zero_unless(intensity > 1e-20F, float_to_bits(intensity) & -256);
}

/// Converts intensities of any unit to levels, relative to the ground's median. An invalid intensity gets the median's
/// level, and so does every intensity if the median is 0.
class IntensityScale {
 public:
  TUSSOCK_DEVICE_INLINE explicit IntensityScale(float median)
      : gain_(median > 0 ? kMedianIntensityLevel / median : 0), offset_(median > 0 ? 0.5F : kMedianIntensityLevel) {}

  TUSSOCK_DEVICE_INLINE Ints to_level(Floats intensity) const {
    const Floats level =
        min(bits_to_float(truncate_intensity_bits(intensity)) * gain_ + offset_, Floats(kLevelCount - 1.0F));
    return select(is_valid_intensity(intensity), to_int(level), Ints(int{kMedianIntensityLevel}));
  }

 private:
  float gain_;
  float offset_;
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
