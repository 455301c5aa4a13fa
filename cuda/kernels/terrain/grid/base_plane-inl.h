// The RANSAC plane that Laible et al. (2013) lay the grid on, for `GridBase::kPlane`.
#if defined(TUSSOCK_TERRAIN_GRID_BASE_PLANE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_BASE_PLANE_INL_H
#undef TUSSOCK_TERRAIN_GRID_BASE_PLANE_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_BASE_PLANE_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/range_image/view-inl.h"
#include "kernels/terrain/grid/common-inl.h"
#include "kernels/terrain/grid/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// The last step of RANSAC. The ground stage's seed plane passes through only three samples, which is too coarse to
/// resolve 0.15 m at a distance. This kernel fits it to its inliers by least squares.
struct RefitBasePlaneKernel : SingleBlockKernelBase {
  static constexpr int kIterationCount = 4;
  // With this range and these quantization steps, the sums fit 31 bits.
  static constexpr float kMaxRangeM = 20;
  static constexpr float kXyStepsPerM = 32;
  static constexpr float kResidualStepsPerM = 1024;
  static constexpr float kMaxResidualM = 0.08F;
  static constexpr float kRegularizationM = 0.1F;  ///< Keeps the slope across collinear inliers unchanged.
  struct Shared {};

  static TUSSOCK_DEVICE_INLINE void run(const TerrainGridArgs& args, const Block& block, Shared& /*shared*/,
                                        int /*item*/) {
    const float* seed_plane = args.ground.seed_plane;
    float plane[3] = {seed_plane[0], seed_plane[1], seed_plane[2]};
    for (int iteration = 0; iteration < kIterationCount; ++iteration) refit_plane(args.image, block, plane);
    if (block.thread_index() != 0) return;
    TUSSOCK_UNROLL
    for (int i = 0; i < 3; ++i) args.buffers.base_plane[i] = plane[i];
  }

  /// Collective: adds to `plane` the least-squares plane through its inliers' residuals.
  static TUSSOCK_DEVICE_INLINE void refit_plane(const RangeImageView& image, const Block& block, float* plane) {
    Ints inlier_counts = 0;
    Vector3<Ints> sums{0, 0, 0};
    Vector3<Ints> x_products{0, 0, 0};
    Vector3<Ints> y_products{0, 0, 0};
    for (int first = block.first_lane(); first < kProbeCount; first += block.kLaneStride) {
      const Ints pixel = get_probe_pixel(image.shape, iota(first));
      const Points point = gather_points(image, pixel);
      const Floats range_m = gather(image.range, pixel);
      const Floats residual_m = point.z - compute_base_plane_z(plane, point.x, point.y);
      const Mask is_inlier = range_m > 0.0F && range_m < float{kMaxRangeM} && abs(residual_m) < float{kMaxResidualM};
      const auto round_inliers = [is_inlier](Floats value) {
        return to_int(select(is_inlier, floor(value + 0.5F), Floats(0.0F)));
      };
      const Ints x = round_inliers(point.x * float{kXyStepsPerM});
      const Ints y = round_inliers(point.y * float{kXyStepsPerM});
      const Ints z = round_inliers(residual_m * float{kResidualStepsPerM});
      inlier_counts = inlier_counts + bit_if(is_inlier, 1);
      sums = {sums.x + x, sums.y + y, sums.z + z};
      x_products = {x_products.x + x * x, x_products.y + x * y, x_products.z + x * z};
      y_products = {x_products.y, y_products.y + y * y, y_products.z + y * z};
    }
    const float inverse_count = 1 / to_float(max(block.reduce_sum(inlier_counts), 1));
    const auto compute_mean = [&](const Vector3<Ints>& sum, float scale) {
      const float xy_scale = inverse_count * scale / kXyStepsPerM;
      return Vector3<float>{to_float(block.reduce_sum(sum.x)) * xy_scale, to_float(block.reduce_sum(sum.y)) * xy_scale,
                            to_float(block.reduce_sum(sum.z)) * (inverse_count * scale / kResidualStepsPerM)};
    };
    const Vector3<float> mean = compute_mean(sums, 1);
    const auto compute_covariance = [&](const Vector3<Ints>& products, float axis_mean) {
      return compute_mean(products, 1 / kXyStepsPerM) -
             Vector3<float>{mean.x * axis_mean, mean.y * axis_mean, mean.z * axis_mean};
    };
    Vector3<float> x_covariance = compute_covariance(x_products, mean.x);
    Vector3<float> y_covariance = compute_covariance(y_products, mean.y);
    x_covariance.x += square(kRegularizationM);
    y_covariance.y += square(kRegularizationM);
    const Vector3<float> normal = cross(x_covariance, y_covariance);  // This is Cramer's rule.
    const float slope_x = -normal.x / normal.z;
    const float slope_y = -normal.y / normal.z;
    plane[0] += mean.z - slope_x * mean.x - slope_y * mean.y;
    plane[1] += slope_x;
    plane[2] += slope_y;
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
