#include "kernels/common/scalar_target.h"

#include <vector>

#include "core/introspection/read_terrain_samples.h"
#include "kernels/common/forest_buffers.h"
#include "kernels/terrain/grid/view-inl.h"

namespace tussock {
namespace {

/// One sensor's arrays, in the back end's memory.
struct SensorArrays {
  const SampleBuffers& samples;
  const int* cell_to_sample;
  int output_count;
  const float* margins;
};

SensorSamples read_sensor_samples(const MemoryResource& memory, const SensorArrays& sensor, int sample_count,
                                  int cell_count) {
  const SampleBuffers& samples = sensor.samples;
  SensorSamples result;
  result.features = samples.feature_count;
  result.outputs = sensor.output_count;
  if (sample_count == 0) return result;

  const auto tiles = memory.copy_to_host(samples.values, get_tile_byte_count(samples, sample_count));
  const auto margins =
      memory.copy_to_host(sensor.margins, static_cast<std::size_t>(samples.capacity) * sensor.output_count);
  const auto cell_to_sample = memory.copy_to_host(sensor.cell_to_sample, cell_count);
  for (int cell = 0; cell < cell_count; ++cell) {
    const int sample = cell_to_sample[cell] - 1;
    if (sample < 0) continue;
    result.cells.push_back(cell);
    append_sample_features(tiles, samples.feature_count, sample, result.values);
    for (int output = 0; output < sensor.output_count; ++output)
      result.margins.push_back(margins[output * samples.capacity + sample]);
  }
  return result;
}

/// Fills `ground_z_m` and `is_eligible` for every cell. A frame computes them only for the cells that need them.
void compute_cell_ground(const MemoryResource& memory, const FrameWorkspace& workspace, const FrameCounters& counters,
                         TerrainSamples& samples) {
  GroundView ground = make_view(workspace.ground, &counters.ground);
  TerrainGridView grid = make_view(workspace.terrain.grid, &counters.terrain_grid);
  const auto surface = memory.copy_to_host(ground.surface, kGroundNodeCount);
  const auto distance_to_observed_m = memory.copy_to_host(ground.distance_to_observed_m, kGroundNodeCount);
  const auto plane = memory.copy_to_host(grid.base.plane, 3);
  ground.surface = surface.data();
  ground.distance_to_observed_m = distance_to_observed_m.data();
  grid.base.plane = plane.data();

  const auto eligibility = memory.copy_to_host(grid.eligibility, grid.shape.cell_count);
  for (int cell = 0; cell < grid.shape.cell_count; ++cell) {
    const scalar::Points center = scalar::compute_cell_center(grid, ground, cell);
    samples.ground_z_m.push_back(center.z);
    samples.is_eligible.push_back(scalar::is_cell_eligible(grid, ground, eligibility[cell], center) ? 1 : 0);
  }
}

}  // namespace

TerrainSamples read_terrain_samples(const ComputeBackend& backend, const FrameWorkspace& workspace,
                                    const FrameCounters& counters, std::size_t point_count) {
  const TerrainStages& terrain = workspace.terrain;
  if (!terrain.is_enabled) return {};
  const MemoryResource& memory = backend.get_workspace_memory();
  const TerrainGridBuffers& grid = terrain.grid.buffers;
  const CameraBuffers& camera = terrain.camera.buffers;
  const auto& [models, predictions] = terrain.classifier;
  const int cell_count = terrain.shape.cell_count;

  TerrainSamples samples;
  samples.lidar = read_sensor_samples(
      memory, {grid.samples, grid.cell_to_sample, models.lidar.forest.output_count, predictions.lidar.margins},
      counters.terrain_grid.sample_count, cell_count);
  samples.image = read_sensor_samples(
      memory, {camera.samples, camera.cell_to_sample, models.image.forest.output_count, predictions.image.margins},
      counters.camera.sample_count, cell_count);
  const auto colors = memory.copy_to_host(camera.cell_colors, cell_count);
  samples.colours.assign(colors.begin(), colors.end());
  if (workspace.is_image_only) return samples;

  samples.point_to_cell = memory.copy_to_host(grid.point_to_cell, point_count);
  for (int& cell : samples.point_to_cell) --cell;
  compute_cell_ground(memory, workspace, counters, samples);
  return samples;
}

}  // namespace tussock
