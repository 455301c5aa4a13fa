// Refines the pose in height, roll and pitch: fits a plane to the height differences between the scan's ground marks
// and the map. Both sides are the lowest height of a cell, so the fit has no bias that could accumulate over frames.
#if defined(TUSSOCK_MAP_ALIGN_GROUND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_ALIGN_GROUND_INL_H
#undef TUSSOCK_MAP_ALIGN_GROUND_INL_H
#else
#define TUSSOCK_MAP_ALIGN_GROUND_INL_H
#endif

#include "kernels/map/cell_ground-inl.h"
#include "kernels/map/work_lists-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// One block runs Huber regression by iterated least squares on clamped residuals. All sums are integers.
struct AlignGroundKernel {
  static constexpr int kThreadCount = Policy::kThreadCount;

  // The samples are the cells of a square lattice around the lidar.
  static constexpr int kLatticeSide = 80;
  static constexpr int kNodeCount = kLatticeSide * kLatticeSide;
  static constexpr float kLatticeSpacingM = 0.4F;
  static_assert(kNodeCount % kThreadCount == 0);

  static constexpr int kMinSampleCount = 30;
  static constexpr float kMaxResidualM = 0.3F;
  static constexpr float kMaxPlanarResidualM = 0.08F;
  static constexpr int kResidualStepCount = 1024;  ///< From 0 to the clamp limit.

  /// From the most significant bit: the map's height minus the scan's in `CellGround` steps, and the lattice node.
  struct Sample {
    Ints bits;

    static TUSSOCK_DEVICE_INLINE Sample pack(Ints difference_steps, Ints i, Ints j) {
      return {clamp(difference_steps, -32767, 32767) * 65536 + ((j + 128) << 8) + (i + 128)};
    }
    TUSSOCK_DEVICE_INLINE Ints i() const { return (bits & 255) - 128; }
    TUSSOCK_DEVICE_INLINE Ints j() const { return (bits >> 8 & 255) - 128; }
    TUSSOCK_DEVICE_INLINE Floats difference_m() const { return to_float(bits >> 16) * (1 / CellGround::kStepsPerM); }
  };

  /// Heights in metres, over lattice coordinates.
  struct Plane {
    float height;
    float di;
    float dj;

    TUSSOCK_DEVICE_INLINE Floats compute_residual_m(const Sample& sample) const {
      return sample.difference_m() - (height + to_float(sample.i()) * di + to_float(sample.j()) * dj);
    }
  };

  /// The mean and the inverse covariance of the samples' lattice coordinates.
  struct SampleMoments {
    float count;
    float mean_i;
    float mean_j;
    float inverse_ii;
    float inverse_ij;
    float inverse_jj;
  };

  struct Shared {
    int samples[kNodeCount + kMaxLaneCount];
  };

  static TUSSOCK_HOST_DEVICE int get_capacity(const MapArgs& /*args*/) { return 1; }

  static TUSSOCK_DEVICE_INLINE void run(const MapArgs& args, const Block& block, Shared& shared, int /*item*/) {
    const AlignmentPrior& prior = args.placement->prior;
    const int spacing_cells = max(to_int(kLatticeSpacingM / args.map.cell_size_m + 0.5F), 1);
    const float spacing_m = to_float(spacing_cells) * args.map.cell_size_m;
    const bool is_map_empty = args.placement->column_shift == args.map.side;
    const LaneList samples = list_samples(args, block, spacing_cells, is_map_empty, shared);
    const SampleMoments moments = compute_moments(block, samples);

    const HeightCorrection predicted{0, {prior.slope[0], prior.slope[1]}};
    GroundAlignment alignment{AlignmentOutcome::kTooLittleOverlap, predicted, 0, predicted};
    if (moments.count >= kMinSampleCount) {
      Plane plane{0, prior.slope[0] * spacing_m, prior.slope[1] * spacing_m};
      const float limits_m[] = {4.0F, 0.3F, 0.15F, 0.08F, 0.05F, 0.05F};
      TUSSOCK_UNROLL
      for (const float limit_m : limits_m) plane = refine_plane(block, samples, moments, plane, limit_m);
      alignment.fit = {plane.height, {plane.di / spacing_m, plane.dj / spacing_m}};
      alignment.residual_m = sum_residuals_m(block, samples, plane) / moments.count;
      if (!is_map_empty) {
        accept_or_reject_fit(prior, alignment);
      } else if (alignment.residual_m < kMaxPlanarResidualM && surrounds_lidar(moments)) {
        alignment.outcome = AlignmentOutcome::kPlanarGround;
      }
    }
    if (block.thread_index() == 0) args.counters->alignment = alignment;
  }

  /// Lists the nodes whose ground both the scan and the map have measured. An empty map counts as level.
  static TUSSOCK_DEVICE_INLINE LaneList list_samples(const MapArgs& args, const Block& block, int spacing_cells,
                                                     bool is_map_empty, Shared& shared) {
    const MapPlacement& placement = *args.placement;
    const int side = args.map.side;
    const auto to_cell = [&](float position_m) {
      return to_int(clamp(position_m / args.map.cell_size_m, -1e6F, 1e6F));
    };
    const int lidar_column = to_cell(placement.lidar_x_m);
    const int lidar_row = to_cell(placement.lidar_y_m);
    const int lidar_z_steps = CellGround::quantize_z(placement.lidar_z_m);
    const auto read_cells = [side](const int* layer, Ints row, Ints column) {
      const Mask is_inside = min(row, column) >= 0 && max(row, column) < side;
      return zero_unless(is_inside, gather(layer, zero_unless(is_inside, row * side + column)));
    };

    LaneList samples(block, shared.samples);
    for (int node = block.first_lane(); node < kNodeCount; node += block.kLaneStride) {
      const Ints i = iota(node % kLatticeSide - kLatticeSide / 2);
      const Ints j = node / kLatticeSide - kLatticeSide / 2;
      const Ints column = i * spacing_cells + lidar_column;
      const Ints row = j * spacing_cells + lidar_row;
      const CellGround marked =
          CellGround::from_mark({read_cells(args.buffers.ground_marks, row, column)}, lidar_z_steps);
      if (!any(marked.is_measured_level())) continue;
      const CellGround previous =
          is_map_empty ? CellGround::pack(int{kObserved}, lidar_z_steps)
                       : CellGround{read_cells(get_previous_buffer(args).ground, row + placement.row_shift,
                                               column + placement.column_shift)};
      samples.append(marked.is_measured_level() && previous.is_measured_level(),
                     Sample::pack(previous.z_steps() - marked.z_steps(), i, j).bits);
    }
    return samples;
  }

