// Copies each cell's prediction to its pixels, and lists the runs with uncertain pixels for the pixel forest.
#if defined(TUSSOCK_OBSTACLES_LEARNED_LABEL_PIXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LEARNED_LABEL_PIXELS_INL_H
#undef TUSSOCK_OBSTACLES_LEARNED_LABEL_PIXELS_INL_H
#else
#define TUSSOCK_OBSTACLES_LEARNED_LABEL_PIXELS_INL_H
#endif

#include <cstdint>

#include "kernels/common/kernel-inl.h"
#include "kernels/obstacles/connectivity/view-inl.h"
#include "kernels/obstacles/learned/cell_predictions-inl.h"
#include "kernels/obstacles/learned/feature_sums-inl.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::learned {

/// The base of a solid object is easily misclassified as ground. So a ground pixel gets a fraction of the max score at
/// three points above and just behind it. The fraction is below the default threshold for an obstacle.
TUSSOCK_DEVICE_INLINE Floats compute_ground_score(const LearnedArgs& args, int index) {
  constexpr float kScoreFraction = 0.29F;
  constexpr float kProbeHeightM = 0.2F;
  constexpr float kProbeDepthM = 0.08F;
  constexpr float kProbeSpacingM = 0.1F;
  const Points point = load_points(args.image, index);
  const Floats to_unit = 1.0F / max(load(args.image.range + index), Floats(kProbeSpacingM));
  const Floats beam_x = point.x * to_unit;
  const Floats beam_y = point.y * to_unit;
  const VoxelPrediction* predictions = args.buffers.voxel_predictions;
  Floats max_score = 0.0F;
  TUSSOCK_UNROLL
  for (int side = -1; side <= 1; ++side) {
    const float lateral_m = to_float(side) * kProbeSpacingM;
    const Points probe{point.x + (beam_x * kProbeDepthM - beam_y * lateral_m),
                       point.y + (beam_y * kProbeDepthM + beam_x * lateral_m), point.z + kProbeHeightM};
    const Ints entry = gather(args.cells.lattice, compute_voxels(args.cells.params, probe).index);
    if (!any(entry > 0)) continue;
    const Floats score = gather_member(predictions, predictions->score, max(entry - 1, Ints(0)));
    max_score = max(max_score, zero_unless(entry > 0, score));
  }
  return kScoreFraction * max_score;
}

/// Returns a channel of `LearnedBuffers::pixel_samples`.
TUSSOCK_DEVICE_INLINE std::uint8_t* get_pixel_sample_channel(const LearnedArgs& args, int channel) {
  return args.buffers.pixel_samples + channel * args.image.shape.channel_size;
}

struct LabelPixelsKernel : RowSegmentKernelBase<Policy::kSegmentColumnCount> {
  static constexpr int kThreadCount = Policy::kSegmentThreadCount;
  static constexpr int kRunCount = kColumnCount / kCellRunColumnCount;
  struct Shared {
    int is_run_uncertain[kRunCount];
    int uncertain_runs[kRunCount + kMaxLaneCount];
    int first_output;
  };

  static TUSSOCK_DEVICE_INLINE void run(const LearnedArgs& args, const Block& block, Shared& shared, int item) {
    const RowSegment segment = get_segment(args.image.shape, item);
    for (int i = block.first_lane(); i < kRunCount; i += block.kLaneStride) store(shared.is_run_uncertain + i, Ints(0));
    block.sync();
    for (int i = block.first_lane(); i < segment.size; i += block.kLaneStride) {
      if (any(write_predictions(args, segment.first + i)))
        block.atomic_max(shared.is_run_uncertain[i / kCellRunColumnCount], 1);
    }
    block.sync();

    int uncertain_count = 0;
    for (int first = 0; first < kRunCount; first += block.kLaneStride) {
      const int i = first + block.first_lane();
      const Mask is_uncertain = i < kRunCount ? load(shared.is_run_uncertain + i) > 0 : Mask(false);
      uncertain_count = block.append(shared.uncertain_runs, uncertain_count, is_uncertain,
                                     segment.first + iota(i) * kCellRunColumnCount);
    }
    if (uncertain_count == 0) return;
    if (block.thread_index() == 0)
      shared.first_output = atomic_add(args.counters->uncertain_run_count, uncertain_count);
    block.sync();
    for (int i = block.thread_index(); i < uncertain_count; i += block.kThreadCount) {
      args.buffers.uncertain_runs[shared.first_output + i] = shared.uncertain_runs[i];
    }
  }

  /// Returns which pixels are uncertain. Their label is their negated lattice entry, which `RefinePixelsKernel`
  /// replaces.
  static TUSSOCK_DEVICE_INLINE Mask write_predictions(const LearnedArgs& args, int index) {
    const LearnedBuffers& buffers = args.buffers;
    Predictions predictions{static_cast<int>(Label::kUnknown), kUndecidedScore};
    Mask is_uncertain(false);
    if (any(is_object_pixel(args.connectivity, index))) {
      const Ints entry = gather(args.cells.lattice, load(args.cells.pixel_to_voxel + index));
      const CellPredictions cell = gather_cell_predictions(buffers.cell_predictions, max(entry - 1, Ints(0)));
      const Mask has_cell = entry > 0 && is_in_seed_layer(args.cells.params, cell.seed_z, load(args.image.z + index));
      is_uncertain = has_cell && has_bits(cell.attributes, kCellIsUncertainFlag);
      predictions = select_predictions(has_cell, compute_predictions(args.params, cell, cell.log_odds), predictions);
      predictions.label = select(is_uncertain, -entry, predictions.label);
    }
    if (const Mask is_ground = load(args.ground.is_ground + index) > 0; any(is_ground)) {
      predictions = select_predictions(is_ground, {static_cast<int>(Label::kGround), compute_ground_score(args, index)},
                                       predictions);
    }
    store(buffers.pixel_labels + index, predictions.label);
    store(buffers.pixel_scores + index, predictions.score);
    if (buffers.pixel_samples != nullptr) {
      store(get_pixel_sample_channel(args, PixelFeature::kCount) + index, bit_if(is_uncertain, 1));
    }
    return is_uncertain;
  }
};

}  // namespace tussock::TUSSOCK_TARGET::learned
TUSSOCK_END_TARGET

#endif
