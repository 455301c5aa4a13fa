// The tile of the map that one block reads from the previous buffer and writes to the current one.
#if defined(TUSSOCK_MAP_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_TILE_INL_H
#undef TUSSOCK_MAP_TILE_INL_H
#else
#define TUSSOCK_MAP_TILE_INL_H
#endif

#include "kernels/map/cell_ground-inl.h"
#include "kernels/map/slope_and_step-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// Reads one row of a layer with bounds checks. The row may lie outside the map, and its columns may do so by up to
/// `side + kMaxLaneCount`.
class RowReader {
 public:
  TUSSOCK_DEVICE_INLINE RowReader(int side, int row, int first_column) {
    const bool is_inside = static_cast<unsigned>(row) < static_cast<unsigned>(side);
    first_ = (is_inside ? row * side : 0) + first_column;
    lower_bound_ = -1 - iota(first_column);
    upper_bound_ = (is_inside ? side : 0) - iota(first_column);
  }

  /// `column` is relative to `first_column`. Cells outside the map are 0.
  TUSSOCK_DEVICE_INLINE Ints read(const int* layer, int column = 0) const {
    return zero_unless(contains(column), load(layer + first_ + column));
  }
  TUSSOCK_DEVICE_INLINE Floats read(const float* layer, int column, float outside_value) const {
    return select(contains(column), load(layer + first_ + column), Floats(outside_value));
  }
  TUSSOCK_DEVICE_INLINE void prefetch_layer(const int* layer) const { prefetch(layer + first_); }

 private:
  TUSSOCK_DEVICE_INLINE Mask contains(int column) const { return lower_bound_ < column && upper_bound_ > column; }

  int first_;
  // Both are exclusive.
  Ints lower_bound_;
  Ints upper_bound_;
};

/// A cell's slot is `row * kColumnCount + column`, relative to the tile's corner.
struct MapTile {
  static constexpr int kRowBits = Policy::kUpdateTileRowBits;
  static constexpr int kColumnBits = Policy::kUpdateTileColumnBits;
  static constexpr int kRowCount = 1 << kRowBits;
  static constexpr int kColumnCount = 1 << kColumnBits;
  static constexpr int kCellCount = kRowCount * kColumnCount;
  static_assert(kMaxLaneCount % kRowCount == 0, "the map's side must be a multiple of kRowCount");

  MapBuffer previous;
  MapBuffer current;
  int side;
  MapCells corner;
  MapCells shift;
  int column_count;
  RowRange rows_near_robot;

  static TUSSOCK_HOST_DEVICE int get_tiles_per_row(const RollingMap& map) {
    return divide_round_up(map.side, kColumnCount);
  }
  static TUSSOCK_HOST_DEVICE int get_tile_count(const RollingMap& map) {
    return get_tiles_per_row(map) * (map.side / kRowCount);
  }

  static TUSSOCK_DEVICE_INLINE MapTile from_index(const MapArgs& args, int tile) {
    const MapPlacement& placement = *args.placement;
    const MapCells corner{tile / get_tiles_per_row(args.map) * kRowCount,
                          tile % get_tiles_per_row(args.map) * kColumnCount};
    const bool is_mismatch = args.counters->alignment.outcome == AlignmentOutcome::kMismatch;
    return {get_previous_buffer(args),
            get_current_buffer(args),
            args.map.side,
            corner,
            {is_mismatch ? args.map.side : placement.row_shift, placement.column_shift},
            min(kColumnCount, args.map.side - corner.column),
            compute_rows_near_robot(args)};
  }

  TUSSOCK_DEVICE_INLINE MapCells get_cells(int row, int column) const {
    return {corner.row + row, corner.column + column};
  }
  TUSSOCK_DEVICE_INLINE MapCells get_cells(int slot) const {
    return get_cells(slot >> kColumnBits, slot & (kColumnCount - 1));
  }
  TUSSOCK_DEVICE_INLINE int get_index(MapCells cells) const { return cells.row * side + cells.column; }
  TUSSOCK_DEVICE_INLINE int get_index(int slot) const { return get_index(get_cells(slot)); }

  /// Returns a reader that starts where `cells` lay before the map moved.
  TUSSOCK_DEVICE_INLINE RowReader get_previous_row(MapCells cells) const {
    return {side, cells.row + shift.row, cells.column + shift.column};
  }
  TUSSOCK_DEVICE_INLINE RowReader get_previous_row(int slot) const { return get_previous_row(get_cells(slot)); }

  TUSSOCK_DEVICE_INLINE bool intersects(const MapDisc& disc) const {
    return disc.x + disc.radius > to_float(corner.column) &&
           disc.x - disc.radius < to_float(corner.column + column_count) &&
           disc.y + disc.radius > to_float(corner.row) && disc.y - disc.radius < to_float(corner.row + kRowCount);
  }

  TUSSOCK_DEVICE_INLINE Mask is_in_footprint(const MapArgs& args, int slot) const {
    return rows_near_robot.contains(get_cells(slot).row)
               ? compute_assumed_free_region(args, get_cells(slot)).is_in_footprint
               : Mask(false);
  }
};

/// A tile's updated words of one layer. The halo lets the same kernel compute slopes and steps.
struct TileLayer {
  static constexpr int kHaloWidth = kMaxLaneCount / 2;
  static constexpr int kStride = MapTile::kColumnCount + 2 * kHaloWidth;

  int words[(MapTile::kRowCount + 2 * kSlopeRadius) * kStride];

  TUSSOCK_DEVICE_INLINE int* get_words(int row, int column) {
    return words + (row + kSlopeRadius) * kStride + column + kHaloWidth;
  }
  TUSSOCK_DEVICE_INLINE int* get_words(int slot) {
    return get_words(slot >> MapTile::kColumnBits, slot & (MapTile::kColumnCount - 1));
  }
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