  /// Collective: returns the sum of `get_term(sample)`.
  template <class GetTerm>
  static TUSSOCK_DEVICE_INLINE float sum_samples(const Block& block, const LaneList& samples, const GetTerm& get_term) {
    Ints sum = 0;
    for (int k = block.first_lane(); k < samples.end(); k += block.kLaneStride)
      sum = sum + zero_unless(samples.is_listed(k), get_term(Sample{samples.get(k)}));
    return to_float(block.reduce_sum(sum));
  }

  static TUSSOCK_DEVICE_INLINE SampleMoments compute_moments(const Block& block, const LaneList& samples) {
    // Added to the variances, so that samples on one line leave the slope across it unchanged.
    constexpr float kDamping = 4;
    const float count = sum_samples(block, samples, [](const Sample& /*sample*/) { return Ints(1); });
    const auto compute_mean = [&](const auto& get_term) {
      return sum_samples(block, samples, get_term) / max(count, 1.0F);
    };
    const float i = compute_mean([](const Sample& sample) { return sample.i(); });
    const float j = compute_mean([](const Sample& sample) { return sample.j(); });
    const float ii = compute_mean([](const Sample& sample) { return square(sample.i()); }) - i * i + kDamping;
    const float jj = compute_mean([](const Sample& sample) { return square(sample.j()); }) - j * j + kDamping;
    const float ij = compute_mean([](const Sample& sample) { return sample.i() * sample.j(); }) - i * j;
    const float determinant = ii * jj - ij * ij;
    return {count, i, j, jj / determinant, -ij / determinant, ii / determinant};
  }

  /// Collective: adds the least-squares plane of the residuals, each clamped to `limit_m`.
  static TUSSOCK_DEVICE_INLINE Plane refine_plane(const Block& block, const LaneList& samples,
                                                  const SampleMoments& moments, const Plane& plane, float limit_m) {
    Ints sum = 0;
    Ints sum_i = 0;
    Ints sum_j = 0;
    for (int k = block.first_lane(); k < samples.end(); k += block.kLaneStride) {
      const Sample sample{samples.get(k)};
      const Ints residual = zero_unless(samples.is_listed(k), quantize_residual(plane, sample, limit_m));
      sum = sum + residual;
      sum_i = sum_i + residual * sample.i();
      sum_j = sum_j + residual * sample.j();
    }
    const float scale = limit_m / (kResidualStepCount * moments.count);
    const float mean = to_float(block.reduce_sum(sum)) * scale;
    const float covariance_i = to_float(block.reduce_sum(sum_i)) * scale - mean * moments.mean_i;
    const float covariance_j = to_float(block.reduce_sum(sum_j)) * scale - mean * moments.mean_j;
    const float di = moments.inverse_ii * covariance_i + moments.inverse_ij * covariance_j;
    const float dj = moments.inverse_ij * covariance_i + moments.inverse_jj * covariance_j;
    return {plane.height + (mean - di * moments.mean_i - dj * moments.mean_j), plane.di + di, plane.dj + dj};
  }

  static TUSSOCK_DEVICE_INLINE Ints quantize_residual(const Plane& plane, const Sample& sample, float limit_m) {
    return to_int(clamp(plane.compute_residual_m(sample) * (1 / limit_m), -1.0F, 1.0F) * float{kResidualStepCount});
  }

  /// Collective: returns the sum of the absolute residuals, each clamped to 1 m.
  static TUSSOCK_DEVICE_INLINE float sum_residuals_m(const Block& block, const LaneList& samples, const Plane& plane) {
    const auto get_term = [&](const Sample& sample) { return abs(quantize_residual(plane, sample, 1.0F)); };
    return sum_samples(block, samples, get_term) / kResidualStepCount;
  }

  /// Tests the lidar's Mahalanobis distance from the samples. A ramp that is seen only ahead fails this.
  static TUSSOCK_DEVICE_INLINE bool surrounds_lidar(const SampleMoments& moments) {
    constexpr float kMaxSquaredDistance = 3;
    return moments.inverse_ii * square(moments.mean_i) + 2 * moments.inverse_ij * moments.mean_i * moments.mean_j +
               moments.inverse_jj * square(moments.mean_j) <
           kMaxSquaredDistance;
  }

  static TUSSOCK_DEVICE_INLINE void accept_or_reject_fit(const AlignmentPrior& prior, GroundAlignment& alignment) {
    const HeightCorrection& fit = alignment.fit;
    if (alignment.residual_m > kMaxResidualM || fit.height_m < prior.min_height_m ||
        fit.height_m > prior.max_height_m) {
      alignment.outcome = AlignmentOutcome::kMismatch;
      alignment.applied = {};
    } else {
      alignment.outcome = AlignmentOutcome::kAligned;
      alignment.applied = {fit.height_m, {fit.slope[0] * prior.slope_gain, fit.slope[1] * prior.slope_gain}};
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
