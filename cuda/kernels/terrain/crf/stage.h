// The CRF stage: fuses both sensors' predictions, and smooths them into a class and a confidence per cell
// (Laible et al., 2013, sections IV-A to IV-C).
#pragma once

#include <cstdint>

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/terrain/classifier/view.h"
#include "kernels/terrain/crf/view.h"
#include "kernels/terrain/grid_shape.h"
#include "tussock/terrain_config.h"
#include "tussock/terrain_model.h"

namespace tussock {

inline constexpr int kNoiseValueCount = 4096;
/// The range of the sampler's noise, in multiples of the temperature. A noise value of `INT16_MAX` stands for it.
inline constexpr int kNoiseRange = 8;

/// The annealing schedule, and the random numbers that every frame reuses.
struct SamplerParams {
  int message_pass_count;
  int sweep_count;
  const int* noise_energies;  ///< Per sweep: `kNoiseRange` at its temperature, as an energy.
  const std::int16_t* noise;  ///< Gumbel noise: `kNoiseValueCount` values, and then the first `kSiteCount` again.
  const int* noise_offsets;   ///< Per sweep, parity and class: where to start reading `noise`.
};

/// Energies are integers, scaled to be as fine as 16 bits allow.
struct CrfEnergyParams {
  float min_probability;
  float steps_per_unit;  ///< The integer energy that stands for an energy of 1.
  float energy_per_bit;  ///< The unary energy of halving a probability.
  /// The max unary energy above a cell's lowest. The cell's links and the noise cannot outweigh it.
  float max_unary;
  int link_energy;    ///< Of different labels on neighbours with the same colour.
  float color_decay;  ///< Halvings of `link_energy` per squared level of colour difference.
};

struct CrfParams {
  GridShape shape;
  int windows_per_row;
  int window_count;

  int class_count;
  float lidar_weight;          ///< From 0 to 1. The cameras get the remainder.
  ConfidenceCurve confidence;  ///< Its gain is 0 for `Smoothing::kMrf`.

  Smoothing smoothing;
  bool rejects_lidar_outliers;  ///< `LidarDomain::rejects_outliers`.
  // Both are zeroed for `Smoothing::kNone`.
  CrfEnergyParams energy;
  SamplerParams sampler;
};

struct CrfBuffers {
  std::int16_t* energies;  ///< Window by window. Windows with two labels use shared storage instead.
};

struct CrfStage {
  CrfParams params;
  CrfBuffers buffers;
};

/// The argument of the stage's entry function and of its kernel.
struct CrfArgs {
  TerrainPredictionView predictions;
  const int* cell_colors;  ///< As in `CameraFeaturesView`.

  CrfParams params;
  CrfBuffers buffers;

  // Results; see `TerrainView`.
  std::uint8_t* cell_terrain;
  std::uint8_t* cell_confidence;
};

CrfStage create_crf_stage(const TerrainConfig& config, const TerrainModel& model, const GridShape& shape,
                          MemoryResource& memory);

/// Returns a zeroed view for a zeroed stage.
TerrainView make_view(const CrfStage& stage, const std::uint8_t* cell_terrain, const std::uint8_t* cell_confidence);

void solve_crf(CpuExecutor& executor, const CrfArgs& args);
void solve_crf(CudaExecutor& executor, const CrfArgs& args);

}  // namespace tussock
