// Updates the solids and the foliage of a tile.
#if defined(TUSSOCK_MAP_UPDATE_NON_GROUND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_UPDATE_NON_GROUND_INL_H
#undef TUSSOCK_MAP_UPDATE_NON_GROUND_INL_H
#else
#define TUSSOCK_MAP_UPDATE_NON_GROUND_INL_H
#endif

#include "kernels/map/evidence-inl.h"
#include "kernels/map/moving_objects-inl.h"
#include "kernels/map/terrain_votes-inl.h"
#include "kernels/map/tile-inl.h"
#include "kernels/map/work_lists-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// Each thread reads only the elements that it has written.
struct VisibilityQueries {
  /// By slot, for the solids and then for the foliage. An element is first the unconfirmed `RepresentativePoint`, or 0,
  /// and is then replaced by its `VisibilityResult`.
  int words[2 * MapTile::kCellCount];
  int unconfirmed_indices[2 * MapTile::kCellCount + kMaxLaneCount];  ///< Into `words`.
};

TUSSOCK_DEVICE_INLINE CellPoints load_previous_points(const MapTile& tile, int slot) {
  const RowReader row = tile.get_previous_row(slot);
  return {{row.read(tile.previous.solid)}, {row.read(tile.previous.foliage)}};
}

TUSSOCK_DEVICE_INLINE CellPoints load_marked_points(const MapTile& tile, int slot) {
  return {{load(tile.current.solid + tile.get_index(slot))}, {load(tile.current.foliage + tile.get_index(slot))}};
}

/// Unconfirmed points are sparse, so they are compacted into full vectors before they are tested.
TUSSOCK_DEVICE_INLINE void check_unconfirmed_points(const MapArgs& args, const Block& block, const MapTile& tile,
                                                    const VectorList& occupied_slots, VisibilityQueries& queries) {
  const Mask can_clear(can_clear_cells(args));
  int* words = queries.words;
  LaneList unconfirmed(block, queries.unconfirmed_indices);
  for (const int slot : occupied_slots) {
    const CellPoints previous = load_previous_points(tile, slot);
    const UnconfirmedMasks masks = find_unconfirmed_points(previous, load_marked_points(tile, slot));
    store(words + slot, zero_unless(can_clear && masks.solid, previous.solid.bits));
    store(words + MapTile::kCellCount + slot, zero_unless(can_clear && masks.foliage, previous.foliage.bits));
    unconfirmed.append(can_clear && masks.solid, iota(slot));
    unconfirmed.append(can_clear && masks.foliage, iota(MapTile::kCellCount + slot));
  }
  for (int i = block.first_lane(); i < unconfirmed.end(); i += block.kLaneStride) {
    const Ints indices = unconfirmed.get(i);
    const Ints row = (indices >> MapTile::kColumnBits & (MapTile::kRowCount - 1)) + tile.corner.row;
    const Ints column = (indices & (MapTile::kColumnCount - 1)) + tile.corner.column;
    const RepresentativePoint stored{gather(words, indices)};
    MapPoints point = stored.unpack_position(*args.placement, row, column);
    point.z = point.z - HeightCorrector(args).compute_correction_m(point);
    const Mask is_solid = indices < int{MapTile::kCellCount};
    const Ints support = select(is_solid, SolidRank{stored.rank()}.support(), Ints(int{kContinuesBelow}));
    const VisibilityResult result =
        VisibilityChecker(args).check_visibility(unconfirmed.is_listed(i), point, support, is_solid);
    const auto store_result = [words](int index, int word) { words[index] = word; };
    for_each_lane(unconfirmed.is_listed(i), store_result, indices, result.bits);
  }
}

TUSSOCK_DEVICE_INLINE NonGroundState load_previous_state(const MapTile& tile, int slot) {
  const RowReader row = tile.get_previous_row(slot);
  const CellPoints points = load_previous_points(tile, slot);
  return {points.solid,
          VotesWord{row.read(tile.previous.votes)}.evidence(),
          points.foliage,
          {row.read(tile.previous.history)}};
}

/// Updates the timers of the obstacles that may be moving, and reports their cells to the tracker.
TUSSOCK_DEVICE_INLINE CellMotion track_motion(const MapArgs& args, const MapTile& tile, int slot,
                                              const NonGroundState& previous, const CellPoints& marks,
                                              NonGroundState& state) {
  const MapParams& params = args.params;
  const MapCells cells = tile.get_cells(slot);
  const SolidRank rank{marks.solid.rank()};
  const Mask is_blocked_now = has_obstacle(params, state) && !tile.is_in_footprint(args, slot);
  const Mask has_solid_hit = rank.bits > int{SolidRank::kIsolatedReturn};
  const CellChange change{
      .was_empty = !has_obstacle(params, previous),
      .is_blocked = is_blocked_now,
      .is_hit = is_blocked_now && (has_solid_hit || marks.foliage.rank() > get_max_foliage_height_cm(params)),
      .is_span = rank.support() == int{kSpan},
      .is_extended = rank.support() == int{kContinuesBothWays} || rank.support() == int{kContinuesAbove}};
  const CellMotion motion = update_cell_motion(args, tile, cells, previous.history, change);
  state.history.bits = state.history.bits | motion.timer_ticks << CellHistory::kTimerShift |
                       bit_if(change.is_hit && motion.timer_ticks == 0, CellHistory::kStaticHitBit);
  if (any(motion.is_reported)) {
    const RepresentativePoint mark{select(has_solid_hit, marks.solid.bits, marks.foliage.bits)};
    list_appeared_cells(args, tile, cells, motion.is_reported,
                        rank.weight() == int{kMaxWeight} && rank.support() == int{kContinuesBothWays} &&
                            !is_above_clearance(params, previous.foliage),
                        mark.unpack_position(*args.placement, cells.row, iota(cells.column)));
  }
  return motion;
}

