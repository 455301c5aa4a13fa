// The output of the shape stage, as the network reads it.
#pragma once

#include <cstdint>

#include "kernels/common/forest.h"

namespace tussock {

/// The sets of voxels over which the network pools. Each is symmetric about the vertical axis.
struct NeighborGroup {
  enum Index {
    kBelow,    ///< The 3 x 3 voxels of the next layer, and three more in the seed's column.
    kBeside,   ///< The eight adjacent voxels of the seed's layer.
    kAbove,    ///< As `kBelow`.
    kDistant,  ///< A circle with a radius of three voxels in the seed's layer.
    kCount
  };
};
inline constexpr int kMaxNeighborGroupSize = 16;
inline constexpr int kMaxNeighborCount = 12 + 8 + 12 + kMaxNeighborGroupSize;

/// The occupied voxels of each `NeighborGroup` of a cell.
struct NeighborList {
  std::uint8_t group_ends[NeighborGroup::kCount];  ///< Indices in `seeds`.
  int seeds[kMaxNeighborCount];
};

struct ShapeView {
  SampleBuffers samples;          ///< The `ShapeFeature` values of each seed, without margins.
  const NeighborList* neighbors;  ///< Per seed.
};

}  // namespace tussock
