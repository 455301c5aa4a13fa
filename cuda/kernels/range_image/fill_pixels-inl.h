// The position and range of each pixel.
#if defined(TUSSOCK_RANGE_IMAGE_FILL_PIXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_RANGE_IMAGE_FILL_PIXELS_INL_H
#undef TUSSOCK_RANGE_IMAGE_FILL_PIXELS_INL_H
#else
#define TUSSOCK_RANGE_IMAGE_FILL_PIXELS_INL_H
#endif

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/range_image/chunks-inl.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::range_image {

/// Copies each pixel's point into the channels, and counts the points that fit the beam layout. An item is a row.
struct FillPixelsKernel {
  static constexpr int kThreadCount = Policy::kRowThreadCount;
  struct Shared {};
  /// If more than one return in this many is unmatched, the layout lacks beams, and no point counts as fitting.
  static constexpr int kMinReturnsPerUnmatched = 40;

  static TUSSOCK_HOST_DEVICE int get_capacity(const RangeImageArgs& args) { return args.params.shape.row_count; }

  static TUSSOCK_DEVICE_INLINE void run(const RangeImageArgs& args, const Block& block, Shared& /*shared*/, int row) {
    const RangeImageBuffers& buffers = args.buffers;
    const ImageShape shape = args.params.shape;
    const CloudReader cloud(*args.scan);
    const float sine = args.params.row_sines[row];
    const float sine_tolerance = args.params.sine_tolerances[row];
    const float offset_tolerance_m = args.params.offset_tolerance_m;
    Ints fitting_counts = 0;
    for (int column = block.first_lane(); column < shape.column_count; column += block.kLaneStride) {
      const Pixel pixel = get_pixel(shape, row, column);
      const int* point_indices = buffers.pixel_to_point + pixel.index;
      const Ints point = load(point_indices);
      const Mask is_filled = point >= 0;
      Points position{0.0F, 0.0F, 0.0F};
      Floats range = 0.0F;
      if (any(is_filled)) {
        const Points points = cloud.gather_points(point_indices);
        range = compute_range(points);
        position = to_level_frame(args.scan->levelling, points, is_filled);
        const Mask has_neighbors = (point | load(point_indices + 1) | load(point_indices + shape.stride)) >= 0;
        const Mask is_on_beam = abs(points.z - range * sine) <= range * sine_tolerance + offset_tolerance_m;
        fitting_counts = fitting_counts + select(has_neighbors && is_on_beam, Ints(1), Ints(0));
        if (args.params.body.box_count > 0) {
          const Mask is_off_body = gather(buffers.point_ranges, max(point, Ints(0))) > 0.0F;
          position = zero_unless(is_off_body, position);
          range = select(is_off_body, range, Floats(0.0F));
        }
      }
      store_wrapped(shape, buffers.x, pixel, position.x);
      store_wrapped(shape, buffers.y, pixel, position.y);
      store_wrapped(shape, buffers.z, pixel, position.z);
      store_wrapped(shape, buffers.range, pixel, range);
    }
    const int fitting_count = block.reduce_sum(fitting_counts);
    RangeImageCounters& counters = *args.counters;
    if (block.thread_index() == 0 && counters.unmatched_count <= counters.return_count / kMinReturnsPerUnmatched) {
      atomic_add(counters.fitting_count, fitting_count);
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::range_image
TUSSOCK_END_TARGET

#endif
