// Finds the low foliage that is too narrow to be a stand of plants. Wire and mesh are porous like foliage, and are
// often labelled so. But they form a line, or span the gap between solid posts.
#if defined(TUSSOCK_MAP_FENCES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_FENCES_INL_H
#undef TUSSOCK_MAP_FENCES_INL_H
#else
#define TUSSOCK_MAP_FENCES_INL_H
#endif

#include "kernels/map/opacity-inl.h"
#include "kernels/map/tile-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// Reads the updated cells around `cells`, so all tiles must be complete.
TUSSOCK_DEVICE_INLINE Mask is_fence(const MapArgs& args, const MapTile& tile, MapCells cells, Mask active_mask) {
  constexpr int kMinHeightCm = 35;
  constexpr float kMinOpacity = 0.05F;  // A lower opacity is certainly foliage.
  // The 9 x 9 samples around a cell are about this far apart. A line up to three samples wide fills 27 of them, and the
  // straight edge of a stand fills 45. A line also reaches the outermost samples, and a single tuft does not.
  constexpr float kSampleSpacingM = 0.2F;
  constexpr int kRadius = 4;
  constexpr int kMinStandCellCount = 30;

  const int index = tile.get_index(cells);
  const Ints height_cm = RepresentativePoint{load(tile.current.foliage + index)}.rank();
  const Ints opacity =
      max(CellHistory{load(tile.current.history + index)}.opacity(), load(args.buffers.opacity_marks + index));
  active_mask = active_mask && height_cm > kMinHeightCm && opacity > to_int(kMinOpacity * kOpacityStepCount);
  if (!any(active_mask)) return active_mask;

  const int step = clamp(to_int(kSampleSpacingM / args.map.cell_size_m + 0.5F), 1, kMaxLaneCount / kRadius);
  const int max_height_cm = get_max_foliage_height_cm(args.params);
  Ints stand_cell_count = 0;
  Mask is_attached(false);
  for (int row = -kRadius; row <= kRadius; ++row) {
    const RowReader reader(tile.side, cells.row + row * step, cells.column);
    for (int column = -kRadius; column <= kRadius; ++column) {
      const Ints other_cm = RepresentativePoint{reader.read(tile.current.foliage, column * step)}.rank();
      const Mask is_similar = other_cm * 2 > height_cm && other_cm <= max_height_cm;
      increment_if(is_similar, stand_cell_count);
      if (max(abs(row), abs(column)) == kRadius) is_attached = is_attached || is_similar;
    }
  }
  active_mask = active_mask && stand_cell_count < kMinStandCellCount;
  if (!any(active_mask && !is_attached)) return active_mask;

  for (int row = -kRadius; row <= kRadius; ++row) {
    const RowReader reader(tile.side, cells.row + row * step, cells.column);
    for (int column = -kRadius; column <= kRadius; ++column)
      is_attached =
          is_attached || has_bits(reader.read(tile.current.history, column * step), CellHistory::kObstacleBit);
  }
  return active_mask && is_attached;
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
