// A coarse depth buffer per camera, of the objects on the ground.
#if defined(TUSSOCK_TERRAIN_CAMERA_OCCLUDERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_OCCLUDERS_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_OCCLUDERS_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_OCCLUDERS_INL_H
#endif

#include <cstdint>

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/common/kernel-inl.h"
#include "kernels/range_image/view-inl.h"
#include "kernels/terrain/camera/common-inl.h"
#include "kernels/terrain/camera/lens-inl.h"
#include "tussock/label.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

/// A key rises with the distance. It is negative, so an empty bin, which is 0, is further than any distance.
TUSSOCK_DEVICE_INLINE Ints to_depth_key(Floats distance_m) { return float_to_bits(distance_m) | INT32_MIN; }

/// Returns the column or the row of depth bins at a pixel `coordinate`, which is clamped to `image_size` pixels.
TUSSOCK_DEVICE_INLINE Ints get_depth_bin(const CameraLayout& layout, Floats coordinate, int image_size) {
  return to_int(clamp(coordinate + 0.5F, 0.0F, to_float(image_size - 1))) >> layout.bin_bits;
}

/// Draws each occluding return as a vertical rectangle that extends to the neighbouring beams, since the object may end
/// anywhere before those.
struct RasterizeOccludersKernel : RowSegmentKernelBase<Policy::kOccluderSegmentSize> {
  static constexpr int kThreadCount = Policy::kImageThreadCount;
  struct Shared {};

  /// In the level frame, in metres.
  struct Rectangles {
    Floats x, y;
    Floats half_width_rad;  ///< About the lidar.
    Floats top_z, bottom_z;
  };

  static TUSSOCK_DEVICE_INLINE void run(const CameraArgs& args, const Block& block, Shared& /*shared*/, int item) {
    const RangeImageView& image = args.image;
    const PatchConfig& config = args.params.patches;
    const int row = item / get_segments_per_row(image.shape);
    const int row_above = max(row - 1, 0);
    const int row_below = min(row + 1, image.shape.row_count - 1);
    const float* elevations = image.row_elevations;
    const float beam_gap_rad =
        max(elevations[row_above] - elevations[row], elevations[row] - elevations[row_below]) * kRadiansPerTurn;
    const float column_gap_rad = kRadiansPerTurn / to_float(image.shape.column_count);
    const float max_range_m = -1.5F * args.params.shape.origin_x;  // This lies beyond the corners of the grid.

    const RowSegment segment = get_segment(image.shape, item);
    for (int i = block.first_lane(); i < segment.size; i += block.kLaneStride) {
      const int index = segment.first + i;
      const Floats range_m = load(image.range + index);
      const Floats height_m = load(args.ground.height + index);
      const Ints label = load(args.pixel_labels + index);
      // Low foliage does not occlude, since it is itself the terrain.
      const Mask is_object = label >= static_cast<int>(Label::kCurvedObstacle) ||
                             (label != static_cast<int>(Label::kGround) && height_m > config.occluder_height_m);
      const Mask is_occluder = is_object && range_m < max_range_m;
      if (!any(is_occluder)) continue;

      const Points points = load_points(image, index);
      const Floats gap_m = range_m * beam_gap_rad;
      // The base of an object has no occluders of its own where it is low foliage, or lies below the lowest beam.
      const Mask extends_to_ground = height_m < 2.0F * config.occluder_height_m + gap_m || Mask(row == row_below);
      const Rectangles rectangles{points.x, points.y, column_gap_rad, points.z + gap_m,
                                  points.z - select(extends_to_ground, max(height_m, Floats(0.0F)), gap_m)};
      for (int camera = 0; camera < args.params.camera_count; ++camera) {
        if (args.cameras->images[camera].data != nullptr) draw_rectangles(args, camera, rectangles, is_occluder);
      }
    }
  }

  /// Fills the bounding box of each rectangle's corners with the depth of the nearest corner.
  static TUSSOCK_DEVICE_INLINE void draw_rectangles(const CameraArgs& args, int camera, const Rectangles& rectangles,
                                                    Mask is_occluder) {
    const CameraLayout& layout = args.params.layouts[camera];
    const Optics& optics = args.cameras->optics[camera];
    constexpr float kLargeValue = 1e9F;
    Vector2<Floats> box_min{kLargeValue, kLargeValue};
    Vector2<Floats> box_max{-kLargeValue, -kLargeValue};
    Floats min_distance_m = kLargeValue;
    TUSSOCK_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
      const Floats angle_rad = corner % 2 == 0 ? rectangles.half_width_rad : -rectangles.half_width_rad;
      const Points ray = to_camera_frame(
          optics, Points{rectangles.x - angle_rad * rectangles.y, rectangles.y + angle_rad * rectangles.x,
                         corner < 2 ? rectangles.top_z : rectangles.bottom_z});
      const Floats distance_m = compute_range(ray);
      const Mask is_valid = is_occluder && is_within_lens_model(optics, ray, distance_m);
      if (!any(is_valid)) continue;
      const Vector2<Floats> pixel = project_to_pixel(optics, ray);
      box_min = {select(is_valid, min(pixel.x, box_min.x), box_min.x),
                 select(is_valid, min(pixel.y, box_min.y), box_min.y)};
      box_max = {select(is_valid, max(pixel.x, box_max.x), box_max.x),
                 select(is_valid, max(pixel.y, box_max.y), box_max.y)};
      min_distance_m = select(is_valid, min(distance_m, min_distance_m), min_distance_m);
    }
    const float last_x = to_float(layout.width - 1);
    const float last_y = to_float(layout.height - 1);
    const Mask is_in_image = box_max.x >= 0.0F && box_min.x <= last_x && box_max.y >= 0.0F && box_min.y <= last_y;
    if (!any(is_in_image)) return;

    int* depth_keys = args.buffers.depth_keys + layout.first_bin;
    const int stride = layout.bins_per_row;
    for_each_lane(
        is_in_image,
        [&](int left, int right, int top, int bottom, int depth_key) {
          for (int y = top; y <= bottom; ++y) {
            for (int x = left; x <= right; ++x) atomic_min(depth_keys[y * stride + x], depth_key);
          }
        },
        get_depth_bin(layout, box_min.x, layout.width), get_depth_bin(layout, box_max.x, layout.width),
        get_depth_bin(layout, box_min.y, layout.height), get_depth_bin(layout, box_max.y, layout.height),
        to_depth_key(min_distance_m));
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
