// Measures the roughness of short runs of pixels, and takes a low quantile of it as the range noise.
#if defined(TUSSOCK_RANGE_NOISE_ESTIMATE_NOISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_RANGE_NOISE_ESTIMATE_NOISE_INL_H
#undef TUSSOCK_RANGE_NOISE_ESTIMATE_NOISE_INL_H
#else
#define TUSSOCK_RANGE_NOISE_ESTIMATE_NOISE_INL_H
#endif

#include "kernels/common/kernel-inl.h"
#include "kernels/range_image/view-inl.h"
#include "kernels/range_noise/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::range_noise {

// The histogram's bins are logarithmic, from 1 mm to 26 cm.
constexpr float kMinNoiseM = 0.001F;
constexpr float kBinsPerOctave = 6;

struct MeasureRunsKernel {
  static constexpr int kRunColumnCount = 16;
  static constexpr int kMaxRunCount = 1024;
  static constexpr int kMinSampleCount = 3;
  static constexpr int kMaxSampleCount = 8;

  static TUSSOCK_HOST_DEVICE int get_runs_per_row(const ImageShape& shape) {
    return shape.column_count / kRunColumnCount;
  }
  static TUSSOCK_HOST_DEVICE int get_row_step(const ImageShape& shape) {
    return divide_round_up(shape.row_count * get_runs_per_row(shape), kMaxRunCount);
  }
  static TUSSOCK_HOST_DEVICE int get_capacity(const RangeNoiseArgs& args) {
    const ImageShape& shape = args.image.shape;
    return divide_round_up(shape.row_count, get_row_step(shape)) * get_runs_per_row(shape);
  }

  static TUSSOCK_DEVICE_INLINE void run(const RangeNoiseArgs& args, int item) {
    // The mean absolute residual is sqrt(2 / pi) sqrt(1.5) standard deviations, as two neighbours add half a variance.
    constexpr float kMeanResidualPerNoise = 0.977F;
    const ImageShape& shape = args.image.shape;
    const int runs_per_row = get_runs_per_row(shape);
    const int first =
        get_pixel(shape, item / runs_per_row * get_row_step(shape), item % runs_per_row * kRunColumnCount).index;
    float sum_m = 0;
    int sample_count = 0;
    for (int index = first; index < first + kRunColumnCount && sample_count < kMaxSampleCount; ++index) {
      if (!has_surface_neighbors(args.image, index)) continue;
      sum_m += compute_residual_m(args.image, index);
      ++sample_count;
    }
    if (sample_count < kMinSampleCount) return;
    const float noise_m = max(sum_m / (to_float(sample_count) * kMeanResidualPerNoise), kMinNoiseM);
    const int bin = to_int(clamp(log2_approx(noise_m / kMinNoiseM) * kBinsPerOctave, 0.0F, kNoiseBinCount - 1.0F));
    atomic_add(args.counters->histogram[bin], sample_count);
  }

  static TUSSOCK_DEVICE_INLINE bool has_surface_neighbors(const RangeImageView& image, int index) {
    constexpr float kMaxDepthM = 0.5F;
    const float* range = image.range + index;
    // An empty pixel has range 0, so bounding the difference by the range excludes it.
    return max(abs(range[-1] - range[0]), abs(range[1] - range[0])) < min(range[0], kMaxDepthM) &&
           range[image.shape.stride] > 0;
  }

  /// Returns the distance along the beam to the plane through the left, right and lower neighbours. On a ring the lower
  /// one has no weight. On a grid it compensates for the points' different elevations within the row.
  static TUSSOCK_DEVICE_INLINE float compute_residual_m(const RangeImageView& image, int index) {
    constexpr float kMaxResidualM = 0.5F;
    const auto get_point = [&](int i) { return Vector3<float>{image.x[i], image.y[i], image.z[i]}; };
    const Vector3<float> left = get_point(index - 1);
    const Vector3<float> normal = cross(get_point(index + 1) - left, get_point(index + image.shape.stride) - left);
    const float numerator = abs(dot(normal, get_point(index) - left)) * image.range[index];
    const float denominator = abs(dot(normal, get_point(index)));
    return numerator < kMaxResidualM * denominator ? numerator / denominator : kMaxResidualM;
  }
};

struct SelectQuantileKernel {
  static TUSSOCK_HOST_DEVICE int get_capacity(const RangeNoiseArgs& /*args*/) { return 1; }

  static TUSSOCK_DEVICE_INLINE void run(const RangeNoiseArgs& args, int /*item*/) {
    constexpr int kMinSampleCount = 48;
    constexpr float kQuantile = 0.15F;
    // The quantile of a run's estimate over the true noise, if about two thirds of the runs are smooth.
    constexpr float kQuantileBias = 0.75F;
    constexpr float kMaxNoiseM =
        0.06F;  // A larger estimate is the roughness of foliage, in a scan without smooth surfaces.
    RangeNoiseCounters& counters = *args.counters;
    int sample_count = 0;
    for (const int count : counters.histogram) sample_count += count;
    if (sample_count < kMinSampleCount || !is_scan_usable(args.image)) return;

    float rank = kQuantile * to_float(sample_count);
    int bin = 0;
    for (; rank > to_float(counters.histogram[bin]); ++bin) rank -= to_float(counters.histogram[bin]);
    const float octaves = (to_float(bin) + rank / to_float(counters.histogram[bin])) / kBinsPerOctave;
    const float noise_m = exp2_approx(octaves) * (kMinNoiseM / kQuantileBias);
    counters.noise_m = noise_m < kMaxNoiseM ? noise_m : 0;
    counters.feature = to_int(sqrt(counters.noise_m) * 900.0F);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::range_noise
TUSSOCK_END_TARGET

#endif
