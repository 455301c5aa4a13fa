// Transforms between the level frame and the map.
#if defined(TUSSOCK_MAP_COORDINATES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_COORDINATES_INL_H
#undef TUSSOCK_MAP_COORDINATES_INL_H
#else
#define TUSSOCK_MAP_COORDINATES_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/map/policy.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

using Policy = KernelPolicy<MapStage, kProcessor>;

/// Positions in the map: x and y in cells from its outer corner, and z in metres above the lidar, without
/// the frame's `HeightCorrection`.
using MapPoints = Points;

/// Construct it once per tile: a loop would have to reload `args.placement` after each store.
class MapTransform {
 public:
  TUSSOCK_DEVICE_INLINE explicit MapTransform(const MapArgs& args) : MapTransform(args.map, *args.placement) {}

  TUSSOCK_DEVICE_INLINE MapPoints to_map(const Points& position) const {
    return {(position.x * cos_ - position.y * sin_ + lidar_x_m_) * cells_per_m_,
            (position.x * sin_ + position.y * cos_ + lidar_y_m_) * cells_per_m_, position.z};
  }

  /// `offset` is in the level frame, in metres.
  TUSSOCK_DEVICE_INLINE MapPoints translate(const MapPoints& point, const Points& offset) const {
    return {point.x + (offset.x * cos_ - offset.y * sin_) * cells_per_m_,
            point.y + (offset.x * sin_ + offset.y * cos_) * cells_per_m_, point.z + offset.z};
  }

  TUSSOCK_DEVICE_INLINE Points to_level(const MapPoints& point) const {
    const Floats x = point.x * cell_size_m_ - lidar_x_m_;
    const Floats y = point.y * cell_size_m_ - lidar_y_m_;
    return {x * cos_ + y * sin_, y * cos_ - x * sin_, point.z};
  }

  TUSSOCK_DEVICE_INLINE Mask contains(const MapPoints& point) const {
    return min(point.x, point.y) >= 0.0F && max(point.x, point.y) < side_;
  }

  /// The map must contain the points of `active_mask`. The other lanes get cell 0.
  TUSSOCK_DEVICE_INLINE Ints get_cell_index(Mask active_mask, const MapPoints& point) const {
    return to_int(zero_unless(active_mask, floor(point.y) * side_ + floor(point.x)));
  }

 private:
  TUSSOCK_DEVICE_INLINE MapTransform(const RollingMap& map, const MapPlacement& placement)
      : cos_(placement.level_cos),
        sin_(placement.level_sin),
        lidar_x_m_(placement.lidar_x_m),
        lidar_y_m_(placement.lidar_y_m),
        cell_size_m_(map.cell_size_m),
        cells_per_m_(1 / map.cell_size_m),
        side_(to_float(map.side)) {}

  float cos_;
  float sin_;
  float lidar_x_m_;
  float lidar_y_m_;
  float cell_size_m_;
  float cells_per_m_;
  float side_;
};

/// Evaluates the frame's `HeightCorrection`. It requires that `AlignGroundKernel` has run.
class HeightCorrector {
 public:
  TUSSOCK_DEVICE_INLINE explicit HeightCorrector(const MapArgs& args)
      : HeightCorrector(args.counters->alignment.applied, *args.placement, args.map.cell_size_m) {}

  TUSSOCK_DEVICE_INLINE Floats compute_correction_m(const MapPoints& point) const {
    return corner_height_m_ + point.x * rise_m_[0] + point.y * rise_m_[1];
  }

 private:
  TUSSOCK_DEVICE_INLINE HeightCorrector(const HeightCorrection& plane, const MapPlacement& placement, float cell_size_m)
      : corner_height_m_(plane.height_m - plane.slope[0] * placement.lidar_x_m - plane.slope[1] * placement.lidar_y_m),
        rise_m_{plane.slope[0] * cell_size_m, plane.slope[1] * cell_size_m} {}

  float corner_height_m_;
  float rise_m_[2];  ///< Per cell.
};

/// The first of `kLaneCount` adjacent cells of one row.
struct MapCells {
  int row;
  int column;

  TUSSOCK_DEVICE_INLINE MapPoints get_centers() const {
    return {to_float(iota(column)) + 0.5F, to_float(row) + 0.5F, 0.0F};
  }
};

TUSSOCK_DEVICE_INLINE const MapBuffer& get_previous_buffer(const MapArgs& args) {
  return args.map.buffers[args.placement->previous_buffer];
}
TUSSOCK_DEVICE_INLINE const MapBuffer& get_current_buffer(const MapArgs& args) {
  return args.map.buffers[1 - args.placement->previous_buffer];
}

/// Transforms a point that was measured `time_s` after the frame's pose into the level frame at that pose. A negative
/// `time_s` gives the inverse. This is the second-order Taylor series of a motion with constant twist.
TUSSOCK_DEVICE_INLINE Points deskew(const MapPlacement& placement, const Points& point, Floats time_s) {
  const auto& linear = placement.linear_velocity_m_per_s;
  const auto& angular = placement.angular_velocity_rad_per_s;
  const Points angular_velocity{angular[0], angular[1], angular[2]};
  const Points tangential = cross(angular_velocity, point);
  const Points velocity{tangential.x + linear[0], tangential.y + linear[1], tangential.z + linear[2]};
  const Points acceleration = cross(angular_velocity, velocity);
  const Floats half_time_s = 0.5F * time_s;
  return {point.x + time_s * (velocity.x + half_time_s * acceleration.x),
          point.y + time_s * (velocity.y + half_time_s * acceleration.y),
          point.z + time_s * (velocity.z + half_time_s * acceleration.z)};
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
