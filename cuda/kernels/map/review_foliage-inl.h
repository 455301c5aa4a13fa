// Blocks the passable foliage whose surroundings show that it hides a solid: a fence, or a rock that spans several
// cells.
#if defined(TUSSOCK_MAP_REVIEW_FOLIAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_REVIEW_FOLIAGE_INL_H
#undef TUSSOCK_MAP_REVIEW_FOLIAGE_INL_H
#else
#define TUSSOCK_MAP_REVIEW_FOLIAGE_INL_H
#endif

#include "kernels/common/kernel-inl.h"
#include "kernels/map/fences-inl.h"
#include "kernels/map/work_lists-inl.h"
#include "tussock/map.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// Runs only for a robot that may push through foliage, after `UpdateCellsKernel`. It changes only the outputs, so a
/// cell is free again when later scans show its surroundings to be foliage. An item is a `MapTile`.
struct ReviewFoliageKernel {
  static constexpr int kThreadCount = Policy::kThreadCount;

  struct Shared {};

  static TUSSOCK_HOST_DEVICE int get_capacity(const MapArgs& args) { return MapTile::get_tile_count(args.map); }

  static TUSSOCK_DEVICE_INLINE void run(const MapArgs& args, const Block& block, Shared& /*shared*/, int item) {
    const MapTile tile = MapTile::from_index(args, item);
    const TileTraversal<MapTile::kColumnCount> traversal(block);
    for (int row = traversal.first_row; row < MapTile::kRowCount; row += traversal.row_step) {
      for (int column = traversal.first_column; column < tile.column_count; column += block.kLaneStride)
        review_cells(args, tile, tile.get_cells(row, column));
    }
  }

  static TUSSOCK_DEVICE_INLINE void review_cells(const MapArgs& args, const MapTile& tile, MapCells cells) {
    const MapOutputs& outputs = args.outputs;
    const int index = tile.get_index(cells);
    const Ints cost = load(outputs.cost + index);
    Mask is_passable = load(outputs.foliage_height_cm + index) > 0 && cost != int{kLethalCost};
    if (!any(is_passable)) return;
    is_passable = is_passable && !compute_assumed_free_region(args, cells).is_in_footprint;
    const Mask is_solid =
        is_part_of_opaque_object(tile, cells, is_passable) || is_fence(args, tile, cells, is_passable);
    store(outputs.cost + index, select(is_solid, Ints(int{kLethalCost}), cost));
    store(outputs.solid + index, max(load(outputs.solid + index), bit_if(is_solid, kLethalSolid)));
  }

  /// A rock spans several cells, and only those that most beams reach become lethal on their own evidence.
  static TUSSOCK_DEVICE_INLINE Mask is_part_of_opaque_object(const MapTile& tile, MapCells cells, Mask active_mask) {
    constexpr int kMinSolidity = 24;
    // Of the 3 x 3 cells, one must be lethal, or this many must be nearly so.
    constexpr int kMinVoteCount = 3;
    constexpr int kMinVotingSolidity = 52;
    const auto read_solidity = [&](const RowReader& reader, int column) {
      return convert_opacity_to_solidity(CellHistory{reader.read(tile.current.history, column)}.opacity());
    };
    active_mask = active_mask && read_solidity({tile.side, cells.row, cells.column}, 0) >= kMinSolidity;
    if (!any(active_mask)) return active_mask;
    Ints vote_count = 0;
    for (int row = -1; row <= 1; ++row) {
      const RowReader reader(tile.side, cells.row + row, cells.column);
      for (int column = -1; column <= 1; ++column) {
        const Ints solidity = read_solidity(reader, column);
        vote_count = vote_count + select(solidity >= int{kLethalSolid}, Ints(kMinVoteCount),
                                         bit_if(solidity >= kMinVotingSolidity, 1));
      }
    }
    return active_mask && vote_count >= kMinVoteCount;
  }
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
