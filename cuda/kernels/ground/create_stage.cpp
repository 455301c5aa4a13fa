#include <cmath>
#include <cstdint>
#include <vector>

#include "common/angles.h"
#include "kernels/ground/stage.h"

namespace tussock {
namespace {

/// Three samples across a sector find its lowest return about as well as all its pixels do.
int choose_sample_stride(int column_count) {
  const int max_stride = column_count / (3 * kGroundSectorCount);
  if (max_stride >= 4) return 4;
  return max_stride >= 2 ? 2 : 1;
}

float compute_slope(float angle_deg) { return static_cast<float>(std::tan(radians(angle_deg))); }

}  // namespace

GroundStage create_ground_stage(const Config& config, RowSource row_source, const ImageShape& shape,
                                MemoryResource& memory) {
  std::vector<float> sector_x(kGroundSectorCount);
  std::vector<float> sector_y(kGroundSectorCount);
  for (int sector = 0; sector < kGroundSectorCount; ++sector) {
    const double azimuth = 2 * kPi * sector / kGroundSectorCount;
    sector_x[sector] = static_cast<float>(std::cos(azimuth));
    sector_y[sector] = static_cast<float>(std::sin(azimuth));
  }
  const GroundParams params{.max_height_m = config.ground.max_height_m,
                            .smooth_height_m = config.ground.smooth_height_m,
                            .foot_height_m = config.ground.foot_height_m,
                            .max_depth_m = config.ground.max_depth_m,
                            .max_step_m = config.ground.max_step_m,
                            .max_slope = compute_slope(config.ground.max_slope_deg),
                            .max_bend = compute_slope(config.ground.max_bend_deg),
                            .lidar_height_m = config.lidar.height_m.value_or(0),
                            .sample_stride = choose_sample_stride(shape.column_count),
                            .samples_occluded_points = row_source == RowSource::kGrid,
                            .sector_x = memory.allocate_copy(sector_x),
                            .sector_y = memory.allocate_copy(sector_y)};

  GroundBuffers buffers{};
  buffers.seed_plane = memory.allocate<float>(3);
  buffers.lowest_samples = memory.allocate<int>(kGroundNodeCount);
  buffers.height_tolerance_m = memory.allocate<float>(kGroundNodeCount);
  buffers.surface = memory.allocate<int>(kGroundNodeCount + 2);  // `gather_adjacent` reads beyond the last node.
  buffers.distance_to_observed_m = memory.allocate<float>(kGroundNodeCount);
  buffers.unsmoothed_z = memory.allocate<float>(kGroundNodeCount);
  buffers.correction_m = memory.allocate<float>(kGroundNodeCount);
  buffers.roughness_m = memory.allocate<float>(kGroundNodeCount);
  buffers.height = memory.allocate<float>(shape.channel_size);
  buffers.is_ground = memory.allocate<std::uint8_t>(shape.channel_size);
  return {params, buffers};
}

}  // namespace tussock
