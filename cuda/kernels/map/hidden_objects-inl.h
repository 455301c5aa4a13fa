// Blocks the cells in which a moving object may be after it was lost from view. That set spreads from frame to frame
// through the cells where the scan could not have observed the object, and never crosses one where it could.
#if defined(TUSSOCK_MAP_HIDDEN_OBJECTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_HIDDEN_OBJECTS_INL_H
#undef TUSSOCK_MAP_HIDDEN_OBJECTS_INL_H
#else
#define TUSSOCK_MAP_HIDDEN_OBJECTS_INL_H
#endif

#include "kernels/map/moving_objects-inl.h"
#include "kernels/map/work_lists-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// Whether a beam passes over each cell's centre below `object_height_m`, and returns from behind it.
TUSSOCK_DEVICE_INLINE Mask is_seen_empty(const MapArgs& args, MapCells cells, float object_height_m) {
  constexpr float kLowProbeHeightM = 0.2F;
  if (!has_usable_ground(args) || !can_clear_cells(args)) return Mask(false);
  const Points position = to_sweep_frame(args, cells.get_centers());
  const Floats ground_z = interpolate_ground_z(args.ground, position.x, position.y);
  const auto passes_at = [&](float height_m) {
    const BeamProbe beam = probe_beam(args.image, {position.x, position.y, ground_z + height_m});
    return beam.passes() && beam.offset_m + height_m < object_height_m;
  };
  return passes_at(kLowProbeHeightM) || passes_at(0.75F * object_height_m);
}

/// Returns the number of cells that it blocks. It must follow the tile's other updates, with the same threads.
TUSSOCK_DEVICE_INLINE Ints block_hidden_cells(const MapArgs& args, const MapTile& tile, MapCells cells,
                                              const HiddenTrack& track) {
  const MapPoints centers = cells.get_centers();
  Mask may_be_here = is_in_disc(track.reach, centers);
  if (!any(may_be_here)) return 0;
  const Ints neighbors = merge_neighbors(tile, tile.previous.history, cells, 1) |
                         merge_neighbors(tile, tile.previous.history, cells, track.step_cells);
  const int index = tile.get_index(cells);
  may_be_here = may_be_here &&
                (has_bits(neighbors, CellHistory::kHiddenObjectBit) ||
                 is_in_disc({track.reach.x, track.reach.y, track.seed_radius}, centers)) &&
                GroundMark{load(args.buffers.ground_marks + index)}.kind() != int{kObserved} &&
                !has_bits(load(tile.current.history + index), CellHistory::kStaticHitBit) &&
                !compute_assumed_free_region(args, cells).is_in_footprint;
  if (!any(may_be_here)) return 0;
  may_be_here = may_be_here && !is_seen_empty(args, cells, track.height_m);

  const MapOutputs& outputs = args.outputs;
  const Ints moving = load(outputs.moving + index);
  store(tile.current.history + index,
        load(tile.current.history + index) | bit_if(may_be_here, CellHistory::kHiddenObjectBit));
  store(outputs.moving + index, select(may_be_here && moving == 0, Ints(int{kPossibleMovingObject}), moving));
  store(outputs.cost + index, select(may_be_here, Ints(int{kLethalCost}), load(outputs.cost + index)));
  return bit_if(may_be_here, 1);
}

/// Collective.
TUSSOCK_DEVICE_INLINE void block_hidden_objects(const MapArgs& args, const Block& block, const MapTile& tile) {
  if (args.counters->alignment.outcome == AlignmentOutcome::kMismatch) return;
  const MapTracks& tracks = args.placement->tracks;
  const TileTraversal<MapTile::kColumnCount> traversal(block);
  for (int i = 0; i < tracks.hidden_count; ++i) {
    const HiddenTrack& track = tracks.hidden[i];
    if (!tile.intersects(track.reach)) continue;
    Ints cell_count = 0;
    for (int row = traversal.first_row; row < MapTile::kRowCount; row += traversal.row_step) {
      for (int column = traversal.first_column; column < tile.column_count; column += block.kLaneStride)
        cell_count = cell_count + block_hidden_cells(args, tile, tile.get_cells(row, column), track);
    }
    const int tile_cell_count = block.reduce_sum(cell_count);
    if (block.thread_index() == 0) atomic_add(args.counters->hidden_cell_counts[i], tile_cell_count);
  }
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
