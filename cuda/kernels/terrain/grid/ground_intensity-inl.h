// The reference that a scan's intensities are normalized by.
#if defined(TUSSOCK_TERRAIN_GRID_GROUND_INTENSITY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_GROUND_INTENSITY_INL_H
#undef TUSSOCK_TERRAIN_GRID_GROUND_INTENSITY_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_GROUND_INTENSITY_INL_H
#endif

#include <cstdint>

#include "kernels/common/cloud_reader-inl.h"
#include "kernels/terrain/grid/common-inl.h"
#include "kernels/terrain/grid/point_features-inl.h"
#include "kernels/terrain/grid_shape-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// Finds the median of the positive intensities of the probes that are ground and lie in the grid. The result stays 0
/// if no intensity exceeds the median, since constant or saturated intensities distinguish no surfaces.
struct MeasureGroundIntensityKernel : SingleBlockKernelBase {
  struct Shared {
    /// Thread-local lists: first of the probes' point indices, then of their truncated intensity bits.
    int list[kProbeCount + kThreadCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const TerrainGridArgs& args, const Block& block, Shared& shared, int /*item*/) {
    if (!can_build_grid(args)) return;
    int* list = shared.list;
    const int end = replace_with_intensities(args, block, list, list_ground_probes(args, block, list));
    const int count = count_below(block, list, end, INT32_MAX);
    int median_bits = 0;  // Positive floats are ordered like their bits, so the median is found one bit at a time.
    for (int bit = 1 << 30; bit >= 256; bit /= 2) {
      if (count_below(block, list, end, median_bits | bit) <= count / 2) median_bits |= bit;
    }
    const bool has_variation = count > 0 && count_below(block, list, end, median_bits + 1) < count;
    if (has_variation && block.thread_index() == 0) args.counters->ground_intensity = bits_to_float(median_bits);
  }

  /// Returns the end of this thread's list.
  static TUSSOCK_DEVICE_INLINE int list_ground_probes(const TerrainGridArgs& args, const Block& block,
                                                      int* point_indices) {
    int end = block.first_lane();
    for (int first = block.first_lane(); first < kProbeCount; first += block.kLaneStride) {
      const Ints pixel = get_probe_pixel(args.image.shape, iota(first));
      const Mask is_ground = gather(args.ground.is_ground, pixel) != 0;
      end = block.append_thread_local(point_indices, end, is_ground,
                                      gather(args.image.pixel_to_point, zero_unless(is_ground, pixel)));
    }
    store(point_indices + end, Ints(0));
    return end;
  }

  /// Returns the new end of this thread's list.
  static TUSSOCK_DEVICE_INLINE int replace_with_intensities(const TerrainGridArgs& args, const Block& block, int* list,
                                                            int points_end) {
    const ScanInput& scan = *args.image.scan;
    const CloudReader cloud(scan);
    int end = block.first_lane();
    for (int i = block.first_lane(); i < points_end; i += block.kLaneStride) {
      const Mask is_listed = iota(i) < points_end;
      const Points points = to_level_frame(scan.levelling, cloud.gather_points(list + i), is_listed);
      const Floats intensity = cloud.gather_intensities(list + i);
      const Mask is_in_grid = is_listed && get_cell_number(args.params.shape, points.x, points.y) > 0;
      const Ints bits = truncate_intensity_bits(intensity);
      end = block.append_thread_local(list, end, is_in_grid && is_valid_intensity(intensity) && bits > 0, bits);
    }
    store(list + end, Ints(INT32_MAX));
    return end;
  }

  /// Collective.
  static TUSSOCK_DEVICE_INLINE int count_below(const Block& block, const int* list, int end, int bound) {
    Ints counts = 0;
    for (int i = block.first_lane(); i < end; i += block.kLaneStride) increment_if(load(list + i) < bound, counts);
    return block.reduce_sum(counts);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
