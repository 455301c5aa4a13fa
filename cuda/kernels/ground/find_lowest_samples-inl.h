// Step 1: finds the lowest return in each cell of the polar grid.
#if defined(TUSSOCK_GROUND_FIND_LOWEST_SAMPLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_FIND_LOWEST_SAMPLES_INL_H
#undef TUSSOCK_GROUND_FIND_LOWEST_SAMPLES_INL_H
#else
#define TUSSOCK_GROUND_FIND_LOWEST_SAMPLES_INL_H
#endif

#include "kernels/common/kernel-inl.h"
#include "kernels/ground/samples-inl.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::ground {

/// Over a shorter distance, range noise dominates the slope between two beams.
inline constexpr float kMinSlopeBaselineM = 0.2F;
/// A return lies under an overhang if the beam three rows higher ends nearer by more than this.
inline constexpr float kOverhangDepthM = 0.4F;

/// Encodes the slope from each pixel to the first return above it that is at least `kMinSlopeBaselineM` away.
TUSSOCK_DEVICE_INLINE Ints compute_slope_code(const RangeImageView& image, Ints pixel, int upward_stride) {
  const Floats z = gather(image.z, pixel);
  const Floats range = gather(image.range, pixel);
  Floats next_z = 0.0F;
  Floats next_range = 0.0F;
  Mask is_under_overhang(false);
  for (int row_offset = 7; row_offset > 0; row_offset /= 2) {  // 7, 3 and 1
    const Floats other_z = gather(image.z + row_offset * upward_stride, pixel);
    const Floats other_range = gather(image.range + row_offset * upward_stride, pixel);
    if (row_offset == 3) is_under_overhang = other_range > 0.0F && other_range < range - kOverhangDepthM;
    const Mask has_baseline = abs(other_range - range) + abs(other_z - z) > kMinSlopeBaselineM;
    const Mask is_selected = other_range > 0.0F && (has_baseline || next_range == 0.0F);
    next_z = select(is_selected, other_z, next_z);
    next_range = select(is_selected, other_range, next_range);
  }
  const auto to_horizontal_range = [](Floats slant_m, Floats z_m) {
    return sqrt(max(slant_m * slant_m - z_m * z_m, Floats(0.0F)));
  };
  const Floats run_m = to_horizontal_range(next_range, next_z) - to_horizontal_range(range, z);
  const Floats unclamped_code =
      (next_z - z) / max(run_m, Floats(1e-3F)) * kCodesPerUnitSlope + (kLevelSlopeCode + 0.5F);
  const Ints code = select(run_m > 0.0F && !is_under_overhang,
                           to_int(clamp(unclamped_code, 0.0F, 1.0F * kVerticalSlopeCode)), Ints(kVerticalSlopeCode));
  return select(next_range > 0.0F, code, Ints(kUnknownSlopeCode));
}

/// An item is a segment of a row, in which one pixel in `sample_stride` is a sample. About 80% of the samples are
/// higher than a neighbour in their cell. They are discarded before their slope is computed, and need no atomic.
struct FindLowestSamplesKernel {
  static constexpr int kThreadCount = Policy::kSamplingThreadCount;
  static constexpr int kSampleCount = Policy::kSamplesPerBlock;
  static constexpr int kNeighborRadius = 2;  ///< In samples. A sector is three to six samples wide.

  struct Shared {
    // Per sample, with `kNeighborRadius` zeros before and after.
    int padded_nodes[kSampleCount + 2 * kNeighborRadius];
    int padded_samples[kSampleCount + 2 * kNeighborRadius];  ///< Packed, without their slopes.
    int lowest_so_far[kSampleCount];
    // Per sample that may be the lowest of its cell.
    int candidates[kSampleCount + kMaxLaneCount];
    int slope_codes[kSampleCount];

    TUSSOCK_DEVICE_INLINE int* nodes() { return padded_nodes + kNeighborRadius; }
    TUSSOCK_DEVICE_INLINE int* samples() { return padded_samples + kNeighborRadius; }
  };

  static TUSSOCK_HOST_DEVICE int get_segments_per_row(const GroundArgs& args) {
    return divide_round_up(args.image.shape.column_count, kSampleCount * args.params.sample_stride);
  }
  static TUSSOCK_HOST_DEVICE int get_capacity(const GroundArgs& args) {
    return args.image.shape.row_count * get_segments_per_row(args);
  }

