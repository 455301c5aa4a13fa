// Shifts the map with the robot, applies the scan's marks, and writes the current buffer and the outputs.
//
// Only the ground and the age are computed for every cell. The other layers keep the values from `ClearMapKernel`,
// except in the cells where something is known.
#if defined(TUSSOCK_MAP_UPDATE_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_UPDATE_CELLS_INL_H
#undef TUSSOCK_MAP_UPDATE_CELLS_INL_H
#else
#define TUSSOCK_MAP_UPDATE_CELLS_INL_H
#endif

#include "kernels/map/cost-inl.h"
#include "kernels/map/hidden_objects-inl.h"
#include "kernels/map/terrain_votes-inl.h"
#include "kernels/map/tile-inl.h"
#include "kernels/map/update_non_ground-inl.h"
#include "kernels/map/work_lists-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// An item is a `MapTile`.
struct UpdateCellsKernel {
  static constexpr int kThreadCount = Policy::kThreadCount;
  static constexpr int kVectorCount = MapTile::kCellCount / kLaneCount;
  static constexpr int kInfinityBits = 0x7F800000;

  /// By slot; defined only where the ground is known.
  struct SlopesAndSteps {
    float slope[MapTile::kCellCount];  ///< First in metres per cell, and then in degrees.
    float step_m[MapTile::kCellCount];
  };

  struct Shared {
    TileLayer ground;
    TileLayer edges;
    // The storage of three `VectorList`s.
    int observed_slots[kVectorCount];
    int occupied_slots[kVectorCount];
    int ground_slots[kVectorCount];
    union {
      VisibilityQueries queries;
      SlopesAndSteps geometry;
    };
  };

  static TUSSOCK_HOST_DEVICE int get_capacity(const MapArgs& args) { return MapTile::get_tile_count(args.map); }

  static TUSSOCK_DEVICE_INLINE void run(const MapArgs& args, const Block& block, Shared& shared, int item) {
    const MapTile tile = MapTile::from_index(args, item);
    update_ground(args, block, tile, shared);
    block.sync();

    const VectorList observed_slots = update_ages(args, block, tile, shared);
    VectorList occupied_slots(block, shared.occupied_slots);
    VectorList ground_slots(block, shared.ground_slots);
    for (const int slot : observed_slots) {
      tile.get_previous_row(slot).prefetch_layer(tile.previous.votes);
      occupied_slots.append_if_any(
          load_previous_points(tile, slot).has_any() || load_marked_points(tile, slot).has_any(), slot);
      ground_slots.append_if_any(CellGround{load(shared.ground.get_words(slot))}.is_known(), slot);
    }
    check_unconfirmed_points(args, block, tile, occupied_slots, shared.queries);
    for (const int slot : occupied_slots) update_non_ground(args, tile, slot, shared.queries, shared.ground);
    block.sync();  // `geometry` reuses the storage of `queries`.

    measure_slopes_and_steps(args, ground_slots, shared);
    for (const int slot : ground_slots) write_ground_outputs(args, tile, slot, shared);
    for (const int slot : ground_slots) update_votes(args, tile, slot);
    for (const int slot : observed_slots) write_cost(args, tile, slot, shared);
    block_hidden_objects(args, block, tile);
  }

  /// Fills `shared.ground` and `shared.edges`, including their halos.
  static TUSSOCK_DEVICE_INLINE void update_ground(const MapArgs& args, const Block& block, const MapTile& tile,
                                                  Shared& shared) {
    const int lidar_z_steps = CellGround::quantize_z(args.placement->lidar_z_m);
    const HeightCorrector corrector(args);
    const int* marks = args.buffers.ground_marks;
    const int column_count = tile.column_count + 2 * TileLayer::kHaloWidth;
    const TileTraversal<TileLayer::kStride> traversal(block);
    for (int row = traversal.first_row - kSlopeRadius; row < MapTile::kRowCount + kSlopeRadius;
         row += traversal.row_step) {
      const MapCells first = tile.get_cells(row, -TileLayer::kHaloWidth);
      const RowReader current_row(tile.side, first.row, first.column);
      const RowReader next_row(tile.side, first.row + 1, first.column);
      const RowReader previous_row = tile.get_previous_row(first);
      int* ground_words = shared.ground.get_words(row, -TileLayer::kHaloWidth);
      int* edge_words = shared.edges.get_words(row, -TileLayer::kHaloWidth);
      for (int i = traversal.first_column; i < column_count; i += block.kLaneStride) {
        CellGround ground{previous_row.read(tile.previous.ground, i)};
        CellEdges edges{previous_row.read(tile.previous.edges, i)};
        if (const GroundMark mark{current_row.read(marks, i)}; any(mark.bits != 0)) {
          const Floats correction_m =
              corrector.compute_correction_m(MapCells{first.row, first.column + i}.get_centers());
          ground = apply_ground_mark(ground, mark, lidar_z_steps + CellGround::quantize_z(correction_m));
          edges =
              CellEdges::pack(edges.get_edge(0).update(GroundEdge::from_marks(mark, {current_row.read(marks, i + 1)})),
                              edges.get_edge(1).update(GroundEdge::from_marks(mark, {next_row.read(marks, i)})));
        }
        store(ground_words + i, ground.bits);
        store(edge_words + i, edges.bits);
      }
      if (!tile.rows_near_robot.contains(first.row)) continue;
      for (int i = traversal.first_column; i < column_count; i += block.kLaneStride) {
        store(ground_words + i,
              apply_assumed_free_region(args, {first.row, first.column + i}, {load(ground_words + i)}).bits);
      }
    }
  }

