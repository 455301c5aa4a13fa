#include "core/terrain/create_stages.h"

#include <cmath>
#include <string>
#include <vector>

#include "core/map/poses.h"
#include "core/terrain/optics.h"
#include "tussock/error.h"
#include "tussock/limits.h"

namespace tussock {
namespace {

static_assert(kMaxGridSide <= kMaxGridColumnCount, "a row of the grid must fit the kernels' shared storage");

/// Returns the number of cells per side: a multiple of `kMaxLaneCount`, so the lidar lies on a corner of four cells.
int compute_grid_side(const Config& config) {
  const float half_side = config.terrain.grid.reach_m / config.terrain.model->features.cell_size_m;
  return round_up_to_vector_size(2 * static_cast<int>(std::ceil(half_side - 1e-3F)));
}

std::vector<CameraSetup> make_camera_setups(const Config& config) {
  const Levelling levelling = compute_levelling(config.lidar);
  std::vector<CameraSetup> setups;
  setups.reserve(config.cameras.size());
  for (const Camera& camera : config.cameras) {
    setups.push_back({.width = camera.width,
                      .height = camera.height,
                      .optics = transform_to_level_frame(make_optics(camera), levelling)});
  }
  return setups;
}

/// Completes `stages`, whose grid and camera stages exist.
void add_inference_stages(const TerrainConfig& config, const SensorClassifier& lidar_classifier, TerrainStages& stages,
                          MemoryResource& memory) {
  const SampleBuffers& lidar_samples = stages.grid.buffers.samples;
  const SampleBuffers& image_samples = stages.camera.buffers.samples;
  stages.classifier = create_terrain_classifier_stage({.classifier = lidar_classifier,
                                                       .sample_capacity = lidar_samples.capacity,
                                                       .feature_count = lidar_samples.feature_count},
                                                      {.classifier = config.model->image,
                                                       .sample_capacity = image_samples.capacity,
                                                       .feature_count = image_samples.feature_count},
                                                      config, memory);
  stages.crf = create_crf_stage(config, *config.model, stages.shape, memory);
  stages.is_enabled = true;
}

}  // namespace

void check_grid(const Config& config) {
  if (!config.terrain.model || compute_grid_side(config) <= kMaxGridSide) return;
  throw Error("the terrain grid would be " + std::to_string(compute_grid_side(config)) +
              " cells wide, but the limit is " + std::to_string(kMaxGridSide) + "; lower terrain.grid.reach_m");
}

TerrainStages create_terrain_stages(const Config& config, int max_point_count, MemoryResource& memory) {
  const TerrainConfig& terrain = config.terrain;
  if (!terrain.model) return {};
  const TerrainFeatures& features = terrain.model->features;
  const int side = compute_grid_side(config);
  const float origin_m = -0.5F * static_cast<float>(side) * features.cell_size_m;

  TerrainStages stages{};
  stages.shape = {.row_count = side,
                  .column_count = side,
                  .cell_count = side * side,
                  .cell_size = features.cell_size_m,
                  .origin_x = origin_m,
                  .origin_y = origin_m};
  stages.grid = create_terrain_grid_stage(terrain.grid, features, stages.shape, max_point_count, memory);
  stages.camera =
      create_camera_stage(make_camera_setups(config), terrain.patches, *terrain.model, stages.shape, memory);
  add_inference_stages(terrain, terrain.model->lidar, stages, memory);
  return stages;
}

TerrainStages create_image_only_terrain_stages(const Config& config, int width, int height, MemoryResource& memory) {
  const TerrainConfig& terrain = config.terrain;
  const TerrainFeatures& features = terrain.model->features;
  const int row_count = divide_round_up(height, features.image_cell_pixels);
  const int column_count = divide_round_up(width, features.image_cell_pixels);

  TerrainStages stages{};
  stages.shape = {.row_count = row_count,
                  .column_count = column_count,
                  .cell_count = row_count * column_count,
                  .cell_size = static_cast<float>(features.image_cell_pixels),
                  .origin_x = 0,
                  .origin_y = 0};
  stages.camera = create_image_only_camera_stage(width, height, terrain.patches, *terrain.model, stages.shape, memory);
  add_inference_stages(terrain, SensorClassifier{}, stages, memory);
  return stages;
}

}  // namespace tussock
