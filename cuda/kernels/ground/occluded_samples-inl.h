// Step 1 for a grid layout: also samples the points that lost their pixel. Near the horizon, one pixel of a coarse grid
// spans many metres of ground, and holds only the nearest point.
#if defined(TUSSOCK_GROUND_OCCLUDED_SAMPLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_OCCLUDED_SAMPLES_INL_H
#undef TUSSOCK_GROUND_OCCLUDED_SAMPLES_INL_H
#else
#define TUSSOCK_GROUND_OCCLUDED_SAMPLES_INL_H
#endif

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/ground/find_lowest_samples-inl.h"
#include "kernels/range_image/points-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::ground {

struct SampleOccludedPointsKernel : PointTileKernelBase<Policy::kSamplesPerBlock, Policy::kSamplingThreadCount> {
  struct Shared {};

  static TUSSOCK_DEVICE_INLINE void run(const GroundArgs& args, const Block& block, Shared& /*shared*/, int tile) {
    constexpr float kMinDepthM = 0.25F;  // A nearer point lies in the cell of its pixel, or next to it.
    const RangeImageView& image = args.image;
    int* lowest_samples = args.buffers.lowest_samples;
    const int end = get_tile_end(image, tile);
    for (int first = tile * kTileElementCount + block.first_lane(); first < end; first += block.kLaneStride) {
      const Mask is_occluded = PointPixels(image, first).find_occluded(image, kMinDepthM);
      if (!any(is_occluded)) continue;
      const Points points =
          to_level_frame(image.scan->levelling, CloudReader(*image.scan).load_points(first), is_occluded);
      const SamplePosition position = locate_sample(points.x, points.y);
      const Ints sample = pack_sample_z(points.z) | position.offsets | kLevelSlopeCode << 2 * kOffsetBits;
      for_each_lane(
          is_occluded, [&](int node, int value) { atomic_min(lowest_samples[node], value); }, position.node, sample);
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::ground
TUSSOCK_END_TARGET

#endif