  /// Writes the ground, edge and age layers. Returns the vectors with a cell that was ever observed or is in the
  /// footprint.
  static TUSSOCK_DEVICE_INLINE VectorList update_ages(const MapArgs& args, const Block& block, const MapTile& tile,
                                                      Shared& shared) {
    const float infinity = bits_to_float(kInfinityBits);
    const float elapsed_s = args.placement->elapsed_s;
    const int* ground_marks = args.buffers.ground_marks;
    float* output_age_s = args.outputs.age_s;
    VectorList observed_slots(block, shared.observed_slots);
    const TileTraversal<MapTile::kColumnCount> traversal(block);
    for (int row = traversal.first_row; row < MapTile::kRowCount; row += traversal.row_step) {
      const MapCells first = tile.get_cells(row, 0);
      const RowReader previous_row = tile.get_previous_row(first);
      const bool is_near_robot = tile.rows_near_robot.contains(first.row);
      for (int column = traversal.first_column; column < tile.column_count; column += block.kLaneStride) {
        const int index = tile.get_index(first) + column;
        const CellGround ground{load(shared.ground.get_words(row, column))};
        const Ints marks =
            load(ground_marks + index) | load(tile.current.solid + index) | load(tile.current.foliage + index);
        Floats age_s = zero_unless(marks == 0, previous_row.read(tile.previous.age_s, column, infinity) + elapsed_s);
        Mask is_listed = age_s < infinity;
        if (is_near_robot) {
          const AssumedFreeRegion region = compute_assumed_free_region(args, tile.get_cells(row, column));
          age_s = zero_unless(!(ground.is_known() && (region.is_in_footprint || region.is_in_clear_radius)), age_s);
          is_listed = age_s < infinity || region.is_in_footprint;
        }
        store(tile.current.ground + index, ground.bits);
        store(tile.current.edges + index, load(shared.edges.get_words(row, column)));
        store(tile.current.age_s + index, age_s);
        store(output_age_s + index, age_s);
        observed_slots.append_if_any(is_listed, row * MapTile::kColumnCount + column);
      }
    }
    return observed_slots;
  }

  static TUSSOCK_DEVICE_INLINE void measure_slopes_and_steps(const MapArgs& args, const VectorList& ground_slots,
                                                             Shared& shared) {
    float* slope = shared.geometry.slope;
    for (const int slot : ground_slots) {
      const SlopeAndStep measured =
          compute_slope_and_step(shared.ground.get_words(slot), shared.edges.get_words(slot), TileLayer::kStride);
      store(slope + slot, measured.rise_m);
      store(shared.geometry.step_m + slot, measured.step_m);
    }
    const Floats run_m = args.map.cell_size_m;
    for (const int slot : ground_slots) store(slope + slot, 360.0F * atan2_turns(load(slope + slot), run_m));
  }

  static TUSSOCK_DEVICE_INLINE void write_ground_outputs(const MapArgs& args, const MapTile& tile, int slot,
                                                         Shared& shared) {
    const MapOutputs& outputs = args.outputs;
    const int index = tile.get_index(slot);
    const CellGround ground{load(shared.ground.get_words(slot))};
    // The output is relative to the frame's own pose, however far the corrections have accumulated.
    const float offset_m = args.placement->prior.height_offset_m + args.counters->alignment.applied.height_m;
    store(outputs.ground_z_m + index, select(ground.is_known(), ground.z_m() - offset_m, get_unknown_ground_z()));
    store(outputs.slope_deg + index, round_to_byte(load(shared.geometry.slope + slot)));
    store(outputs.step_cm + index, round_to_byte(load(shared.geometry.step_m + slot) * 100.0F));
  }

  static TUSSOCK_DEVICE_INLINE void update_votes(const MapArgs& args, const MapTile& tile, int slot) {
    const int index = tile.get_index(slot);
    const VotesWord previous{tile.get_previous_row(slot).read(tile.previous.votes)};
    const TerrainVotes votes = add_vote(previous.votes(), {load(args.buffers.ground_marks + index)});
    store(tile.current.votes + index,
          VotesWord::pack(votes, VotesWord{load(tile.current.votes + index)}.evidence()).bits);
    store(args.outputs.terrain + index, votes.terrain);
    store(args.outputs.confidence + index, votes.confidence);
  }

  static TUSSOCK_DEVICE_INLINE void write_cost(const MapArgs& args, const MapTile& tile, int slot, Shared& shared) {
    const int index = tile.get_index(slot);
    const CellGround ground{load(shared.ground.get_words(slot))};
    const CellProperties cell{ground,
                              zero_unless(ground.is_known(), load(shared.geometry.slope + slot)),
                              zero_unless(ground.is_known(), load(shared.geometry.step_m + slot)),
                              load(args.outputs.solid + index),
                              load(args.outputs.foliage_height_cm + index),
                              load(args.outputs.terrain + index),
                              load(tile.current.age_s + index),
                              compute_distance_to_robot_m(args, tile.get_cells(slot))};
    store(args.outputs.cost + index,
          zero_unless(!tile.is_in_footprint(args, slot), compute_cost(args.params, cell) & 255));
  }
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
