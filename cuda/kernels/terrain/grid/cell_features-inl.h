// The only pass over all cells of the terrain grid. It finds the obstacle cells and the eligible cells, and gives a
// sample to each cell that the lidar can classify.
#if defined(TUSSOCK_TERRAIN_GRID_CELL_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_GRID_CELL_FEATURES_INL_H
#undef TUSSOCK_TERRAIN_GRID_CELL_FEATURES_INL_H
#else
#define TUSSOCK_TERRAIN_GRID_CELL_FEATURES_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/terrain/grid/cell_contents-inl.h"
#include "kernels/terrain/grid/cell_runs-inl.h"
#include "kernels/terrain/grid/common-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_grid {

/// A band of rows of the grid, and those of its cells that have a sample.
struct Band {
  int first_row;
  int row_count;
  int sample_count;
  /// A band reserves a multiple of `kMaxLaneCount` samples. The surplus ones have no run, and no cell refers to them.
  int first_sample;
  const int* cells;
  const int* first_runs;

  /// Calls `visit(cell, first_run, first_sample)` for `kLaneCount` samples at a time.
  template <class Visit>
  TUSSOCK_DEVICE_INLINE void for_each_sample(const Block& block, const Visit& visit) const {
    for (int i = block.first_lane(); i < sample_count; i += block.kLaneStride)
      visit(load(cells + i), load(first_runs + i), first_sample + i);
  }
};

TUSSOCK_DEVICE_INLINE Ints compute_eligibility(GridBase base, Ints contents, Ints first_run) {
  const Mask is_obstacle_free = (contents & (kHasSolid | kHasUnknown)) == 0;
  const Mask has_ground_point =
      first_run < 0 || has_bits(contents, kHasGround);  // `kFirstRunIsGround` is the sign bit.
  const Mask is_excluded = Mask(base == GridBase::kPlane) && has_bits(contents, kHasSolid);
  return select((has_ground_point && !is_excluded) || (is_obstacle_free && first_run != 0), Ints(int{kEligible}),
                bit_if(is_obstacle_free, kEligibleNearGround));
}

/// An item is a band. `FeatureSet` has a collective `extract_features` for a band, and the `Shared` storage for that.
template <class FeatureSet>
struct ExtractCellFeaturesKernel {
  static constexpr int kThreadCount = Policy::kBandThreadCount;
  struct Shared {
    int cells[kMaxGridColumnCount + kMaxLaneCount];
    int first_runs[kMaxGridColumnCount + kMaxLaneCount];
    int first_sample;
    typename FeatureSet::Shared feature_storage;
  };

  static TUSSOCK_HOST_DEVICE int get_capacity(const TerrainGridArgs& args) { return get_band_count(args.params); }

  static TUSSOCK_DEVICE_INLINE void run(const TerrainGridArgs& args, const Block& block, Shared& shared, int band) {
    const TerrainGridParams& params = args.params;
    const int first_row = band * params.rows_per_band;
    const int row_count = min(params.rows_per_band, params.shape.row_count - first_row);
    const int first_cell = first_row * params.shape.column_count;
    int sample_count =
        list_eligible_cells(args, block, shared, first_cell, first_cell + row_count * params.shape.column_count);
    if (params.min_point_count > 1) sample_count = remove_sparse_cells(args, block, shared, sample_count);
    if (block.thread_index() == 0)
      shared.first_sample = atomic_add(args.counters->sample_count, round_up_to_vector_size(sample_count));
    block.pad_list(shared.cells, sample_count, first_cell);
    const int first_sample = shared.first_sample;
    for (int i = block.thread_index(); i < sample_count; i += block.kThreadCount) {
      args.buffers.cell_to_sample[shared.cells[i]] = 1 + first_sample + i;
      prefetch_run(args.buffers, shared.first_runs[i]);
    }
    FeatureSet::extract_features(args, block, shared.feature_storage,
                                 {first_row, row_count, sample_count, first_sample, shared.cells, shared.first_runs});
  }

  /// Collective: writes the per-cell outputs, lists the eligible cells that have terrain points, and returns their
  /// number.
  static TUSSOCK_DEVICE_INLINE int list_eligible_cells(const TerrainGridArgs& args, const Block& block, Shared& shared,
                                                       int first_cell, int end_cell) {
    const TerrainGridBuffers& buffers = args.buffers;
    const Mask is_usable(can_build_grid(args));
    const auto take_first_run = [&](int cell) -> Ints {
      const Ints contents = load(buffers.contents + cell);
      const Ints first_run = load(buffers.first_run + cell);
      const Ints eligibility = zero_unless(is_usable, compute_eligibility(args.params.base.type, contents, first_run));
      store(buffers.eligibility + cell, eligibility);
      store(args.cell_obstacle + cell, bit_if(has_bits(contents, kHasSolid), 1));
      store(buffers.cell_to_sample + cell, Ints(0));
      store(buffers.contents + cell, Ints(0));  // The next frame needs these two cleared.
      store(buffers.first_run + cell, Ints(0));
      return zero_unless(eligibility == int{kEligible}, first_run & ~kFirstRunIsGround);
    };
    int size = 0;
    for (int first = first_cell; first < end_cell; first += block.kLaneStride) {
      const int cell = first + block.first_lane();
      size = append_cells(block, shared, size, iota(cell), cell < end_cell ? take_first_run(cell) : Ints(0));
    }
    block.pad_list(shared.first_runs, size, 0);
    return size;
  }

  /// Collective: removes the listed cells with fewer than `min_point_count` points, and returns the new size.
  static TUSSOCK_DEVICE_INLINE int remove_sparse_cells(const TerrainGridArgs& args, const Block& block, Shared& shared,
                                                       int listed_count) {
    struct NullAccumulator {
      TUSSOCK_DEVICE_INLINE void add(const PointBatch& /*batch*/) {}
      TUSSOCK_DEVICE_INLINE void carry() {}
    } accumulator;
    int size = 0;
    for (int first = 0; first < listed_count; first += block.kLaneStride) {
      const int i = first + block.first_lane();
      const Ints first_run = i < listed_count ? load(shared.first_runs + i) : Ints(0);
      const Mask is_dense = accumulate_points(args.buffers, first_run, accumulator) >= args.params.min_point_count;
      size = append_cells(block, shared, size, i < listed_count ? load(shared.cells + i) : Ints(0),
                          zero_unless(is_dense, first_run));
    }
    block.pad_list(shared.first_runs, size, 0);
    return size;
  }

  /// Collective: appends the cells that have a run, and returns the new size.
  static TUSSOCK_DEVICE_INLINE int append_cells(const Block& block, Shared& shared, int size, Ints cell,
                                                Ints first_run) {
    block.append(shared.cells, size, first_run > 0, cell);
    return block.append(shared.first_runs, size, first_run > 0, first_run);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_grid
TUSSOCK_END_TARGET

#endif
