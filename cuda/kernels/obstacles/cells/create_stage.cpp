#include <algorithm>
#include <cmath>
#include <string>

#include "kernels/obstacles/cells/stage.h"
#include "tussock/config.h"
#include "tussock/error.h"

namespace tussock {
namespace {

int compute_voxels_per_side(const Config& config) {
  return 2 * (static_cast<int>(std::ceil(config.obstacles.max_range_m / config.cells.spacing_m)) + 1 +
              kMaxNeighborDistance);
}

}  // namespace

void check_lattice_size(const Config& config) {
  constexpr int kMaxVoxelsPerSide = 1022 + 2 * kMaxNeighborDistance;
  if (const int voxel_count = compute_voxels_per_side(config); voxel_count > kMaxVoxelsPerSide) {
    throw Error("the cell lattice would be " + std::to_string(voxel_count) + " voxels wide, but the maximum is " +
                std::to_string(kMaxVoxelsPerSide) + "; lower obstacles.max_range_m or raise cells.spacing_m");
  }
}

CellStage create_cell_stage(const Config& config, const ImageShape& shape, int max_point_count, bool has_occluded_seeds,
                            MemoryResource& memory) {
  const float half_height_m = config.cells.height_m / 2;
  const int voxel_count = kLatticeLayerCount * compute_voxels_per_side(config) * compute_voxels_per_side(config);
  // A network takes about 700 bytes per seed. One seed per column of the lattice is 32,400 by default.
  constexpr int kMinSeedCapacity = 32000;
  const int max_seed_count =
      has_occluded_seeds ? std::min(max_point_count, std::max(voxel_count / kLatticeLayerCount, kMinSeedCapacity))
                         : shape.row_count * shape.column_count;
  const CellParams params{.radius_m = config.cells.radius_m,
                          .half_height_m = half_height_m,
                          .min_member_count = config.cells.min_pixels,
                          .voxel_side_m = config.cells.spacing_m,
                          .voxel_height_m = half_height_m,
                          .voxels_per_side = compute_voxels_per_side(config),
                          .max_seed_count = std::min(max_seed_count, voxel_count),
                          .has_occluded_seeds = has_occluded_seeds};
  const CellBuffers buffers{.lattice = memory.allocate<int>(voxel_count),
                            .pixel_to_voxel = memory.allocate<int>(shape.channel_size),
                            .seeds = memory.allocate<CellSeed>(params.max_seed_count),
                            .occupied_voxel_count = memory.allocate<int>(1)};
  return {params, buffers};
}

CellView make_view(const CellStage& stage, const CellCounters* counters) {
  return {.params = stage.params,
          .counters = counters,
          .lattice = stage.buffers.lattice,
          .pixel_to_voxel = stage.buffers.pixel_to_voxel,
          .seeds = stage.buffers.seeds};
}

}  // namespace tussock
