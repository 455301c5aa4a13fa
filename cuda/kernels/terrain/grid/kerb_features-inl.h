// The kerb features: the steps in elevation along each strip, from the robot's centre line to the grid's edge.
#if defined(TUSSOCK_TERRAIN_GRID_KERB_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_KERB_FEATURES_INL_H
#undef TUSSOCK_TERRAIN_GRID_KERB_FEATURES_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_KERB_FEATURES_INL_H
#endif

#include <cstdint>

#include "kernels/common/math-inl.h"
#include "kernels/terrain/grid/common-inl.h"
#include "kernels/terrain/grid/features.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// An item is the halves of `kStripCount` adjacent strips on one side of the centre line. A lane traverses one strip.
struct ExtractKerbFeaturesKernel {
  static constexpr int kThreadCount = Policy::kStripThreadCount;
  static constexpr int kStripCount = kMaxLaneCount;

  struct Shared {
    /// Per position and strip. Bit 0 is set if the strip row has an obstacle. The bits above it first hold the
    /// elevation. The outward pass replaces that with the step up to the strip row, above a byte of `kCellsSinceKerb`.
    int profile[kMaxGridColumnCount / 2 * kStripCount];
  };

  /// A position counts rows outwards from the centre line.
  struct StripTraversal {
    int first_row;
    int direction;
    int length;
    int first_strip;

    TUSSOCK_DEVICE_INLINE int get_row(int position) const { return first_row + position * direction; }
    TUSSOCK_DEVICE_INLINE int get_strip_row(const TerrainGridParams& params, int position, int lane) const {
      return get_row(position) * params.strip_stride + first_strip + lane;
    }
  };

  static TUSSOCK_HOST_DEVICE int get_capacity(const TerrainGridArgs& args) {
    return 2 * args.params.strip_stride / kStripCount;
  }

  static TUSSOCK_DEVICE_INLINE void run(const TerrainGridArgs& args, const Block& block, Shared& shared, int item) {
    const int half_row_count = args.params.shape.row_count / 2;
    const StripTraversal traversal{half_row_count - item % 2, 1 - item % 2 * 2, half_row_count, item / 2 * kStripCount};
    // All threads load the profile first, so that the few which traverse it do not wait for memory at each position.
    for (int i = block.first_lane(); i < traversal.length * kStripCount; i += block.kLaneStride) {
      store(shared.profile + i, load_profile_entry(args, traversal, i / kStripCount, i % kStripCount));
    }
    block.sync();
    for (int lane = block.first_lane(); lane < kStripCount; lane += block.kLaneStride) {
      traverse_outwards(args, traversal, lane, shared.profile + lane);
      traverse_inwards(args, traversal, lane, shared.profile + lane);
    }
  }

  static TUSSOCK_DEVICE_INLINE Ints load_profile_entry(const TerrainGridArgs& args, const StripTraversal& traversal,
                                                       int position, int lane) {
    static_assert(kStripColumnCount == sizeof(int), "the obstacle flags of a strip row are read as one word");
    const int strip_count = args.params.shape.column_count / kStripColumnCount;
    const int* obstacle_words =
        reinterpret_cast<const int*>(args.cell_obstacle) + traversal.get_row(position) * strip_count;
    const Mask has_obstacle =
        gather(obstacle_words, min(iota(traversal.first_strip + lane), Ints(strip_count - 1))) != 0;
    const Ints elevation_mm =
        load(args.buffers.strips.elevations_mm + traversal.get_strip_row(args.params, position, lane));
    return elevation_mm + elevation_mm + bit_if(has_obstacle, 1);
  }

  /// Clamps `value`, and shifts it to the byte that a `KerbFeature` has in its word.
  static TUSSOCK_DEVICE_INLINE Ints pack_feature(int feature, Ints value) {
    return clamp(value, 0, 255) << feature % 4 * 8;
  }

