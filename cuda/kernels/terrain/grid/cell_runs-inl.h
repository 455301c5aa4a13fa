// The terrain points of each cell, as a linked list of runs.
//
// Consecutive points mostly share a cell. Each such run joins its cell's list with one atomic exchange, so nothing is
// sorted, and no point needs an atomic of its own. The order of a list is arbitrary.
#if defined(TUSSOCK_TERRAIN_GRID_CELL_RUNS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_CELL_RUNS_INL_H
#undef TUSSOCK_TERRAIN_GRID_CELL_RUNS_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_CELL_RUNS_INL_H
#endif

#include <cstdint>

#include "kernels/common/lanes-inl.h"
#include "kernels/terrain/grid/cell_contents-inl.h"
#include "kernels/terrain/grid/point_features-inl.h"
#include "kernels/terrain/grid/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// A run is encoded as its first index in `point_features`, above this many bits of its length. 0 ends a list.
inline constexpr int kRunLengthBits = 7;
inline constexpr int kMaxRunLength = 1 << (kRunLengthBits - 1);
/// Set in `first_run` if that run is of ground. It saves nearly all cells a second atomic, for `kHasGround`.
inline constexpr int kFirstRunIsGround = INT32_MIN;

TUSSOCK_DEVICE_INLINE void prepend_run(const TerrainGridBuffers& buffers, int cell, bool is_ground, int first,
                                       int length) {
  const int run = first << kRunLengthBits | length | (is_ground ? int{kFirstRunIsGround} : 0);
  const int next_run = atomic_exchange(buffers.first_run[cell], run);
  buffers.next_run[first + length] = next_run & ~kFirstRunIsGround;
  if ((next_run & ~run & kFirstRunIsGround) != 0) add_cell_contents(buffers, cell, kHasGround);
}

TUSSOCK_DEVICE_INLINE void prefetch_run(const TerrainGridBuffers& buffers, int run) {
  prefetch(buffers.point_features + (run >> kRunLengthBits));
  prefetch(buffers.next_run + (run >> kRunLengthBits));
}

inline constexpr int kBatchPointCount = 4;

/// The `PointFeatures` of up to `kBatchPointCount` points of one run in each lane. Those beyond `size` are zeros.
struct PointBatch {
  Ints size;
  Ints words[kBatchPointCount];

  /// Combines `transform(is_present, features)` over the batch. A tree of pairs keeps the dependency chain short.
  template <class Transform, class Combine>
  TUSSOCK_DEVICE_INLINE Ints reduce(const Transform& transform, const Combine& combine) const {
    const auto get_value = [&](int i) { return transform(size > i, PointFeatures{words[i]}); };
    return combine(combine(get_value(0), get_value(1)), combine(get_value(2), get_value(3)));
  }

  /// Sums `transform(features)` over the batch.
  template <class Transform>
  TUSSOCK_DEVICE_INLINE Ints sum(const Transform& transform) const {
    return reduce([&](Mask /*is_present*/, PointFeatures features) { return transform(features); },
                  [](Ints a, Ints b) { return a + b; });
  }
};

/// Traverses the lists of `kLaneCount` cells in lockstep, and returns their point counts.
///
/// It calls `accumulator.add(batch)`, and `accumulator.carry()` before a sum of squared bytes could overflow.
template <class Accumulator>
TUSSOCK_DEVICE_INLINE Ints accumulate_points(const TerrainGridBuffers& buffers, Ints run, Accumulator& accumulator) {
  constexpr int kBatchesPerCarry = 4096;
  Ints point_count = 0;
  do {
    for (int batch_index = 0; batch_index < kBatchesPerCarry && any(run > 0); ++batch_index) {
      const Ints first = run >> kRunLengthBits;
      const Ints length = run & ((1 << kRunLengthBits) - 1);
      int first_indices[kLaneCount];
      store(first_indices, first);
      PointBatch batch;
      gather_adjacent(buffers.point_features, first_indices, batch.words);
      const Ints remaining_run = run + ((kBatchPointCount << kRunLengthBits) - kBatchPointCount);
      run = select(length > int{kBatchPointCount}, remaining_run, gather(buffers.next_run, first + length));
      batch.size = min(length, Ints(int{kBatchPointCount}));
      for (int i = 0; i < kBatchPointCount; ++i) batch.words[i] = zero_unless(batch.size > i, batch.words[i]);
      accumulator.add(batch);
      point_count = point_count + batch.size;
    }
    accumulator.carry();
  } while (any(run > 0));
  return point_count;
}

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
