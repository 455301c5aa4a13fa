// The marks that a scan's points leave in the map. A mark is one word, and each cell keeps the maximum, so the result
// does not depend on the order of the points.
#if defined(TUSSOCK_MAP_MARKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_MARKS_INL_H
#undef TUSSOCK_MAP_MARKS_INL_H
#else
#define TUSSOCK_MAP_MARKS_INL_H
#endif

#include "kernels/map/coordinates-inl.h"
#include "kernels/terrain/grid_shape-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// The source of a cell's ground height. Within a frame, a greater value takes precedence.
enum GroundKind {
  kUnknownGround,
  kAssumedFree,   ///< Within the robot's footprint, or within `clear_start_radius_m`.
  kUnderFoliage,  ///< Inferred below foliage, near observed ground.
  kInterpolated,  ///< Between the returns of two adjacent beams, or behind an occluded drop.
  kObserved,
  kDepression,  ///< A negative obstacle: a ditch or a drop.
};
inline constexpr int kGroundKindBits = 3;

/// `height_m` is the height of a return above the ground surface.
TUSSOCK_DEVICE_INLINE Mask is_in_depression(const MapParams& params, Floats height_m) {
  return height_m < -params.max_step_m;
}

/// Whether the robot may push through foliage that is higher than its ground clearance.
TUSSOCK_DEVICE_INLINE bool can_push_through_foliage(const MapParams& params) {
  return params.max_foliage_height_m > params.clearance_m;
}

TUSSOCK_DEVICE_INLINE int get_max_foliage_height_cm(const MapParams& params) {
  return to_int(params.max_foliage_height_m * 100 + 0.5F);
}

/// From the most significant bit: the `GroundKind`, the depth below a level 64 m above the lidar, the terrain's
/// confidence, and the terrain id.
struct GroundMark {
  static constexpr int kVoteBits = 8 + kTerrainIdBits;
  static constexpr int kDepthBits = 14;
  static constexpr int kDepthStepCount = 1 << kDepthBits;
  static constexpr float kDepthStepsPerM = 128;

  Ints bits;

  TUSSOCK_DEVICE_INLINE Ints kind() const { return bits >> (kDepthBits + kVoteBits); }
  TUSSOCK_DEVICE_INLINE Ints depth() const { return bits >> kVoteBits & (kDepthStepCount - 1); }
  TUSSOCK_DEVICE_INLINE Ints confidence() const { return bits >> kTerrainIdBits & 255; }
  TUSSOCK_DEVICE_INLINE Ints terrain() const { return bits & ((1 << kTerrainIdBits) - 1); }
};

/// Marks the cells at `point`. The terrain class is read at `position`, in the level frame without deskewing.
TUSSOCK_DEVICE_INLINE void write_ground_marks(const MapArgs& args, const Block& block, const MapTransform& transform,
                                              Mask active_mask, Ints kind, const MapPoints& point,
                                              const Points& position) {
  using Mark = GroundMark;
  const TerrainView& terrain = args.terrain;
  active_mask = active_mask && transform.contains(point);
  const Floats depth = clamp(0.5F * Mark::kDepthStepCount + 0.5F - point.z * float{Mark::kDepthStepsPerM}, 0.0F,
                             Mark::kDepthStepCount - 1.0F);
  const Ints terrain_cells =
      terrain.cell_terrain != nullptr ? get_cell_number(terrain.shape, position.x, position.y) : Ints(0);
  const auto write_mark = [&](int cell, int mark, int terrain_cell) {
    if (terrain_cell > 0)
      mark |= terrain.cell_confidence[terrain_cell - 1] << kTerrainIdBits | terrain.cell_terrain[terrain_cell - 1];
    atomic_max_global(block, args.buffers.ground_marks[cell], mark);
  };
  const Ints cells = transform.get_cell_index(active_mask, point);
  const Ints marks = (kind << Mark::kDepthBits | to_int(depth)) << Mark::kVoteBits;
  const Mask is_superseded = marks + (1 << Mark::kVoteBits) <= atomic_gather(args.buffers.ground_marks, cells);
  for_each_lane(active_mask && !is_superseded, write_mark, cells, marks, terrain_cells);
}

/// The one point that a cell stores for all its solids, or for all its foliage. Beams that later pass through it show
/// that the object has gone. From the most significant bit: a rank from 1 to 1023, x and y within the cell, and z in
/// the map frame modulo 64 m. The rank of foliage is its height in centimetres, and that of a solid is a `SolidRank`.
struct RepresentativePoint {
  static constexpr int kOffsetBits = 4;
  static constexpr int kOffsetStepCount = 1 << kOffsetBits;
  static constexpr int kZBits = 13;
  static constexpr int kZStepCount = 1 << kZBits;
  static constexpr float kZStepsPerM = 128;
  static constexpr int kPositionBits = 2 * kOffsetBits + kZBits;

  Ints bits;  ///< 0 for none.

  static TUSSOCK_DEVICE_INLINE int quantize_lidar_z(const MapPlacement& placement) {
    return to_int(floor(clamp(placement.lidar_z_m * kZStepsPerM, -1e9F, 1e9F)));
  }

  /// The map must contain `point`. `lidar_z_steps` is from `quantize_lidar_z`.
  static TUSSOCK_DEVICE_INLINE RepresentativePoint pack(Ints rank, const MapPoints& point, int lidar_z_steps) {
    const auto quantize_offset = [](Floats coordinate) {
      return to_int(coordinate * float{kOffsetStepCount}) & (kOffsetStepCount - 1);
    };
    const Ints z = (to_int(floor(point.z * float{kZStepsPerM})) + lidar_z_steps) & (kZStepCount - 1);
    return {rank << kPositionBits | (quantize_offset(point.x) << kOffsetBits | quantize_offset(point.y)) << kZBits | z};
  }

  TUSSOCK_DEVICE_INLINE Ints rank() const { return bits >> kPositionBits; }

  TUSSOCK_DEVICE_INLINE Floats compute_height_above_m(const RepresentativePoint& other) const {
    const Ints steps =
        ((bits & (kZStepCount - 1)) - (other.bits & (kZStepCount - 1)) + kZStepCount / 2) & (kZStepCount - 1);
    return to_float(steps - kZStepCount / 2) * (1 / kZStepsPerM);
  }

  /// Converts a mark into a stored point.
  TUSSOCK_DEVICE_INLINE RepresentativePoint apply_correction(Floats correction_m) const {
    const Ints steps = to_int(floor(correction_m * float{kZStepsPerM} + 0.5F));
    return {zero_unless(bits != 0, (bits & -kZStepCount) | ((bits + steps) & (kZStepCount - 1)))};
  }

  /// `row` and `column` are those of the cell that stores the point. Its z includes any correction.
  TUSSOCK_DEVICE_INLINE MapPoints unpack_position(const MapPlacement& placement, Ints row, Ints column) const {
    const auto dequantize_offset = [](Ints steps) {
      return (to_float(steps & (kOffsetStepCount - 1)) + 0.5F) * (1.0F / kOffsetStepCount);
    };
    const Ints z = ((bits & (kZStepCount - 1)) - quantize_lidar_z(placement) + kZStepCount / 2) & (kZStepCount - 1);
    return {to_float(column) + dequantize_offset(bits >> (kOffsetBits + kZBits)),
            to_float(row) + dequantize_offset(bits >> kZBits),
            (to_float(z - kZStepCount / 2) + 0.5F) * (1 / kZStepsPerM)};
  }
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
