// The per-cell arrays of the map: those that persist between frames, and those that the caller gets.
#pragma once

#include <cstdint>

namespace tussock {

/// The state of each cell. A layer has `side * side` cells, with `side + kMaxLaneCount` readable ones before and after.
struct MapBuffer {
  int* ground;   ///< `CellGround` words.
  int* edges;    ///< `CellEdges` words.
  int* solid;    ///< `RepresentativePoint` words.
  int* foliage;  ///< `RepresentativePoint` words. It directly follows `solid`, so that one index addresses both.
  int* votes;    ///< `VotesWord` words.
  int* history;  ///< `CellHistory` words.
  float* age_s;  ///< Where it is infinite, the other layers are 0.
};

/// The double-buffered map. It outlives the frame workspaces, and those of all lidars share it.
struct RollingMap {
  bool is_enabled;
  int side;  ///< In cells; a multiple of `kMaxLaneCount`.
  float cell_size_m;
  MapBuffer buffers[2];
};

/// The result arrays; `Map` documents them.
struct MapOutputs {
  std::uint8_t* cost;
  float* ground_z_m;
  std::uint8_t* slope_deg;
  std::uint8_t* step_cm;
  std::uint8_t* solid;
  std::uint8_t* foliage_height_cm;
  std::uint8_t* terrain;
  std::uint8_t* confidence;
  float* age_s;
  std::uint8_t* moving;
};

}  // namespace tussock
