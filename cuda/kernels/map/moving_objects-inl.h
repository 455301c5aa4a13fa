// The per-cell part of tracking: finds the obstacles that appear in free cells, and removes the trails of the tracks.
// `ObjectTracker`, on the host, turns each frame's appeared cells into the next frame's tracks.
#if defined(TUSSOCK_MAP_MOVING_OBJECTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_MOVING_OBJECTS_INL_H
#undef TUSSOCK_MAP_MOVING_OBJECTS_INL_H
#else
#define TUSSOCK_MAP_MOVING_OBJECTS_INL_H
#endif

#include "kernels/map/evidence-inl.h"
#include "kernels/map/tile-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

TUSSOCK_DEVICE_INLINE Mask is_in_disc(const MapDisc& disc, const MapPoints& point) {
  return square(point.x - disc.x) + square(point.y - disc.y) < square(disc.radius);
}

TUSSOCK_DEVICE_INLINE Mask is_on_trail(const VisibleTrack& track, const MapPoints& point) {
  const float dx = track.extent.x - track.trail.x;
  const float dy = track.extent.y - track.trail.y;
  const Floats fraction = clamp(
      ((point.x - track.trail.x) * dx + (point.y - track.trail.y) * dy) / max(dx * dx + dy * dy, 1e-6F), 0.0F, 1.0F);
  return is_in_disc(track.trail, {point.x - fraction * dx, point.y - fraction * dy, 0.0F}) &&
         !is_in_disc(track.extent, point);
}

struct TrackMasks {
  Mask is_in_any_gate;
  Mask is_in_moving_gate;
  Mask is_on_trail;
};

TUSSOCK_DEVICE_INLINE TrackMasks match_tracks(const MapTracks& tracks, const MapPoints& point) {
  TrackMasks masks{Mask(false), Mask(false), Mask(false)};
  for (int i = 0; i < tracks.visible_count; ++i) {
    const VisibleTrack& track = tracks.visible[i];
    const Mask is_in_gate = is_in_disc(track.gate, point);
    masks.is_in_any_gate = masks.is_in_any_gate || is_in_gate;
    if (!track.is_moving) continue;
    masks.is_in_moving_gate = masks.is_in_moving_gate || is_in_gate;
    masks.is_on_trail = masks.is_on_trail || is_on_trail(track, point);
  }
  return masks;
}

/// Returns the union of the words of `previous_layer` in the 3 x 3 cells that lie `step` apart around `cells`.
TUSSOCK_DEVICE_INLINE Ints merge_neighbors(const MapTile& tile, const int* previous_layer, MapCells cells, int step) {
  Ints bits = 0;
  TUSSOCK_UNROLL
  for (int row = -1; row <= 1; ++row) {
    const RowReader reader = tile.get_previous_row({cells.row + row * step, cells.column});
    TUSSOCK_UNROLL
    for (int column = -1; column <= 1; ++column) bits = bits | reader.read(previous_layer, column * step);
  }
  return bits;
}

struct CellMotion {
  Ints timer_ticks;  ///< As in `CellHistory`.
  Mask is_reported;  ///< To the tracker.
  Mask is_moving;
  Mask is_trail;  ///< A moving object has left the cell, which was free before it came.
};

struct CellChange {
  Mask was_empty;    ///< It had no obstacle.
  Mask is_blocked;   ///< By a solid or by foliage, after this frame's update.
  Mask is_hit;       ///< This scan has a return from that obstacle.
  Mask is_span;      ///< Earlier scans may have missed it, so it is static unless it lies in a track's gate.
  Mask is_extended;  ///< It is solid, and adjacent beams hit it too. Earlier scans cannot have missed such an object.
};

