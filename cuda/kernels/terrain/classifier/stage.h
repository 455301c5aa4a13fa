// The terrain classifier stage: each sensor's forest predicts class probabilities for the cells that it observed
// (Laible et al., 2013, section IV-A).
#pragma once

#include <cstdint>

#include "kernels/common/executors.h"
#include "kernels/common/forest.h"
#include "kernels/common/memory_resource.h"
#include "kernels/ground/view.h"
#include "kernels/terrain/camera/view.h"
#include "kernels/terrain/cell_samples.h"
#include "kernels/terrain/classifier/view.h"
#include "tussock/terrain_config.h"
#include "tussock/terrain_model.h"

namespace tussock {

/// The normal distribution of one feature within one class.
struct Gaussian {
  float mean;
  float half_precision;  ///< 1 / (2 deviation^2)
};

/// A `SensorClassifier` in a back end's memory.
struct SensorModel {
  std::uint32_t class_mask;  ///< The classes of the forest's outputs.
  ForestView forest;         ///< It has no outputs if the model has no classifier for this sensor.

  const Gaussian* gaussians;  ///< Output by output, one per feature.
  const float* log_peaks;     ///< Per output: the logarithm of the density at the means.
  /// The Gaussian energy above which a sample is out of distribution; see `SensorClassifier::ood_threshold`.
  /// 0 disables the test.
  float ood_energy;
};

struct TerrainClassifierParams {
  bool predicts_with_gaussians;  ///< True for `Smoothing::kMrf`, which does not use the forests.
  SensorModel lidar;
  SensorModel image;
  int class_count;
  LidarDomain lidar_domain;
  float network_weight;
};

/// Both arrays are laid out like `SensorPredictionView::probabilities`.
struct SensorPredictionBuffers {
  float* margins;
  float* probabilities;
};

struct TerrainClassifierBuffers {
  SensorPredictionBuffers lidar;
  SensorPredictionBuffers image;
};

struct TerrainClassifierStage {
  TerrainClassifierParams params;
  TerrainClassifierBuffers buffers;
};

/// The argument of the stage's entry function and of its kernel.
struct TerrainClassifierArgs {
  CellSamplesView lidar_samples;
  CellSamplesView image_samples;
  SampledProbabilityView network;
  const GroundCounters* ground;

  TerrainClassifierParams params;
  TerrainClassifierBuffers buffers;
  TerrainClassifierCounters* counters;
};

/// One sensor's classifier, and the size of the samples that it will get.
struct SensorClassifierSetup {
  const SensorClassifier& classifier;
  int sample_capacity;
  int feature_count;
};

TerrainClassifierStage create_terrain_classifier_stage(const SensorClassifierSetup& lidar,
                                                       const SensorClassifierSetup& image, const TerrainConfig& config,
                                                       MemoryResource& memory);

TerrainPredictionView make_view(const TerrainClassifierArgs& args);

void classify_terrain_cells(CpuExecutor& executor, const TerrainClassifierArgs& args);
void classify_terrain_cells(CudaExecutor& executor, const TerrainClassifierArgs& args);

}  // namespace tussock
