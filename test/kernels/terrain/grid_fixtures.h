// Runs the terrain grid stage on a scan, and queries its cells.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/terrain/grid/features.h"
#include "support/scans.h"
#include "tussock/terrain_model.h"
#include "tussock/terrain_samples.h"

namespace tussock::test {

// Offsets of the two groups of `LevelFeature`s in a sample of the histogram features.
inline constexpr int kFirstHeightFeature = 1;
inline constexpr int kFirstIntensityFeature = 1 + kLevelFeatureCount;

/// Returns a configuration whose model has no classifiers, so the pipeline computes only the features of `set`.
inline Config make_grid_config(GridBase base = GridBase::kGroundSurface,
                               TerrainFeatures::Set set = TerrainFeatures::Set::kPaper) {
  TerrainModel model;
  model.features.set = set;
  model.classes = {"smooth", "rough"};
  Config config = make_cpu_config();
  config.terrain.model = std::make_shared<TerrainModel>(model);
  config.terrain.grid.base = base;
  return config;
}

/// A pipeline and its outputs for one cloud.
struct GridTestRun {
  Pipeline pipeline;
  const Result& result;
  TerrainSamples samples;

  explicit GridTestRun(const CloudView& cloud, const Config& config = make_grid_config())
      : pipeline(config), result(pipeline.process(Frame{cloud})), samples(pipeline.terrain_samples()) {}

  int get_cell_index(double x_m, double y_m) const {
    const TerrainGrid& grid = result.terrain_grid;
    return static_cast<int>(std::floor((y_m - grid.origin_y) / grid.cell_size) * grid.columns +
                            std::floor((x_m - grid.origin_x) / grid.cell_size));
  }

  sim::Vec2 get_cell_center(int cell) const {
    const TerrainGrid& grid = result.terrain_grid;
    const int row = cell / grid.columns;
    return {grid.origin_x + (cell % grid.columns + 0.5) * grid.cell_size, grid.origin_y + (row + 0.5) * grid.cell_size};
  }

  bool is_obstacle(int cell) const { return result.terrain_grid.obstacle[cell] != 0; }
  bool is_eligible(int cell) const { return samples.is_eligible[cell] != 0; }

  /// Returns the lidar features of `cell`, or null if it has no lidar sample.
  const std::uint8_t* find_features(int cell) const {
    const std::vector<int>& cells = samples.lidar.cells;
    const auto sample = std::ranges::lower_bound(cells, cell);
    if (sample == cells.end() || *sample != cell) return nullptr;
    return &samples.lidar.values[(sample - cells.begin()) * samples.lidar.features];
  }
};

}  // namespace tussock::test
