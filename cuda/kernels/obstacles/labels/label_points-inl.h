// The label and score of each point.
#if defined(TUSSOCK_OBSTACLES_LABELS_LABEL_POINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LABELS_LABEL_POINTS_INL_H
#undef TUSSOCK_OBSTACLES_LABELS_LABEL_POINTS_INL_H
#else
#define TUSSOCK_OBSTACLES_LABELS_LABEL_POINTS_INL_H
#endif

#include <cstdint>

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/ground/view-inl.h"
#include "kernels/obstacles/labels/policy.h"
#include "kernels/obstacles/predictions-inl.h"
#include "kernels/obstacles/scene_prior-inl.h"
#include "kernels/range_image/points-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::labels {

using Policy = KernelPolicy<LabelArgs, kProcessor>;

/// A point gets the prediction of its pixel, unless it is occluded: it lost the pixel to a nearer point on another
/// surface. Occluded points are rare, so they are compacted into a list and then classified by their own voxels.
struct LabelPointsKernel : PointTileKernelBase<Policy::kTilePointCount, Policy::kTileThreadCount> {
  struct Shared {
    int occluded_points[kTileElementCount + kMaxLaneCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const LabelArgs& args, const Block& block, Shared& shared, int tile) {
    const int begin = tile * kTileElementCount;
    const int end = get_tile_end(args.image, tile);
    const int occluded_count = copy_pixel_predictions(args, block, begin, end, shared.occluded_points);
    for (int i = block.first_lane(); i < occluded_count; i += block.kLaneStride) {
      classify_occluded_points(args,
                               select(iota(i) < occluded_count, load(shared.occluded_points + i), Ints(kNoPoint)));
    }
    block.sync();
    apply_scene_prior(args, block, begin, end);
    count_labels(args, block, begin, end);
  }

  static TUSSOCK_DEVICE_INLINE void apply_scene_prior(const LabelArgs& args, const Block& block, int begin, int end) {
    const ScenePrior& prior = args.predictions.scene_prior;
    const float factor = compute_odds_factor(prior.counters);
    if (factor == 1) return;
    for (int first = begin + block.first_lane(); first < end; first += block.kLaneStride) {
      store(args.point_scores + first, scale_obstacle_odds(load(args.point_labels + first),
                                                           load(args.point_scores + first), prior.threshold, factor));
    }
  }

  /// Collective: also lists the occluded points, and returns their number.
  static TUSSOCK_DEVICE_INLINE int copy_pixel_predictions(const LabelArgs& args, const Block& block, int begin, int end,
                                                          int* occluded_points) {
    const Mask is_usable(is_scan_usable(args.image));
    int occluded_count = 0;
    for (int base = begin; base < end; base += block.kLaneStride) {
      const int first = base + block.first_lane();
      Mask is_occluded(false);
      if (first < end) {
        const PointPixels points(args.image, first);
        const Ints label = points.gather_pixels(args.predictions.pixel_labels);
        const Floats score = points.gather_pixels(args.predictions.pixel_scores);
        store(args.point_labels + first, zero_unless(points.has_return && is_usable, label));
        store(args.point_scores + first, zero_unless(points.has_return, select(is_usable, score, kUndecidedScore)));
        is_occluded = is_usable && points.find_occluded(args.image, args.connectivity.connect_below_m);
      }
      occluded_count = block.append(occluded_points, occluded_count, is_occluded, iota(first));
    }
    block.sync();
    return occluded_count;
  }

  /// Lanes of `listed_point` that are `kNoPoint` are ignored.
  static TUSSOCK_DEVICE_INLINE void classify_occluded_points(const LabelArgs& args, Ints listed_point) {
    const RangeImageView& image = args.image;
    int indices[kLaneCount];
    store(indices, listed_point);
    const Ints point = max(listed_point, Ints(0));
    const Ints pixel = gather(image.point_to_pixel, point);
    const Floats range = gather(image.point_ranges, point);
    const Points points =
        to_level_frame(image.scan->levelling, CloudReader(*image.scan).gather_points(indices), listed_point >= 0);
    const Ints voxel =
        zero_unless(range <= args.connectivity.max_range_m, compute_voxels(args.cells.params, points).index);
    const Predictions predictions =
        gather_predictions(args.cells, args.predictions.voxels, is_on_ground(args.ground, points), voxel, points.z);
    // A point whose voxel has no label keeps that of its pixel if it is within a cell's radius of it.
    const Mask is_in_pixel_cell = range - gather(image.range, pixel) < args.cells.params.radius_m &&
                                  gather(args.predictions.pixel_labels, pixel) > static_cast<int>(Label::kGround);
    const auto write_prediction = [&](int index, int label, float score) {
      args.point_labels[index] = static_cast<std::uint8_t>(label);
      args.point_scores[index] = score;
    };
    for_each_lane(listed_point >= 0 && !(predictions.label == static_cast<int>(Label::kUnknown) && is_in_pixel_cell),
                  write_prediction, point, predictions.label, predictions.score);
  }

  /// Collective.
  static TUSSOCK_DEVICE_INLINE void count_labels(const LabelArgs& args, const Block& block, int begin, int end) {
    Ints counts[kLabelCount] = {0, 0, 0, 0, 0};
    for (int first = begin + block.first_lane(); first < end; first += block.kLaneStride) {
      TUSSOCK_UNROLL
      for (int label = 1; label < kLabelCount; ++label)
        increment_if(load(args.point_labels + first) == label, counts[label]);
    }
    TUSSOCK_UNROLL
    for (int label = 1; label < kLabelCount; ++label) {
      const int total = block.reduce_sum(counts[label]);
      if (block.thread_index() == 0) atomic_add(args.counters->point_counts[label], total);
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::labels
TUSSOCK_END_TARGET

#endif