  static TUSSOCK_DEVICE_INLINE void run(const GroundArgs& args, const Block& block, Shared& shared, int item) {
    const RangeImageView image = args.image;
    int* lowest_samples = args.buffers.lowest_samples;
    const int stride = args.params.sample_stride;
    // Rows are taken from the bottom, so that the base of a wall eliminates the samples above it.
    const int row = image.shape.row_count - 1 - item / get_segments_per_row(args);
    const Pixel first =
        get_pixel(image.shape, row, item % get_segments_per_row(args) * kSampleCount * stride + row % stride);
    const int sample_count = min(int{kSampleCount}, (image.shape.column_count - first.column + stride - 1) / stride);

    pack_samples(image, block, shared, {first.index, sample_count}, stride);
    const int candidate_count = list_candidates(lowest_samples, block, shared, sample_count);
    const int upward_stride = get_upward_stride(image);
    for (int i = block.first_lane(); i < candidate_count; i += block.kLaneStride) {
      const Ints candidate = zero_unless(iota(i) < candidate_count, load(shared.candidates + i));
      store(shared.slope_codes + i, compute_slope_code(image, candidate * stride + first.index, upward_stride));
    }
    for (int i = block.thread_index(); i < candidate_count; i += block.kThreadCount) {
      const int candidate = shared.candidates[i];
      atomic_min(lowest_samples[shared.nodes()[candidate]],
                 shared.samples()[candidate] | shared.slope_codes[i] << 2 * kOffsetBits);
    }
  }

  /// `segment.size` counts samples, not pixels.
  static TUSSOCK_DEVICE_INLINE void pack_samples(const RangeImageView& image, const Block& block, Shared& shared,
                                                 RowSegment segment, int stride) {
    int* nodes = shared.nodes();
    int* samples = shared.samples();
    const auto load_samples = [&](const float* channel, int i) {
      return load_strided(channel + segment.first + i * stride, stride);
    };
    for (int i = block.first_lane(); i < segment.size; i += block.kLaneStride) {
      if (!any(load_samples(image.range, i) > 0.0F)) {
        store(nodes + i, Ints(0));
        store(samples + i, Ints(0));
        continue;
      }
      const SamplePosition position = locate_sample(load_samples(image.x, i), load_samples(image.y, i));
      store(nodes + i, position.node);
      store(samples + i, position.offsets);
    }
    for (int i = block.first_lane(); i < segment.size; i += block.kLaneStride) {
      const Mask exists = load_samples(image.range, i) > 0.0F && iota(i) < segment.size;
      const Ints z = pack_sample_z(load_samples(image.z, i));
      store(samples + i, zero_unless(exists, z | load(samples + i)));
    }
    const int end = (segment.size + kLaneCount - 1) / kLaneCount * kLaneCount;
    for (int i = block.thread_index(); i < kNeighborRadius; i += block.kThreadCount) {
      nodes[-1 - i] = samples[-1 - i] = nodes[end + i] = samples[end + i] = 0;
    }
  }

  /// Collective: lists the samples that are at least as low as their neighbours in the same cell and as that cell's
  /// lowest sample so far. Returns their number.
  static TUSSOCK_DEVICE_INLINE int list_candidates(int* lowest_samples, const Block& block, Shared& shared,
                                                   int sample_count) {
    const int* nodes = shared.nodes();
    const int* samples = shared.samples();
    for (int i = block.thread_index(); i < sample_count; i += block.kThreadCount) {
      shared.lowest_so_far[i] = atomic_load(lowest_samples[nodes[i]]);
    }
    block.sync();

    const auto is_candidate = [&](int i) {
      if (!any(load(samples + i) < 0)) return Mask(false);
      const auto load_neighbor = [&](int offset) {
        return zero_unless(load(nodes + i + offset) == load(nodes + i), load(samples + i + offset));
      };
      Ints lowest = load(shared.lowest_so_far + i);
      for (int offset = 1; offset <= kNeighborRadius; ++offset)
        lowest = min(lowest, min(load_neighbor(-offset), load_neighbor(offset)));
      return load(samples + i) < 0 && (load(samples + i) >> kSampleZShift) <= (lowest >> kSampleZShift);
    };
    int candidate_count = 0;
    for (int first = 0; first < sample_count; first += block.kLaneStride) {
      const int i = first + block.first_lane();
      candidate_count =
          block.append(shared.candidates, candidate_count, i < sample_count ? is_candidate(i) : Mask(false), iota(i));
    }
    block.sync();
    return candidate_count;
  }
};

}  // namespace tussock::TUSSOCK_TARGET::ground
TUSSOCK_END_TARGET

#endif
