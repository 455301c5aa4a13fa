// The output of the cell stage, as later stages read it.
//
// Space is divided into a lattice of voxels. Each voxel with an object pixel has one seed, and the seed's cell is the
// vertical cylinder around it. The cell's members are the object pixels in that cylinder.
#pragma once

#include <cstdint>

namespace tussock {

/// The lattice repeats along z after this many layers, so its size does not depend on the scene's height.
inline constexpr int kLatticeLayerCount = 32;
/// A voxel that is at most this far from an occupied one, along x and along y, lies inside the lattice.
inline constexpr int kMaxNeighborDistance = 3;
/// A cell reads the range image in runs of this many columns.
inline constexpr int kCellRunColumnCount = 8;
/// A window with more runs is subsampled.
inline constexpr int kMaxCellRunCount = 64;

/// The part of the range image that a cell can project to. It may wrap around the seam.
struct CellWindow {
  std::uint8_t first_row;
  std::uint8_t extra_row_count;  ///< The number of rows after the first.
  std::int16_t first_run;
  std::int16_t runs_per_row;
};

/// The alignment lets one load read the first four members.
struct alignas(16) CellSeed {
  float x, y, z;
  int pixel;  ///< The index in a channel of the range image.
  int voxel;  ///< The index in the lattice.
  CellWindow window;
  float height_m;  ///< Above the ground.
  /// `kNoPoint` if the seed is the point of `pixel`. Otherwise the seed's index in the cloud; `pixel` then occludes it.
  int occluded_point;
};

struct CellParams {
  float radius_m;
  float half_height_m;
  int min_member_count;

  float voxel_side_m;
  float voxel_height_m;
  int voxels_per_side;  ///< Along x and along y. The lidar is at the centre, and the border voxels stay empty.
  int max_seed_count;
  bool has_occluded_seeds;  ///< Whether a voxel with only occluded points has a seed too.
};

/// All are zero when a frame starts.
struct CellCounters {
  int seed_count;
};

struct CellView {
  CellParams params;
  const CellCounters* counters;

  const int* lattice;         ///< Per voxel, its entry: 1 + the index of its seed, or 0 if it is empty.
  const int* pixel_to_voxel;  ///< A channel without halos. All but object pixels have voxel 0, which is empty.
  const CellSeed* seeds;      ///< In no fixed order.
};

}  // namespace tussock
