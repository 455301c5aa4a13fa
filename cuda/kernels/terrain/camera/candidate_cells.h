#pragma once

#include <span>
#include <vector>

#include "kernels/terrain/camera/stage.h"
#include "kernels/terrain/grid_shape.h"

namespace tussock {

/// Returns `CameraParams::candidate_cells`. Only these cells get storage for a sample. At up to 512 bytes each, samples
/// for all cells would be most of the pipeline's memory.
std::vector<int> find_candidate_cells(std::span<const CameraSetup> cameras, const GridShape& shape);

}  // namespace tussock