TUSSOCK_DEVICE_INLINE void store_state(const MapArgs& args, const MapTile& tile, int index, const NonGroundState& state,
                                       Mask is_moving) {
  const Mask is_obstacle = has_obstacle(args.params, state);
  store(tile.current.solid + index, state.solid.bits);
  store(tile.current.foliage + index, state.foliage.bits);
  store(tile.current.votes + index, VotesWord::pack({0, 0, 0}, state.evidence).bits);
  store(tile.current.history + index, state.history.bits | bit_if(is_obstacle, CellHistory::kObstacleBit));
  store(args.outputs.solid + index, compute_solidity(args.params, state));
  store(args.outputs.foliage_height_cm + index, state.foliage.rank());
  store(args.outputs.moving + index, bit_if(is_moving && is_obstacle, kObservedMovingObject));
}

TUSSOCK_DEVICE_INLINE void update_non_ground(const MapArgs& args, const MapTile& tile, int slot,
                                             const VisibilityQueries& queries, TileLayer& ground) {
  const int index = tile.get_index(slot);
  const MapCells cells = tile.get_cells(slot);
  const CellPoints marks = load_marked_points(tile, slot);
  const Floats correction_m = HeightCorrector(args).compute_correction_m(cells.get_centers());
  const NonGroundState previous = load_previous_state(tile, slot);
  const CellPoints corrected{marks.solid.apply_correction(correction_m), marks.foliage.apply_correction(correction_m)};
  NonGroundState state = update_non_ground_state(
      args, previous, corrected, {{load(queries.words + slot)}, {load(queries.words + MapTile::kCellCount + slot)}});
  if (args.buffers.opacity_marks != nullptr) {
    const Ints opacity =
        update_opacity(*args.placement, previous.history.opacity(), load(args.buffers.opacity_marks + index),
                       compute_distance_to_robot_m(args, cells));
    state.history.bits = state.history.bits | zero_unless(is_above_clearance(args.params, state.foliage),
                                                          opacity << CellHistory::kOpacityShift);
  }
  const CellMotion motion = track_motion(args, tile, slot, previous, marks, state);

  // Behind a ditch, a scan's ground surface can be so low that level ground is labelled an obstacle.
  const Mask has_observed_ground = CellGround{load(ground.get_words(slot))}.kind() == int{kObserved};
  const Mask has_only_ground =
      GroundMark{load(args.buffers.ground_marks + index)}.kind() == int{kObserved} && !marks.has_any();
  const Ints support = SolidRank{state.solid.rank()}.support();
  const Mask may_rise = support == int{kContinuesAbove} || support == int{kContinuesBothWays};
  const auto is_on_ground = [&](const RepresentativePoint& point, Mask is_top) {
    const Mask is_candidate = point.bits != 0 && (has_only_ground || (has_observed_ground && is_top));
    if (!any(is_candidate)) return is_candidate;
    return is_part_of_ground(*args.placement, is_candidate,
                             point.unpack_position(*args.placement, cells.row, iota(cells.column)),
                             ground.get_words(slot), TileLayer::kStride);
  };
  const Mask is_in_footprint = tile.is_in_footprint(args, slot);
  const Mask removes_solid = is_in_footprint || motion.is_trail || is_on_ground(state.solid, !may_rise);
  // Parts of a solid object are often labelled foliage. They leave with it.
  const Mask has_solid_left = previous.evidence >= int{kLethalSolid} && state.evidence == 0;
  const Mask has_object_left = (motion.is_trail || has_solid_left) && previous.history.timer_ticks() > 0;
  // Passable foliage stays under the footprint, or the stand around the robot's track would look like a fence.
  const Mask removes_foliage =
      (has_object_left || is_in_footprint) && state.foliage.rank() > get_max_foliage_height_cm(args.params);
  const Ints foliage_bits =
      select(removes_foliage, zero_unless(!is_in_footprint, corrected.foliage.bits), state.foliage.bits);
  store_state(args, tile, index,
              {{zero_unless(!removes_solid, state.solid.bits)},
               zero_unless(!removes_solid, state.evidence),
               {zero_unless(!is_on_ground(state.foliage, Mask(true)), foliage_bits)},
               {zero_unless(!removes_solid, state.history.bits)}},
              motion.is_moving);
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
