// Statistics of the height or intensity levels of a cell's points.
#if defined(TUSSOCK_TERRAIN_GRID_LEVEL_STATISTICS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_LEVEL_STATISTICS_INL_H
#undef TUSSOCK_TERRAIN_GRID_LEVEL_STATISTICS_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_LEVEL_STATISTICS_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/terrain/grid/cell_runs-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// Keeps a sum of bytes from overflowing. Reaching the limit takes four million points in one cell.
TUSSOCK_DEVICE_INLINE Ints saturate_sum(Ints sum) { return min(sum, Ints(1 << 30)); }

/// For `kLaneCount` cells. All members are integers, so they do not depend on the order of the points.
struct LevelStatistics {
  static constexpr int kCarryBits = 16;

  Ints min_level, max_level;
  Ints sum;
  Ints squares_low, squares_high;  ///< The sum of squares is `squares_low + (squares_high << kCarryBits)`.

  static TUSSOCK_DEVICE_INLINE LevelStatistics make_empty() { return {kLevelCount - 1, 0, 0, 0, 0}; }

  /// `get_level` selects one byte of a `PointFeatures`.
  template <class GetLevel>
  TUSSOCK_DEVICE_INLINE void add(const PointBatch& batch, const GetLevel& get_level) {
    const auto get_level_or_max = [&](Mask is_present, PointFeatures features) {
      return get_level(features) | bit_if(!is_present, kLevelCount - 1);
    };
    const auto get_level_or_zero = [&](Mask /*is_present*/, PointFeatures features) { return get_level(features); };
    min_level = min(min_level, batch.reduce(get_level_or_max, [](Ints a, Ints b) { return min(a, b); }));
    max_level = max(max_level, batch.reduce(get_level_or_zero, [](Ints a, Ints b) { return max(a, b); }));
    sum = sum + batch.sum(get_level);
    squares_low = squares_low + batch.sum([&](PointFeatures features) { return square(get_level(features)); });
  }

  TUSSOCK_DEVICE_INLINE void carry() {
    sum = saturate_sum(sum);
    squares_high = squares_high + (squares_low >> kCarryBits);
    squares_low = squares_low & ((1 << kCarryBits) - 1);
  }

  TUSSOCK_DEVICE_INLINE Ints compute_level_range() const { return max(max_level - min_level, Ints(0)); }

  /// Returns the standard deviation times `point_count`. It uses doubles, since in floats the difference of the two
  /// terms would be mostly rounding error.
  TUSSOCK_DEVICE_INLINE Floats compute_scaled_deviation(Ints point_count) const {
    struct {
      int count[kLaneCount], sum[kLaneCount], squares_low[kLaneCount], squares_high[kLaneCount];
    } lanes;
    store(lanes.count, point_count);
    store(lanes.sum, sum);
    store(lanes.squares_low, squares_low);
    store(lanes.squares_high, squares_high);
    return sqrt(make_lanes([&](int lane) {
      const double sum_of_squares = lanes.squares_high[lane] * double{1 << kCarryBits} + lanes.squares_low[lane];
      return static_cast<float>(sum_of_squares * lanes.count[lane] - square<double>(lanes.sum[lane]));
    }));
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