TUSSOCK_DEVICE_INLINE CellMotion update_cell_motion(const MapArgs& args, const MapTile& tile, MapCells cells,
                                                    const CellHistory& history, const CellChange& change) {
  const int elapsed_ticks =
      to_int(min(args.placement->elapsed_s * CellHistory::kTimerTicksPerS + 0.5F, float{CellHistory::kMaxTimerTicks}));
  const Mask is_recent = change.is_blocked && history.timer_ticks() > elapsed_ticks;
  const Mask is_new = change.was_empty && change.is_hit;
  if (!any(is_recent || is_new)) return {0, Mask(false), Mask(false), Mask(false)};

  const TrackMasks tracks = match_tracks(args.placement->tracks, cells.get_centers());
  // Elsewhere, a new obstacle amid unknown ground has only come into view. In the blind zone, ground is often unknown.
  constexpr float kBlindZoneRadiusM = 5;
  const Mask has_appeared =
      is_new && (merge_neighbors(tile, tile.previous.ground, cells, 1) != 0 || tracks.is_in_moving_gate ||
                 compute_distance_to_robot_m(args, cells) < kBlindZoneRadiusM);
  const Mask is_trail = is_recent && !change.is_hit && tracks.is_on_trail && Mask(can_clear_cells(args));
  const Mask starts_timer =
      (has_appeared && (!change.is_span || tracks.is_in_any_gate)) || (is_recent && tracks.is_in_moving_gate);
  const Ints timer_ticks =
      zero_unless(!is_trail, select(starts_timer, Ints(int{CellHistory::kMaxTimerTicks}),
                                    zero_unless(is_recent, history.timer_ticks() - elapsed_ticks)));
  return {timer_ticks, timer_ticks > 0 && change.is_hit && (change.is_extended || tracks.is_in_any_gate),
          timer_ticks > 0 && tracks.is_in_moving_gate, is_trail};
}

/// Returns a lower bound on the height of the object at `point`, from the beams above it that end at the same range.
TUSSOCK_DEVICE_INLINE Floats measure_object_height_m(const MapArgs& args, const MapPoints& point) {
  constexpr float kProbeSpacingM = 0.45F;
  constexpr int kProbeCount = 3;
  constexpr float kRangeToleranceM = 0.3F;
  const Points position = to_sweep_frame(args, point);
  const Floats ground_z = interpolate_ground_z(args.ground, position.x, position.y);
  Floats height_m = position.z - ground_z;
  for (int probe = 1; probe <= kProbeCount; ++probe) {
    const float probe_height_m = kProbeSpacingM * to_float(probe);
    const BeamProbe beam = probe_beam(args.image, {position.x, position.y, ground_z + probe_height_m});
    height_m = select(abs(beam.beam_range_m - beam.target_range_m) < kRangeToleranceM,
                      max(height_m, beam.offset_m + probe_height_m), height_m);
  }
  return height_m;
}

/// Appends the cells of `active_mask` to `MapCounters::appeared_cells`. `point` is a return in each.
TUSSOCK_DEVICE_INLINE void list_appeared_cells(const MapArgs& args, const MapTile& tile, MapCells cells,
                                               Mask active_mask, Mask is_certain, const MapPoints& point) {
  const Ints neighbors = merge_neighbors(tile, tile.previous.history, cells, 1);
  // An object that emerges is some way from its hidden cells before several beams hit it.
  const Ints surroundings = args.placement->tracks.hidden_count == 0
                                ? neighbors
                                : neighbors | merge_neighbors(tile, tile.previous.history, cells, kMaxLaneCount / 2) |
                                      merge_neighbors(tile, tile.previous.history, cells, kMaxLaneCount);
  const Floats height_steps = measure_object_height_m(args, point) * AppearedCell::kHeightStepsPerM;
  const Ints words = iota(tile.get_index(cells)) << AppearedCell::kIndexShift |
                     bit_if(is_certain, AppearedCell::kCertainBit) |
                     bit_if(has_bits(neighbors, CellHistory::kStaticHitBit), AppearedCell::kTouchesStaticBit) |
                     bit_if(has_bits(surroundings, CellHistory::kHiddenObjectBit), AppearedCell::kTouchesHiddenBit) |
                     to_int(clamp(height_steps, 0.0F, float{AppearedCell::kHeightMask}));
  MapCounters& counters = *args.counters;
  const auto append_word = [&counters](int word) {
    const int index = atomic_add(counters.appeared_cell_count, 1);
    if (index < kMaxAppearedCellCount) counters.appeared_cells[index] = word;
  };
  for_each_lane(active_mask, append_word, words);
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
