#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "tussock/span.h"
#include "tussock/transform.h"

namespace tussock {

/// Cost values, compatible with `nav_msgs/OccupancyGrid` and Nav2. Costs from 0 to `kHighestFreeCost` are free.
inline constexpr std::int8_t kUnknownCost = -1;
inline constexpr std::int8_t kHighestFreeCost = 98;
inline constexpr std::int8_t kLethalCost = 100;
/// A cell is lethal if `Map::solid` is at least this value. Weaker evidence, as inside foliage, only adds to the cost.
inline constexpr std::uint8_t kLethalSolid = 64;

/// Whether the robot may drive on a cell. An unknown cell is not free.
constexpr bool is_free(std::int8_t cost) { return cost >= 0 && cost <= kHighestFreeCost; }

/// The values of `Map::moving`. A cell with a value other than `kNoMovingObject` is lethal.
inline constexpr std::uint8_t kNoMovingObject = 0;
inline constexpr std::uint8_t kObservedMovingObject = 1;
/// A moving object was lost from view, and may be in this unobserved cell.
inline constexpr std::uint8_t kPossibleMovingObject = 2;

/// How a frame changed the map.
enum class MapStatus {
  kOff,
  kSingleFrame,  ///< The frame had no pose. The map holds only this frame, in the robot's coordinates.
  kStarted,      ///< The first frame with a pose, or the first after `Pipeline::reset_map()`.
  kUpdated,
  kPoseJumped,   ///< The pose exceeded the speed limits of `MapConfig`, so the map was reset.
  kTimeRanBack,  ///< The timestamp decreased, so the map was reset.
  /// The pose contradicts the ground that the scan shares with the map, so the map was reset.
  kPoseMismatch,
};

/// Returns a short name such as "pose_jumped".
const char* name_of(MapStatus status);
/// Returns a human-readable description.
const char* describe(MapStatus status);

/// The change to a frame's pose that aligned its ground with the map.
struct PoseCorrection {
  /// The height of the robot in the map minus the height that the previous frame and the change of pose predict.
  float height_m = 0;
  float roll_deg = 0;    ///< The rotation about the robot's horizontal forward direction.
  float pitch_deg = 0;   ///< The rotation about the robot's horizontal left direction.
  float residual_m = 0;  ///< The mean absolute height difference between the aligned ground and the map.
};

/// A square grid around the robot. Layers are row-major, with columns along x and rows along y.
///
/// Positions are in the map frame. That is the world frame, unless its z axis does not point up; see `T_map_world`.
struct Map {
  int rows = 0;
  int columns = 0;
  float cell_size_m = 0;
  double origin_x_m = 0;  ///< The position of the outer corner of the first cell.
  double origin_y_m = 0;

  Span<std::int8_t> cost;
  Span<float> ground_z_m;                ///< Ground height. NaN if unknown.
  Span<std::uint8_t> slope_deg;          ///< Ground slope.
  Span<std::uint8_t> step_cm;            ///< Maximum absolute height difference to an adjacent cell.
  Span<std::uint8_t> solid;              ///< Evidence of a solid obstacle; see `kLethalSolid`.
  Span<std::uint8_t> foliage_height_cm;  ///< Saturates at 255.
  Span<std::uint8_t> terrain;            ///< 0 is unknown, and `k` is `Pipeline::terrain_classes()[k - 1]`.
  Span<std::uint8_t> confidence;         ///< Confidence in `terrain`, from 0 to 255 (certain).
  Span<float> age_s;                     ///< Time since the last observation. Infinite if never observed.
  Span<std::uint8_t> moving{};           ///< `kNoMovingObject`, `kObservedMovingObject` or `kPossibleMovingObject`.

  /// The rotation that levels a tilted or inverted world frame, and otherwise the identity. It changes only when the
  /// map is reset.
  WorldPose T_map_world{};

  /// Returns the index of the cell at a position, or nothing if the position is outside the map.
  std::optional<std::size_t> index_at(double x_m, double y_m) const {
    const double column = std::floor((x_m - origin_x_m) / cell_size_m);
    const double row = std::floor((y_m - origin_y_m) / cell_size_m);
    const bool inside = column >= 0 && column < columns && row >= 0 && row < rows;
    return inside ? std::optional(static_cast<std::size_t>(row * columns + column)) : std::nullopt;
  }
};

}  // namespace tussock
