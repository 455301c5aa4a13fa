// The output of the CRF stage, as later stages read it.
#pragma once

#include <cstdint>

#include "kernels/terrain/grid_shape.h"

namespace tussock {

/// The terrain class of each cell. All members are zero in a pipeline without a terrain model.
struct TerrainView {
  GridShape shape;
  const std::uint8_t* cell_terrain;     ///< 1 + the index of the class, or 0 for an unknown cell.
  const std::uint8_t* cell_confidence;  ///< A probability in 255ths.
};

}  // namespace tussock
