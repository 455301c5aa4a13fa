// A cell's scatter: the ratio of the smallest to the largest eigenvalue of the covariance of its members.
#if defined(TUSSOCK_OBSTACLES_SCATTER_MEASURE_SCATTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_SCATTER_MEASURE_SCATTER_INL_H
#undef TUSSOCK_OBSTACLES_SCATTER_MEASURE_SCATTER_INL_H
#else
#define TUSSOCK_OBSTACLES_SCATTER_MEASURE_SCATTER_INL_H
#endif

#include <cstdint>

#include "kernels/obstacles/cell_members-inl.h"
#include "kernels/obstacles/scatter/policy.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::point_scatter {

using Policy = KernelPolicy<ScatterStage, kProcessor>;

struct Covariance {
  float xx, yy, zz, xy, xz, yz;
};

/// Rotates a symmetric matrix in the plane of the axes p and q so that `pq` becomes zero. r is the third axis.
TUSSOCK_DEVICE_INLINE void apply_jacobi_rotation(float& pp, float& qq, float& pq, float& pr, float& qr) {
  if (abs(pq) <= 1e-9F * (abs(pp) + abs(qq))) return;
  const float double_angle_cotangent = 0.5F * (qq - pp) / pq;
  const float tangent = select(double_angle_cotangent < 0, -1.0F, 1.0F) /
                        (abs(double_angle_cotangent) + sqrt(square(double_angle_cotangent) + 1));
  const float cosine = 1 / sqrt(square(tangent) + 1);
  const float rotated_pr = cosine * (pr - tangent * qr);
  qr = cosine * (qr + tangent * pr);
  pr = rotated_pr;
  pp -= tangent * pq;
  qq += tangent * pq;
  pq = 0;
}

TUSSOCK_DEVICE_INLINE float compute_eigenvalue_ratio(Covariance c) {
  constexpr int kSweepCount = 4;
  for (int sweep = 0; sweep < kSweepCount; ++sweep) {
    apply_jacobi_rotation(c.xx, c.yy, c.xy, c.xz, c.yz);
    apply_jacobi_rotation(c.xx, c.zz, c.xz, c.xy, c.yz);
    apply_jacobi_rotation(c.yy, c.zz, c.yz, c.xy, c.xz);
  }
  const float max_eigenvalue = max(c.xx, max(c.yy, c.zz));
  return max_eigenvalue > 0 ? max(min(c.xx, min(c.yy, c.zz)), 0.0F) / max_eigenvalue : 0.0F;
}

/// Collective. The moments are summed in fixed point, so the result does not depend on the order.
TUSSOCK_DEVICE_INLINE Covariance compute_covariance(const ScatterArgs& args, const Block& block, const CellSeed& seed,
                                                    const CellMembers& members, int member_count) {
  constexpr float kStepsPerExtent = 1024;
  const float steps_per_m = kStepsPerExtent / max(args.cells.params.radius_m, args.cells.params.half_height_m);
  Vector3<Ints> sums{0, 0, 0};
  Vector3<Ints> squares{0, 0, 0};
  Vector3<Ints> products{0, 0, 0};
  for (int first = block.first_lane(); first < member_count; first += block.kLaneStride) {
    const Points offset = gather_points(args.image, gather(members.pixels, min(iota(first), Ints(member_count - 1)))) -
                          Points{seed.x, seed.y, seed.z};
    const Floats scale = select(iota(first) < member_count, Floats(steps_per_m), Floats(0.0F));
    const Ints x = to_int(floor(offset.x * scale + 0.5F));
    const Ints y = to_int(floor(offset.y * scale + 0.5F));
    const Ints z = to_int(floor(offset.z * scale + 0.5F));
    sums = {sums.x + x, sums.y + y, sums.z + z};
    squares = {squares.x + x * x, squares.y + y * y, squares.z + z * z};
    products = {products.x + x * y, products.y + x * z, products.z + y * z};
  }
  const Vector3<std::int64_t> total{block.reduce_sum(sums.x), block.reduce_sum(sums.y), block.reduce_sum(sums.z)};
  const float to_square_m = 1 / square(to_float(max(member_count, 1)) * steps_per_m);
  const auto compute_central_moment = [&](Ints moment, std::int64_t first_sum, std::int64_t second_sum) {
    return static_cast<float>(std::int64_t{member_count} * block.reduce_sum(moment) - first_sum * second_sum) *
           to_square_m;
  };
  return {compute_central_moment(squares.x, total.x, total.x),  compute_central_moment(squares.y, total.y, total.y),
          compute_central_moment(squares.z, total.z, total.z),  compute_central_moment(products.x, total.x, total.y),
          compute_central_moment(products.y, total.x, total.z), compute_central_moment(products.z, total.y, total.z)};
}

struct MeasureScatterKernel : SeedKernelBase<> {
  static constexpr int kThreadCount = Policy::kCellThreadCount;
  using Shared = CellMembers;

  static TUSSOCK_DEVICE_INLINE void run(const ScatterArgs& args, const Block& block, CellMembers& members, int item) {
    const CellSeed& seed = args.cells.seeds[item];
    if (block.thread_index() == 0) args.buffers.evidence[item] = {};
    if (!is_seed_sloped(args.edges, seed)) return;
    const int member_count = find_cell_members(args.image, args.connectivity, args.cells.params, block, seed, members);
    if (member_count < args.cells.params.min_member_count) return;

    const Covariance covariance = compute_covariance(args, block, seed, members, member_count);
    if (block.thread_index() != 0) return;
    const float scatter = compute_eigenvalue_ratio(covariance);
    args.buffers.scatter[item] = scatter;
    args.buffers.evidence[item] = {member_count, quantize_evidence(args.params.solid_below_scatter - scatter),
                                   kNoEvidence};
  }
};

}  // namespace tussock::TUSSOCK_TARGET::point_scatter
TUSSOCK_END_TARGET

#endif
