// The output of the terrain classifier stage, as the CRF stage reads it.
#pragma once

#include <cstdint>

namespace tussock {

/// All are zero when a frame starts. Bit c of a mask is set if the sensor has an output for class c in this frame.
/// Outputs are in the order of their classes.
struct TerrainClassifierCounters {
  std::uint32_t lidar_class_mask;
  std::uint32_t image_class_mask;
};

/// One sensor's class probabilities for the cells that it observed.
struct SensorPredictionView {
  int sample_capacity;
  const float* probabilities;  ///< Output by output, `sample_capacity` each.
  const int* cell_to_sample;   ///< As in `CellSamplesView`.
};

struct TerrainPredictionView {
  SensorPredictionView lidar;
  SensorPredictionView image;
  const TerrainClassifierCounters* counters;
  const bool* has_network;  ///< Whether `image` includes the class probabilities of the caller's network.
};

}  // namespace tussock
