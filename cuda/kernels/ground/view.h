// The output of the ground stage, as later stages read it.
#pragma once

#include <cstdint>

namespace tussock {

// The ground surface is a polar grid of nodes around the lidar, in the level frame. A node's cell holds the positions
// that are nearest to it in grid coordinates.
inline constexpr int kGroundSectorBits = 7;
inline constexpr int kGroundSectorCount = 1 << kGroundSectorBits;
inline constexpr int kGroundRingCount = 88;
inline constexpr int kGroundNodeCount = kGroundRingCount * kGroundSectorCount;
/// Range r lies at ring `kRingAtInfinity * r / (r + kHalfwayRangeM)`: rings are 0.5 m apart at 10 m, and end at 240 m.
inline constexpr float kRingAtInfinity = 96;
inline constexpr float kHalfwayRangeM = 25;

/// All are zero when a frame starts.
struct GroundCounters {
  int found_ground;      ///< 1 if the scan has a seed plane, else 0. Without one, no pixel is ground.
  float lidar_height_m;  ///< The configured height, or else the height above the seed plane.
};

/// The ground surface of one scan. view-inl.h has the functions that read the per-node arrays.
struct GroundView {
  // As in `GroundConfig`.
  float max_height_m;
  float smooth_height_m;
  float max_depth_m;

  const GroundCounters* counters;
  /// The RANSAC plane around the lidar, in the level frame: z below the lidar in metres, dz/dx and dz/dy.
  const float* seed_plane;

  // Per node.
  const int* surface;                   ///< Packed heights, observed or extrapolated, in sector-major order.
  const float* distance_to_observed_m;  ///< To the nearest observed ground, in ring-major order.
  const float* height_tolerance_m;      ///< The max height of ground points, from the roughness; in ring-major order.

  // Channels of the range image, with undefined halos. An empty pixel is 0.
  const float* height;            ///< Above the ground surface, in metres.
  const std::uint8_t* is_ground;  ///< 0 or 1.
};

}  // namespace tussock
