// Step 4: computes each pixel's height above the surface, and whether it is ground.
#if defined(TUSSOCK_GROUND_LABEL_PIXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_LABEL_PIXELS_INL_H
#undef TUSSOCK_GROUND_LABEL_PIXELS_INL_H
#else
#define TUSSOCK_GROUND_LABEL_PIXELS_INL_H
#endif

#include "kernels/common/kernel-inl.h"
#include "kernels/ground/obstacle_base-inl.h"
#include "kernels/ground/rings-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::ground {

/// The work is split into short loops, whose iterations a CPU overlaps.
struct LabelGroundPixelsKernel : RowSegmentKernelBase<Policy::kLabelingSegmentSize> {
  static constexpr int kThreadCount = kColumnCount;

  struct Shared {
    PolarCoordinateCache<kColumnCount> coordinates;
    int corners[kColumnCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const GroundArgs& args, const Block& block, Shared& shared, int item) {
    // Copies stay in registers across stores.
    const RangeImageView image = args.image;
    const GroundStage stage{args.params, args.buffers};
    const GroundView view = make_view(stage, args.counters);
    const auto [first, size] = get_segment(image.shape, item);
    const Pixel first_pixel = get_first_pixel(image.shape, item);

    // Most of the image of a lidar with a narrow field of view is empty.
    const float* ranges = image.range + first;
    const auto has_return = [ranges](int i) { return any(load(ranges + i) > 0.0F); };
    for (int i = block.first_lane(); i < size; i += block.kLaneStride) {
      if (!has_return(i)) continue;
      shared.coordinates.set(i, compute_polar_coordinates(load(image.x + first + i), load(image.y + first + i)));
    }
    for (int i = block.first_lane(); i < size; i += block.kLaneStride) {
      if (has_return(i)) store(shared.corners + i, get_surface_corner(shared.coordinates.get(i)));
    }
    for (int i = block.first_lane(); i < size; i += block.kLaneStride) {
      Floats height_m = 0.0F;
      if (has_return(i))
        height_m =
            load(image.z + first + i) - interpolate_ground_z(view, shared.coordinates.get(i), shared.corners + i);
      store(stage.buffers.height + first + i, zero_unless(load(ranges + i) > 0.0F, height_m));
    }

    const bool found_ground = has_ground(view);
    const int upward_stride = get_upward_stride(image);
    for (int i = block.first_lane(); i < size; i += block.kLaneStride) {
      const Pixel pixel{first_pixel.row, first_pixel.column + i, first + i};
      const Floats height_m = load(view.height + pixel.index);
      const Mask is_near_surface = load(image.range + pixel.index) > 0.0F && is_near_ground_surface(view, height_m);
      if (found_ground && any(is_near_surface)) {
        const Mask is_low = is_within_ground_tolerance(view, shared.coordinates.get(i), is_near_surface, height_m);
        store(stage.buffers.is_ground + pixel.index,
              bit_if(is_low && !is_obstacle_base(image, stage.params, pixel, upward_stride, is_low, height_m), 1));
      } else {
        store(stage.buffers.is_ground + pixel.index, Ints(0));
      }
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::ground
TUSSOCK_END_TARGET

#endif