  /// Returns the array of the words that hold a `KerbFeature`.
  static TUSSOCK_DEVICE_INLINE int* get_feature_words(const TerrainGridArgs& args, int feature) {
    return args.buffers.strips.feature_words + (kLidarPoolCount + feature / 4) * args.params.strip_row_count;
  }

  /// A step is measured across two observed strip rows, since the one that contains a kerb shows only a part of its
  /// height.
  static TUSSOCK_DEVICE_INLINE void traverse_outwards(const TerrainGridArgs& args, const StripTraversal& traversal,
                                                      int lane, int* profile) {
    constexpr int kCenterLineElevationMm = static_cast<int>(0.5F * kZStepCount * 1000 / kZStepsPerM);
    constexpr int kMinKerbHeightMm = 40;
    Ints last_mm = int{kNoElevation};
    Ints second_last_mm = 0;
    Ints lowest_mm = INT32_MAX;
    Ints max_step_up_mm = 0;
    Ints max_step_down_mm = 0;
    Ints kerb_position = -kMaxGridColumnCount;
    for (int position = 0; position < traversal.length; ++position) {
      const Ints entry = load(profile + position * kStripCount);
      const Ints elevation_mm = entry >> 1;
      const Mask is_observed = elevation_mm > int{kNoElevation};
      const Mask has_predecessor = is_observed && last_mm > int{kNoElevation};
      const Ints step_mm = zero_unless(has_predecessor, elevation_mm - second_last_mm);
      second_last_mm = select(has_predecessor, last_mm, select(is_observed, elevation_mm, second_last_mm));
      last_mm = select(is_observed, elevation_mm, last_mm);
      lowest_mm = min(lowest_mm, select(is_observed, elevation_mm, lowest_mm));
      max_step_up_mm = max(max_step_up_mm, step_mm);
      max_step_down_mm = max(max_step_down_mm, -step_mm);
      kerb_position = select(step_mm > int{kMinKerbHeightMm}, Ints(position), kerb_position);
      store(profile + position * kStripCount,
            max(step_mm, Ints(0)) << 9 | pack_feature(kCellsSinceKerb, position - kerb_position) << 1 | (entry & 1));
      store(get_feature_words(args, kMaxStepUp) + traversal.get_strip_row(args.params, position, lane),
            pack_feature(kMaxStepUp, max_step_up_mm) | pack_feature(kMaxStepDown, max_step_down_mm) |
                pack_feature(kRiseFromLowest, (elevation_mm - lowest_mm) >> 1) |
                pack_feature(kRiseFromCenterLine,
                             128 + to_int(to_float(elevation_mm - int{kCenterLineElevationMm}) * 0.125F)));
    }
  }

  static TUSSOCK_DEVICE_INLINE void traverse_inwards(const TerrainGridArgs& args, const StripTraversal& traversal,
                                                     int lane, const int* profile) {
    constexpr int kMaxCellsToObstacle = 60;
    static_assert(kCellsSinceKerb % 4 == 0 && kCellsSinceKerb / 4 == kStepUpBeyond / 4);
    Ints cells_to_obstacle = int{kMaxCellsToObstacle};
    Ints step_beyond_mm = 0;  // It decays by a sixteenth per row.
    for (int position = traversal.length - 1; position >= 0; --position) {
      const Ints entry = load(profile + position * kStripCount);
      cells_to_obstacle = zero_unless((entry & 1) == 0, min(cells_to_obstacle + 1, Ints(int{kMaxCellsToObstacle})));
      step_beyond_mm = max(((step_beyond_mm << 4) - step_beyond_mm) >> 4, entry >> 9);
      store(get_feature_words(args, kStepUpBeyond) + traversal.get_strip_row(args.params, position, lane),
            (entry >> 1 & 255) | pack_feature(kCellsToObstacle, cells_to_obstacle) |
                pack_feature(kStepUpBeyond, step_beyond_mm));
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
